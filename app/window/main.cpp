#include "app/window/arguments.h"
#include "app/window/report.h"
#include "core/analysis/rules/rule_files.h"
#include "core/base/error.h"
#include "core/io/draft.h"
#include "core/io/output.h"
#include "core/view/display.h"
#include "ui/compare/compare_feature.h"
#include "ui/compare/compare_window.h"
#include "ui/filter/filter_terms.h"
#include "ui/session/latest_job.h"
#include "ui/session/settle.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/png_file.h"
#include "ui/window/early_read.h"
#include "ui/window/main_window.h"
#include "ui/window/welcome_page.h"

#include <QApplication>
#include <QIcon>
#include <QInputDialog>
#include <QLoggingCategory>
#include <iostream>

namespace tracelane::app {
namespace {

using ui::MainWindow;

std::optional<QString> timeMistake(const ui::Session& session, const Arguments& arguments)
{
    if (!session.presentation() || !arguments.time)
        return std::nullopt;
    const TimeRange range = session.presentation()->document->trace().range();
    if (arguments.time->overlaps(range))
        return std::nullopt;
    return QObject::tr("--time lies outside the recording, which runs from %1 to %2 on its own clock.")
        .arg(displaySeconds(range.start).c_str(), displaySeconds(range.end).c_str());
}

void openFromArguments(MainWindow& window, const Arguments& arguments)
{
    try {
        window.session().setState({.rules = loadRules(arguments.rules)});
    } catch (const Error& error) {
        // Queued, since opening a file clears the banner.
        QMetaObject::invokeMethod(
            &window,
            [&window, text = QString::fromUtf8(error.what())] { window.showMessage(text, MainWindow::Tone::Failure); },
            Qt::QueuedConnection);
    }
    if (arguments.file.empty())
        return;

    // Applied last, so that they also hold over a workspace's.
    const auto narrow = [&window, &arguments] {
        const std::optional<QString> mistake = timeMistake(window.session(), arguments);
        if (mistake)
            window.showMessage(*mistake, MainWindow::Tone::Failure);
        window.session().changeState([&](ViewState& state) {
            state.filter = arguments.filter.empty() ? state.filter : arguments.filter;
            state.view = arguments.time && !mistake ? arguments.time : state.view;
        });
        if (!arguments.compare.empty())
            ui::compareWith(window, arguments.compare);
    };
    QObject::connect(&window, &MainWindow::opened, &window, narrow, Qt::SingleShotConnection);
    if (arguments.formats.empty() && arguments.kallsyms.empty())
        window.openFile(arguments.file);
    else
        window.open({.path = arguments.file, .formats = arguments.formats, .kallsyms = arguments.kallsyms});
}

void savePicture(MainWindow& window, const Arguments& arguments)
{
    QWidget* comparison = window.findChild<ui::CompareWindow*>();
    ui::writePng((comparison ? comparison : &window)->grab().toImage(), arguments.screenshot, inputFilesOf(arguments));
}

// Runs without a user, so what the window would show as a failure goes to standard error.
int runUnattended(MainWindow& window, const Arguments& arguments)
{
    int status = 0;
    const auto listening =
        QObject::connect(&window, &MainWindow::messageShown, [&](const QString& text, MainWindow::Tone tone) {
            if (tone != MainWindow::Tone::Information)
                std::cerr << "tracelane: " << text.toStdString() << '\n';
            if (tone == MainWindow::Tone::Failure)
                status = 1;
        });
    openFromArguments(window, arguments);
    ui::settle();
    if (auto* question = window.findChild<QInputDialog*>())
        question->reject();
    QObject::disconnect(listening);
    if (ui::checkFilter(window.session(), arguments.filter) || timeMistake(window.session(), arguments))
        return 2;
    if (status != 0)
        return status;
    if (const PresentationPtr& shown = window.session().presentation()) {
        for (const Problem& problem : shown->problems) {
            if (problem.severity == Severity::Warning)
                std::cerr << "tracelane: warning: " << problem.message << '\n';
        }
    }
    try {
        savePicture(window, arguments);
    } catch (const Error& error) {
        std::cerr << "tracelane: " << error.what() << '\n';
        return 1;
    }
    return 0;
}

int run(Arguments arguments, std::shared_ptr<ui::EarlyRead> early)
{
    if (arguments.sample)
        arguments.file = ui::toPath(ui::samplePath());
    const bool isUnattended = !arguments.screenshot.empty();
    MainWindow window;
    window.adopt(std::move(early));
    if (arguments.size || isUnattended) {
        window.setWindowState(Qt::WindowNoState);
        window.resize(arguments.size.value_or(QSize(1600, 1000)));
    }
    window.show();
    if (isUnattended)
        return runUnattended(window, arguments);
    openFromArguments(window, arguments);
    return QApplication::exec();
}

int start(int argc, char** argv)
{
    const auto parsed = parseArguments(argc, argv);
    const auto* arguments = std::get_if<Arguments>(&parsed);
    if (!arguments)
        return *std::get_if<int>(&parsed);
    if (!arguments->report.empty())
        return writeReportFor(*arguments);
    if (!arguments->screenshot.empty()) {
#ifndef Q_OS_WIN  // Windows always has a desktop, and its offscreen platform has no fonts.
        if (qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM"))
            qputenv("QT_QPA_PLATFORM", "offscreen");
#endif
        QLoggingCategory::setFilterRules("default.warning=false");  // The offscreen platform lists what it lacks.
    }

    const bool needsOnlyItsFile = arguments->formats.empty() && arguments->kallsyms.empty();
    auto early = needsOnlyItsFile ? ui::EarlyRead::start(arguments->file) : nullptr;
    int programOnly = 1;
    const QApplication application(programOnly, argv);
    QApplication::setOrganizationName("tracelane");
    QApplication::setApplicationName("tracelane");
    QApplication::setApplicationVersion(TRACELANE_VERSION);
    QApplication::setDesktopFileName("tracelane");
    QApplication::setWindowIcon(QIcon(":/icons/tracelane.png"));
    const int status = run(*arguments, std::move(early));
    ui::LatestJob::shutDown();
    return status;
}

}  // namespace
}  // namespace tracelane::app

int main(int argc, char** argv)
{
    tracelane::platform::makeWriteSignalsErrors();
    try {
        return tracelane::app::start(argc, argv);
    } catch (const tracelane::OutputClosed&) {
        return 0;
    } catch (const std::exception& failure) {
        std::fprintf(stderr, "tracelane: %s\n", failure.what());
        return 1;
    }
}

#include "ui/report/report_feature.h"

#include "ui/session/latest_job.h"
#include "ui/session/plain_text.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/file_dialogs.h"

namespace tracelane::ui {

void addReportAction(Shell& window)
{
    window.addMenuAction(
        Shell::Menu::File, makeAction(&window, "exportReport", QObject::tr("Export Re&port…"), {}, [&window] {
            const Session& session = window.session();
            exportReport(
                &window,
                {{{session.presentation()->document}}, session.peekState().notes, session.peekState().bookmarks},
                [&window](const QString& text, Shell::Tone tone) { window.showMessage(text, tone); });
        }));
}

void exportReport(QWidget* parent, ReportRequest request, std::function<void(const QString&, Shell::Tone)> tell)
{
    using Tone = Shell::Tone;
    std::filesystem::path suggested = pathFromText(request.runs.back().document->trace().info().fileName);
    suggested.replace_extension(request.runs.size() > 1 ? ".comparison.html" : ".html");
    askToSave(parent, QObject::tr("Export report"), QObject::tr("Web pages (*.html)"), suggested,
              [parent, request = std::move(request), tell = std::move(tell)](const std::filesystem::path& path) {
                  auto* writing = new LatestJob(parent);
                  const auto finish = [writing, tell](const QString& text, Tone tone) {
                      tell(text, tone);
                      writing->deleteLater();
                  };
                  QObject::connect(writing, &LatestJob::failed, parent,
                                   [finish](const QString& text) { finish(text, Tone::Failure); });
                  tell(QObject::tr("Writing the report…"), Tone::Information);
                  writing->start(
                      [request, path](const Job& job) {
                          writeReport(request, path, job);
                          return plainText(pathText(path));
                      },
                      [finish](const QString& name) { finish(QObject::tr("Wrote %1.").arg(name), Tone::Information); });
              });
}

}  // namespace tracelane::ui

#include "ui/window/main_window.h"

#include "ui/export/export_actions.h"
#include "ui/filter/filter_bar.h"
#include "ui/filter/filter_box.h"
#include "ui/help/help_actions.h"
#include "ui/inspector/inspector.h"
#include "ui/panels/recording_dialog.h"
#include "ui/panels/statistics_panel.h"
#include "ui/session/made_lanes.h"
#include "ui/session/plain_text.h"
#include "ui/session/settings.h"
#include "ui/summary/summary_page.h"
#include "ui/tables/item_menu.h"
#include "ui/tables/table_tabs.h"
#include "ui/theme/icons.h"
#include "ui/timeline/timeline_panel.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/controls.h"
#include "ui/window/command_palette.h"
#include "ui/window/edit_actions.h"
#include "ui/window/file_actions.h"
#include "ui/window/loader.h"
#include "ui/window/status_bar.h"
#include "ui/window/welcome_page.h"
#include "ui/window/window_menus.h"
#include "ui/window/work_area.h"

#include <QBoxLayout>
#include <QDragEnterEvent>
#include <QMenu>
#include <QMenuBar>
#include <QMimeData>
#include <QScreen>
#include <QStackedWidget>
#include <QStyle>
#include <QToolBar>

namespace tracelane::ui {

struct MainWindow::Parts {
    explicit Parts(MainWindow& owner) : window(owner), menus(owner) {}

    void layOut();
    void addActions();
    void addViewActions();
    void fillToolBar();
    void showPalette();
    void connectMenus();
    void connectMessages();
    void fillItemMenu(QMenu* menu, Item item, const QString& column);
    void showWhatIsOpen();
    void replace(const OpenRequest& request, const std::function<void()>& load) const;

    MainWindow& window;
    Session session;
    Loader loader{session};
    WindowMenus menus;
    std::vector<FileHandler> handlers;
    bool mayClose = false;

    Banner* messages = new Banner("messageBanner");
    Banner* offers = new Banner("offerBanner");
    WelcomePage* welcome = new WelcomePage;
    WorkArea* area = new WorkArea(session);
    QStackedWidget* pages = new QStackedWidget;
    QToolBar* tools = window.addToolBar(tr("Tools"));
    FilterBar* filter = new FilterBar(session);
    StatusBar* status = new StatusBar(session);
    Toast* toast = new Toast(&window);
};

void MainWindow::Parts::layOut()
{
    pages->addWidget(welcome);
    pages->addWidget(area);
    auto* centre = new QWidget;
    stackVertically(centre, {messages, offers, pages})->setStretch(2, 1);
    window.setCentralWidget(centre);
    window.setStatusBar(status);
    window.setContextMenuPolicy(Qt::NoContextMenu);
    window.setAcceptDrops(true);
    status->addProgress(loader.job(), tr("Opening"), "cancelLoad", [this] { loader.cancel(); });

    if (!window.restoreGeometry(Settings().geometry()))
        window.resize(1600, 1000);
    const int titleBar = window.style()->pixelMetric(QStyle::PM_TitleBarHeight);
    const QSize room = window.screen()->availableSize() - QSize(0, titleBar);
    if (!window.isMaximized() && !window.isFullScreen())
        window.resize(window.size().boundedTo(room));
}

void MainWindow::Parts::addActions()
{
    auto* files = new FileActions(window, loader, *offers, menus[Menu::File]);
    connect(welcome, &WelcomePage::browseRequested, files, &FileActions::browse);
    connect(welcome, &WelcomePage::fileChosen, &window, [this](const QString& path) { window.openFile(toPath(path)); });

    auto* about = new RecordingDialog(session, &window);
    QAction* facts = makeAction(about, "aboutRecording", tr("A&bout This Recording…"), QKeySequence("Ctrl+I"),
                                [about] { bringUp(*about); });
    connect(status, &StatusBar::problemsRequested, facts, &QAction::trigger);
    connect(&area->summary(), &SummaryPage::problemsRequested, facts, &QAction::trigger);
    menus[Menu::File].addSeparator();
    menus.add(Menu::File, facts, true);
    menus.add(Menu::File, menus[Menu::Export].menuAction(), true);
    menus[Menu::File].addSeparator();

    new ExportActions(window, area->tables());
    menus[Menu::Export].addActions(area->timeline().pictureActions());
    menus[Menu::Navigate].addActions(area->timeline().navigateActions());
    new EditActions(window, *area, *filter);
    addViewActions();
    addHelpActions(window);
    tools->addAction(window.findChild<QAction*>("open"));
    addFeatures(window);
    fillToolBar();
    menus[Menu::File].addSeparator();
    menus[Menu::File].addAction(makeAction(&window, "quit", tr("&Quit"), QKeySequence("Ctrl+Q"), &QWidget::close));
}

void MainWindow::Parts::addViewActions()
{
    QMenu& view = menus[Menu::View];
    view.addAction(makeAction(&window, "findCommand", tr("Find a Co&mmand, Table or Lane…"), QKeySequence("Ctrl+K"),
                              [this] { showPalette(); }));
    view.addSeparator();
    view.addActions(area->timeline().viewActions());
    view.addSeparator();
    view.addMenu(tr("&Panels"))->addActions(area->makeActions());
    QAction* dark = makeAction(&window, "darkTheme", tr("Dar&k Theme"), QKeySequence("Ctrl+Shift+D"), [](bool on) {
        applyTheme(on ? Theme::Dark : Theme::Light);
        Settings().setTheme(currentTheme());
    });
    dark->setCheckable(true);
    dark->setChecked(currentTheme() == Theme::Dark);
    view.addAction(dark);
}

void MainWindow::Parts::showPalette()
{
    std::vector<PaletteEntry> entries;
    for (const QAction* menu : window.menuBar()->actions())
        addMenuEntries(entries, *menu->menu(), withoutMnemonic(menu->text()));
    const auto addLane = [&](const std::string& id, const std::string& title, const QString& place) {
        entries.push_back({plainText(title), place, [this, id] { area->timeline().showLane(id); }});
    };
    if (const PresentationPtr& shown = session.presentation()) {
        for (const auto& lanes : {session.madeLanes().all(), shown->lanes}) {
            for (const IndexedLanePtr& lane : lanes)
                addLane(lane->lane().id, lane->lane().title, tr("Lane of %1").arg(plainText(lane->lane().group)));
        }
        for (const Task& process : shown->processes) {
            addLane(process.id, process.title, tr("Lane of a process"));
            for (const Task& thread : process.children)
                addLane(thread.id, thread.title, tr("Lane of a thread"));
        }
    }
    (new CommandPalette(std::move(entries), &window))->show();
}

void MainWindow::Parts::fillToolBar()
{
    const auto dressed = [this](const char* name, const char* picture, const QString& text) {
        auto* action = window.findChild<QAction*>(name);
        action->setIcon(icon(picture));
        action->setIconText(text);
        return action;
    };
    tools->setMovable(false);
    tools->setIconSize({16, 16});
    tools->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    dressed("open", "open", tr("Open"));
    tools->addSeparator();
    tools->addActions(area->timeline().toolBarActions());
    tools->addSeparator();
    tools->addWidget(filter);
    tools->addAction(dressed("compareRecording", "compare", tr("Compare")));
    tools->addAction(dressed("exportRows", "export", tr("Export")));
    connect(&filter->box(), &FilterBox::applied, &window, [this] { area->timeline().setFocus(); });
}

void MainWindow::Parts::fillItemMenu(QMenu* menu, Item item, const QString& column)
{
    if (!item)
        return;
    menu->addSeparator();
    addFieldActions(*menu, session, item, column.toStdString());
    emit window.fieldMenuOpening(menu, item, column);
    menu->addSeparator();
    addPlaceActions(*menu, session, item);
    menu->addSeparator();
    // The entries refer to rows of this presentation.
    connect(&session, &Session::presentationChanged, menu, &QMenu::close);
}

void MainWindow::Parts::connectMenus()
{
    const auto fillForField = [this](QMenu* menu, Item item, const QString& column) {
        fillItemMenu(menu, item, column);
    };
    connect(&area->inspector(), &Inspector::fieldMenuOpening, &window, fillForField);
    connect(&area->tables(), &TableTabs::cellMenuOpening, &window, fillForField);
    connect(&area->timeline(), &TimelinePanel::contextMenuOpening, &window,
            [this](QMenu* menu, Item item) { fillItemMenu(menu, item, {}); });
}

void MainWindow::Parts::connectMessages()
{
    connect(&window, &Shell::messageShown, &window, [this](const QString& text, Tone tone) {
        if (tone == Tone::Information)
            toast->say(text);
        else
            messages->say(text, tone == Tone::Failure ? ui::Tone::Bad : ui::Tone::Warning);
    });
    const auto inform = [this](const QString& text) { window.showMessage(text); };
    connect(&area->statistics(), &StatisticsPanel::message, &window, inform);
    connect(&area->tables(), &TableTabs::message, &window, inform);
    connect(&session, &Session::failed, &window,
            [this](const QString& text) { window.showMessage(text, Tone::Failure); });
    connect(&loader, &Loader::failed, &window, [this](const QString& text) {
        window.showMessage(text, Tone::Failure);
        emit window.openFailed(text);
    });
    connect(&loader, &Loader::opened, &window, [this] {
        if (!session.current() && session.selection().empty())
            area->showFirstPanel();
        emit window.opened();
    });
    for (const auto signal : {&Session::presentationChanged, &Session::presentationExtended})
        connect(&session, signal, &window, [this] { showWhatIsOpen(); });
}

void MainWindow::Parts::showWhatIsOpen()
{
    const PresentationPtr& shown = session.presentation();
    const bool appears = shown && pages->currentWidget() != area;
    pages->setCurrentWidget(shown ? static_cast<QWidget*>(area) : welcome);
    filter->setEnabled(shown != nullptr);
    if (appears)
        area->timeline().setFocus();
    menus.setHasTrace(shown && shown->isComplete);
    const QString name = plainText(pathText(loader.shownPath().filename()));
    window.setWindowTitle(shown ? tr("%1 – Tracelane").arg(name) : tr("Tracelane"));
}

void MainWindow::Parts::replace(const OpenRequest& request, const std::function<void()>& load) const
{
    if (request.keepView)
        load();
    else
        window.leaveRecording(load);
}

MainWindow::MainWindow(QWidget* parent) : Shell(parent)
{
    applyTheme(Settings().theme().value_or(currentTheme()));
    parts_ = std::make_unique<Parts>(*this);
    parts_->layOut();
    parts_->addActions();
    parts_->connectMenus();
    parts_->connectMessages();
    parts_->showWhatIsOpen();
}

// The children refer to the session, so they go first, the newest first.
MainWindow::~MainWindow()
{
    hide();
    while (!children().isEmpty())
        delete children().last();
}

Session& MainWindow::session()
{
    return parts_->session;
}

TimelinePanel& MainWindow::timeline()
{
    return parts_->area->timeline();
}

void MainWindow::adopt(std::shared_ptr<EarlyRead> early)
{
    parts_->loader.adopt(std::move(early));
}

void MainWindow::open(OpenRequest request)
{
    parts_->replace(request, [this, request] {
        parts_->messages->hide();
        parts_->loader.open(request);
    });
}

void MainWindow::showDocument(DocumentPtr document, OpenRequest request)
{
    parts_->replace(request, [this, document, request] { parts_->loader.show(document, request); });
}

void MainWindow::openFile(const std::filesystem::path& path)
{
    if (std::ranges::none_of(parts_->handlers, [&](const FileHandler& handles) { return handles(path); }))
        open({.path = path});
}

void MainWindow::addFileHandler(FileHandler handler)
{
    parts_->handlers.push_back(std::move(handler));
}

std::filesystem::path MainWindow::currentPath() const
{
    return parts_->loader.current().path;
}

bool MainWindow::isLoading() const
{
    return parts_->loader.isLoading();
}

void MainWindow::addMenuAction(Menu menu, QAction* action, bool needsTrace)
{
    parts_->menus.add(menu, action, needsTrace);
}

void MainWindow::addToolBarAction(QAction* action)
{
    parts_->tools->insertAction(findChild<QAction*>("open"), action);
}

void MainWindow::addTab(QWidget* page, const QString& title)
{
    parts_->area->tables().addPage(page, title);
}

void MainWindow::addProgress(const LatestJob& job, const QString& title, const QString& buttonName,
                             std::function<void()> cancel)
{
    parts_->status->addProgress(job, title, buttonName, std::move(cancel));
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    if (std::ranges::any_of(event->mimeData()->urls(), &QUrl::isLocalFile)) {
        event->setDropAction(Qt::CopyAction);  // A move would let the file manager delete the recording.
        event->accept();
    }
}

// Rules and workspaces may come along with a recording. Of several recordings, the first is opened.
void MainWindow::dropEvent(QDropEvent* event)
{
    std::vector<std::filesystem::path> recordings;
    for (const QUrl& url : event->mimeData()->urls()) {
        const std::filesystem::path path = toPath(url.toLocalFile());
        if (url.isLocalFile() &&
            std::ranges::none_of(parts_->handlers, [&](const FileHandler& handles) { return handles(path); }))
            recordings.push_back(path);
    }
    if (!recordings.empty())
        open({.path = recordings.front()});
    if (recordings.size() > 1)
        showMessage(tr("A window shows one recording, so only the first is opened."));
    event->setDropAction(Qt::CopyAction);
    event->accept();
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    // If the answer comes later, the window is closed again then.
    const auto isAnsweredLate = std::make_shared<bool>(false);
    if (!parts_->mayClose) {
        leaveRecording([this, isAnsweredLate] {
            parts_->mayClose = true;
            if (*isAnsweredLate)
                close();
        });
    }
    *isAnsweredLate = true;
    if (!std::exchange(parts_->mayClose, false)) {
        event->ignore();
        return;
    }
    Settings().setLayout(saveGeometry(), parts_->area->savedLayout());
    parts_->loader.cancel();
    QMainWindow::closeEvent(event);
}

}  // namespace tracelane::ui

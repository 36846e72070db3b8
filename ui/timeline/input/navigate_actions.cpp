#include "ui/timeline/input/navigate_actions.h"

#include "ui/models/value_text.h"
#include "ui/session/plain_text.h"
#include "ui/theme/icons.h"
#include "ui/timeline/model/navigation.h"
#include "ui/widgets/controls.h"

#include <QDialogButtonBox>
#include <QInputDialog>
#include <QMenu>
#include <QPushButton>

namespace tracelane::ui {

NavigateActions::NavigateActions(TimelineContext& context, QWidget& panel)
    : QObject(&panel), context_(context), session_(context.session()), panel_(panel),
      bookmarkMenu_(makeFilledMenu(&panel, [this](QMenu& /*menu*/) { fillBookmarkMenu(); }))
{
    const auto step = [this](const char* name, Qt::Key key, bool primary, bool forward) {
        return makeAction(this, name, {}, key, [=, this] {
            if (const MarkSet* set = marks(primary))
                stepMark(session_, primary ? allPrimaryMarks(*session_.presentation()) : *set, forward);
        });
    };
    primarySteps = {step("previousMark", Qt::Key_BracketLeft, true, false),
                    step("nextMark", Qt::Key_BracketRight, true, true)};
    otherSteps = {step("previousFlag", Qt::Key_BraceLeft, false, false),
                  step("nextFlag", Qt::Key_BraceRight, false, true)};
    history = {
        makeAction(this, "goBack", tr("&Back"), Qt::ALT | Qt::Key_Left, [this] { session_.goBack(); }),
        makeAction(this, "goForward", tr("&Forward"), Qt::ALT | Qt::Key_Right, [this] { session_.goForward(); })};
    for (const auto& [action, name] : {std::pair(primarySteps[0], "previous"),
                                       {primarySteps[1], "next"},
                                       {history[0], "back"},
                                       {history[1], "forward"}})
        action->setIcon(icon(name));
    goToTime = makeAction(this, "goToTime", tr("&Go to Time…"), Qt::Key_G, [this] { askTime(); });
    addMarkers();
    bookmarks = {
        makeAction(this, "addBookmark", tr("Add Boo&kmark…"), Qt::Key_B,
                   [this] { askBookmark(chosenRange(session_).value_or(TimeRange{pointedTime(), pointedTime()})); }),
        bookmarkMenu_->menuAction()};
    bookmarkMenu_->setObjectName("bookmarks");
    bookmarkMenu_->menuAction()->setObjectName("bookmarkMenu");
    bookmarkMenu_->setTitle(tr("Book&marks"));
    for (const auto signal : {&Session::stateChanged, &Session::viewChanged, &Session::presentationExtended})
        connect(&session_, signal, this, &NavigateActions::follow);
    follow();
}

const MarkSet* NavigateActions::marks(bool primary) const
{
    if (!session_.presentation())
        return nullptr;
    const std::vector<MarkSet>& sets = session_.presentation()->marks;
    const auto found =
        std::ranges::find_if(sets, [=](const MarkSet& set) { return set.isPrimary == primary && !set.marks.empty(); });
    return found == sets.end() ? nullptr : &*found;
}

void NavigateActions::addMarkers()
{
    const auto add = [this](const char* name, const QString& text, const QKeySequence& key, auto change) {
        markers << makeAction(this, name, text, key, [this, change] { session_.changeState(change); });
    };
    add("setMarkerA", tr("Marker A at the Pointer"), Qt::Key_1,
        [this](ViewState& state) { state.markerA = pointedTime(); });
    add("setMarkerB", tr("Marker B at the Pointer"), Qt::Key_2,
        [this](ViewState& state) { state.markerB = pointedTime(); });
    // An instant has one end, so two events are measured by marking one and then the other.
    add("markSelection", tr("Markers on the &Selection"), Qt::Key_M, [this](ViewState& state) {
        const TimeRange range = chosenRange(session_).value_or(TimeRange{pointedTime(), pointedTime()});
        if (range.duration() > 0)
            std::tie(state.markerA, state.markerB) = std::pair(range.start, range.end);
        else if (state.markerA && !state.markerB)
            state.markerB = range.start;
        else
            std::tie(state.markerA, state.markerB) = std::pair(range.start, std::nullopt);
    });
    add("clearMarkers", tr("&Clear Markers"), Qt::SHIFT | Qt::Key_M,
        [](ViewState& state) { state.markerA = state.markerB = std::nullopt; });
}

void NavigateActions::addPlaceActions(QMenu& menu)
{
    const TimeNs time = pointedTime();
    menu.addAction(tr("Marker &A Here"), this,
                   [this, time] { session_.changeState([&](ViewState& state) { state.markerA = time; }); });
    menu.addAction(tr("Marker &B Here"), this,
                   [this, time] { session_.changeState([&](ViewState& state) { state.markerB = time; }); });
    if (markers.back()->isEnabled())
        menu.addAction(markers.back());
    const std::optional<TimeRange> chosen = chosenRange(session_);
    const TimeRange range = chosen && chosen->contains(time) ? *chosen : TimeRange{time, time};
    menu.addAction(tr("Add Boo&kmark Here…"), this, [this, range] { askBookmark(range); });
}

void NavigateActions::askTime()
{
    const TimeRange view = session_.view();
    const TimeNs middle = view.start + view.duration() / 2;
    const auto parse = [this, middle](const QString& text) { return session_.timeFormat().parse(text, middle); };
    const bool isWallClock = session_.timeFormat().display() == TimeDisplay::WallClock;
    const QString label = isWallClock ? tr("Time of day, as the ruler shows it:")
                                      : tr("Time as the ruler shows it, or from the start, such as +830ms:");
    QInputDialog* dialog =
        askForLine(panel_, tr("Go to Time"), label, session_.timeText(middle), [this, parse](const QString& text) {
            if (const std::optional<TimeNs> time = parse(text); time && session_.viewLimits().contains(*time)) {
                centreOn(session_, *time);
                session_.changeState([&](ViewState& state) { state.markerA = time; });
            }
        });
    connect(dialog, &QInputDialog::textValueChanged, dialog, [=, this](const QString& text) {
        const std::optional<TimeNs> time = parse(text);
        const bool isInside = time && session_.viewLimits().contains(*time);
        dialog->setLabelText(time && !isInside ? tr("That time is outside the recording.") : label);
        dialog->findChild<QDialogButtonBox*>()->button(QDialogButtonBox::Ok)->setEnabled(isInside);
    });
}

void NavigateActions::askBookmark(TimeRange range)
{
    const QString suggested = tr("Bookmark %1").arg(session_.peekState().bookmarks.size() + 1);
    askForLine(panel_, tr("Add Bookmark"), tr("Name:"), suggested, [=, this](const QString& name) {
        session_.changeState([&](ViewState& state) {
            state.bookmarks.push_back({range, (name.trimmed().isEmpty() ? suggested : name).toStdString()});
            std::ranges::stable_sort(state.bookmarks, {}, [](const Bookmark& each) { return each.range.start; });
        });
    });
}

void NavigateActions::addBookmarkActions(QMenu& menu, std::size_t bookmark)
{
    const Bookmark which = session_.peekState().bookmarks[bookmark];
    const auto edit = [=, this](const QString& title, const QString& label, std::string Bookmark::* part) {
        askForLine(panel_, title, label, QString::fromStdString(which.*part), [=, this](const QString& text) {
            session_.changeState([&](ViewState& state) {
                if (const auto found = std::ranges::find(state.bookmarks, which); found != state.bookmarks.end())
                    (*found).*part = text.toStdString();
            });
        });
    };
    menu.addAction(tr("&Go to Bookmark"), this, [=, this] { visitBookmark(session_, which); });
    menu.addAction(tr("Re&name…"), this, [=] { edit(tr("Rename Bookmark"), tr("Name:"), &Bookmark::name); });
    menu.addAction(tr("&Edit Note…"), this, [=] { edit(tr("Bookmark's Note"), tr("Note:"), &Bookmark::note); });
    menu.addAction(tr("&Remove Bookmark"), this,
                   [=, this] { session_.changeState([&](ViewState& state) { std::erase(state.bookmarks, which); }); });
}

void NavigateActions::fillBookmarkMenu()
{
    const std::vector<Bookmark>& all = session_.peekState().bookmarks;
    for (const Bookmark& bookmark : all)
        bookmarkMenu_->addAction(menuText(bookmark.name), this,
                                 [this, bookmark] { visitBookmark(session_, bookmark); });
    bookmarkMenu_->addSeparator();
    QMenu* editing = bookmarkMenu_->addMenu(tr("&Edit"));
    for (std::size_t at = 0; at < all.size(); ++at)
        addBookmarkActions(*editing->addMenu(menuText(all[at].name)), at);
}

void NavigateActions::follow()
{
    for (QAction* action : markers + bookmarks + QList{goToTime})
        action->setEnabled(session_.presentation() != nullptr);
    for (const bool primary : {true, false}) {
        const MarkSet* set = marks(primary);
        const QList<QAction*>& steps = primary ? primarySteps : otherSteps;
        const QString noun = set ? menuText(set->noun) : primary ? tr("burst") : tr("finding");
        const QString title = capitalised(noun);
        steps[0]->setText(tr("Previous %1").arg(title));
        steps[1]->setText(tr("Next %1").arg(title));
        steps[0]->setIconText(tr("Previous %1").arg(noun));
        steps[1]->setIconText(tr("Next %1").arg(noun));
        for (QAction* action : steps)
            action->setEnabled(set != nullptr);
    }
    const ViewState& state = session_.peekState();
    history[0]->setEnabled(session_.canGoBack());
    history[1]->setEnabled(session_.canGoForward());
    markers.back()->setEnabled(state.markerA || state.markerB);
    bookmarks.back()->setEnabled(!state.bookmarks.empty());
}

}  // namespace tracelane::ui

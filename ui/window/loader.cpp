#include "ui/window/loader.h"

#include "core/document/source.h"
#include "core/readers/archive_members.h"
#include "ui/window/early_read.h"
#include "ui/window/stages.h"

#include <QScopedValueRollback>

namespace tracelane::ui {
namespace {

constexpr std::uint64_t firstPreviewBytes = std::uint64_t{4} << 20;

// From this size on, analysis takes long enough for all the events to be worth showing before it.
constexpr std::size_t eventsForSecondPreview = 20'000'000;

// A smaller recording is analysed before stages would be noticed as anything but a flicker.
constexpr std::size_t eventsForStages = 200'000;

}  // namespace

struct Loader::Load {
    OpenRequest request;
    Source source;
    FileStamp stamp;
    std::shared_ptr<EarlyRead> early;
};

Loader::Loader(Session& session, QObject* parent) : QObject(parent), session_(session)
{
    connect(&job_, &LatestJob::failed, this, [this](const QString& message) {
        putBack();
        if (const auto choice = std::exchange(toChooseFrom_, nullptr); choice && !choice->second.empty())
            emit memberNeeded(choice->first, choice->second, message);
        else
            emit failed(message);
    });
    connect(&session, &Session::stateChanged, this, &Loader::followOptions);
}

std::filesystem::path Loader::shownPath() const
{
    return displaced_ ? displaced_->by : current_.path;
}

void Loader::open(OpenRequest request)
{
    if (isOpening_)
        putBack();
    isOpening_ = true;
    toChooseFrom_.reset();
    std::error_code unresolved;
    if (request.path != "-")
        request.path = std::filesystem::absolute(request.path, unresolved).lexically_normal();
    const ViewState& now = session_.peekState();
    const ViewState wanted = request.state.value_or(request.keepView ? now : ViewState{.rules = now.rules});
    Source source{request.path, request.formats, request.kallsyms, analysisOptionsOf(wanted),
                  CacheUse::FindOrKeepLater};

    job_.start(
        [request = std::move(request), source = std::move(source), early = std::move(early_)](const Job& job) {
            auto load = std::make_shared<Load>(Load{request, source, FileStamp::of(request.path)});
            load->source.readSupplements(job);
            load->early = early && early->isOf(source) ? early : nullptr;
            const Job quiet{.stop = job.stop, .isOnScreen = true};
            const bool isRead = load->early && load->early->isDone();
            DocumentPtr start =
                request.keepView || isRead ? nullptr : openPreview(load->source, firstPreviewBytes, quiet);
            return std::pair(LoadPtr(load), start ? presentPreview(std::move(start), job) : nullptr);
        },
        [this](const std::pair<LoadPtr, PresentationPtr>& begun) {
            read(begun.first, begun.second != nullptr);
            if (begun.second)
                publish(begun.first->request, begun.second);
        });
}

void Loader::show(DocumentPtr document, OpenRequest request)
{
    if (isOpening_)
        putBack();
    isOpening_ = true;
    toChooseFrom_.reset();
    job_.start([document = std::move(document)](const Job& job) { return present(document, job); },
               [this, load = Load{.request = std::move(request)}](PresentationPtr presentation) {
                   finish(load, std::move(presentation));
               });
}

// It goes straight on to the analyses, so that no core waits for the UI thread.
void Loader::read(const LoadPtr& load, bool hasPreview)
{
    toChooseFrom_ = std::make_shared<decltype(toChooseFrom_)::element_type>();
    job_.start(
        [load, hasPreview, choice = toChooseFrom_, inFront = tablesInFrontFor(*load)](const Job& job) {
            DocumentPtr document;
            try {
                document = load->early ? std::make_shared<const Document>(load->early->take(job), load->source.analysis)
                                       : openDocument(load->source, job);
            } catch (const MemberNeeded& needed) {
                *choice = {load->request, needed.members()};
                throw;
            }
            const std::size_t events = document->trace().size();
            if (load->request.keepView || (!hasPreview && events < eventsForStages))
                return std::pair(Stage::Everything, present(document, job));
            return events >= eventsForSecondPreview ? std::pair(Stage::Events, presentPreview(document, job))
                                                    : std::pair(Stage::Screen, presentScreen(document, inFront, job));
        },
        [this, load](const std::pair<Stage, PresentationPtr>& made) { advance(load, made.first, made.second); });
}

std::vector<std::string> Loader::tablesInFrontFor(const Load& load) const
{
    return tablesInFront(displaced_ ? session_.peekState() : load.request.state.value_or(ViewState()));
}

// Shows a stage, and starts on the next.
void Loader::advance(const LoadPtr& load, Stage stage, const PresentationPtr& shown)
{
    const auto thenShow = [this, load](Stage next) {
        return [this, load, next](const PresentationPtr& made) { advance(load, next, made); };
    };
    switch (stage) {
    case Stage::Events:
        job_.start([shown, inFront = tablesInFrontFor(*load)](
                       const Job& job) { return presentScreen(shown->document, inFront, job); },
                   thenShow(Stage::Screen));
        publish(load->request, shown);
        break;
    case Stage::Screen:
        job_.start([shown](const Job& job) { return withEverything(*shown, job); }, thenShow(Stage::Everything),
                   LatestJob::Priority::Background);
        publish(load->request, shown);
        break;
    case Stage::Everything:
        finish(*load, shown);
        break;
    }
}

void Loader::publish(const OpenRequest& request, PresentationPtr presentation)
{
    const QScopedValueRollback publishing(isPublishing_, true);
    const bool isFirst = !displaced_;
    if (isFirst)
        displaced_ = {session_.presentation(), session_.state(), session_.selection().areas, request.path};
    const ViewState afresh{.rules = session_.peekState().rules};
    session_.setPresentation(std::move(presentation), request.keepView || !isFirst);
    if (isFirst && (request.state || !request.keepView))
        session_.setState(request.state.value_or(afresh));
}

void Loader::finish(const Load& load, PresentationPtr presentation)
{
    current_ = {.path = load.request.path, .formats = load.request.formats, .kallsyms = load.request.kallsyms};
    stamp_ = load.stamp;
    if (ResultCache* cache = presentation->document->trace().cache())
        cache->startWriting();
    if (displaced_ && session_.presentation()->document == presentation->document)
        session_.extendPresentation(std::move(presentation));
    else
        publish(load.request, std::move(presentation));
    releaseInBackground(std::move(displaced_->presentation));
    displaced_.reset();
    isOpening_ = false;
    emit opened();
    followOptions();
}

void Loader::putBack()
{
    const QScopedValueRollback publishing(isPublishing_, true);
    isOpening_ = false;
    if (std::optional<Displaced> before = std::exchange(displaced_, std::nullopt)) {
        session_.setPresentation(std::move(before->presentation), false);
        session_.setState(before->state);
        session_.setSelection({.areas = std::move(before->areas)});
    }
    // Options that were never applied must not pass for being in use.
    const PresentationPtr& shown = session_.presentation();
    if (!shown || isAnalysedAsWanted(shown->document->options(), session_.peekState()))
        return;
    session_.changeState([&options = shown->document->options()](ViewState& state) {
        state.rules = options.rules;
        state.burstGap = options.burstGap;
        state.stallMin = options.stallMin;
    });
}

void Loader::cancel()
{
    if (!isLoading())
        return;
    job_.cancel();
    toChooseFrom_.reset();
    putBack();
}

void Loader::close()
{
    cancel();
    const ViewState afresh{.rules = session_.peekState().rules};
    current_ = {};
    stamp_ = {};
    session_.setPresentation(nullptr, false);
    session_.setState(afresh);
}

void Loader::followOptions()
{
    const PresentationPtr& shown = session_.presentation();
    if (isOpening_ || isPublishing_ || isLoading() || !shown)
        return;
    if (isAnalysedAsWanted(shown->document->options(), session_.peekState()))
        return;
    job_.start([trace = shown->document->tracePtr(), options = analysisOptionsOf(session_.peekState())](
                   const Job& job) { return present(std::make_shared<const Document>(trace, options), job); },
               [this](PresentationPtr presentation) {
                   session_.setPresentation(std::move(presentation), true);  // Which checks the options again.
               });
}

}  // namespace tracelane::ui

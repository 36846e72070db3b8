#include "ui/window/loader.h"

#include "core/document/source.h"
#include "core/readers/archive_members.h"

#include <QScopedValueRollback>

namespace tracelane::ui {
namespace {

constexpr std::uint64_t firstPreviewBytes = std::uint64_t{4} << 20;

// From this size on, analysis takes long enough for all the events to be worth showing before it.
constexpr std::size_t eventsForSecondPreview = 20'000'000;

}  // namespace

struct Loader::Load {
    OpenRequest request;
    Source source;
    FileStamp stamp;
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
    Source source{request.path, request.formats, request.kallsyms, analysisOptionsOf(wanted)};

    job_.start(
        [request = std::move(request), source = std::move(source)](const Job& job) {
            auto load = std::make_shared<Load>(Load{request, source, FileStamp::of(request.path)});
            load->source.readSupplements(job);
            const Job quiet{.stop = job.stop, .isOnScreen = true};
            DocumentPtr start = request.keepView ? nullptr : openPreview(load->source, firstPreviewBytes, quiet);
            return std::pair(LoadPtr(load), start ? presentPreview(std::move(start), job) : nullptr);
        },
        [this](const std::pair<LoadPtr, PresentationPtr>& begun) {
            read(begun.first);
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
    analyse(std::make_shared<Load>(Load{.request = std::move(request)}), std::move(document));
}

void Loader::read(const LoadPtr& load)
{
    toChooseFrom_ = std::make_shared<decltype(toChooseFrom_)::element_type>();
    job_.start(
        [load, choice = toChooseFrom_](const Job& job) {
            DocumentPtr document;
            try {
                document = openDocument(load->source, job);
            } catch (const MemberNeeded& needed) {
                *choice = {load->request, needed.members()};
                throw;
            }
            const bool previews = !load->request.keepView && document->trace().size() >= eventsForSecondPreview;
            return previews ? presentPreview(std::move(document), job) : present(std::move(document), job);
        },
        [this, load](PresentationPtr presentation) {
            if (presentation->isComplete) {
                finish(*load, std::move(presentation));
                return;
            }
            analyse(load, presentation->document);
            publish(load->request, std::move(presentation));
        });
}

void Loader::analyse(const LoadPtr& load, DocumentPtr document)
{
    job_.start([document = std::move(document)](const Job& job) { return present(document, job); },
               [this, load](PresentationPtr presentation) { finish(*load, std::move(presentation)); });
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

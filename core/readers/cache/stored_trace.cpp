#include "core/readers/cache/stored_trace.h"

#include "core/readers/common/stored_types.h"
#include "core/readers/perf/call_chains.h"
#include "core/readers/text/printed_stacks.h"
#include "core/readers/tracedat/kernel_stacks.h"

namespace tracelane {
namespace {

// Where a trace's payloads, or its text, are.
enum class StoredPlace : std::uint8_t { Nowhere, InFile, InIndex };

StoredPlace placeOf(const StoragePtr& storage, const Storage& file)
{
    return !storage ? StoredPlace::Nowhere : storage.get() == &file ? StoredPlace::InFile : StoredPlace::InIndex;
}

class IndexSection final : public Storage {
public:
    IndexSection(StoragePtr index, Bytes bytes) : index_(std::move(index)), bytes_(bytes) {}
    [[nodiscard]] Bytes bytes() const override { return bytes_; }

private:
    StoragePtr index_;
    Bytes bytes_;
};

template <typename Spans, typename Visit>
void forEachColumn(Spans& spans, Visit visit)
{
    auto& [time, threadAndOffset, payloadSize, type, cpu, stackDistance] = spans;
    visit(time), visit(threadAndOffset), visit(payloadSize), visit(type), visit(cpu), visit(stackDistance);
}

std::shared_ptr<const StackDecoder> restoredStackDecoder(const std::string& state, const StoragePtr& text)
{
    if (!state.empty())
        return perf::restoredCallChainDecoder(state);
    return text ? printedStackDecoder(text) : tracedat::followingStackDecoder();
}

}  // namespace

template <typename Archive, typename TraceOrConst>
void StoredTrace::describe(Archive& archive, TraceOrConst& trace)
{
    archive(trace.types_, trace.threads_, trace.cpus_, trace.losses_, trace.lostCount_, trace.problems_, trace.info_,
            trace.symbols_);
}

StoredTrace::StoredTrace(const Trace& trace, const Storage& file) : trace_(trace), file_(file)
{
    description_ = storedBytes([&](auto& archive) {
        describe(archive, trace);
        archive(placeOf(trace.storage_, file), placeOf(trace.text_, file),
                trace.stackDecoder_ ? std::optional(trace.stackDecoder_->state()) : std::nullopt);
    });
}

std::vector<Bytes> StoredTrace::sections() const
{
    std::vector<Bytes> sections{description_};
    forEachColumn(trace_.events_, [&](auto column) {
        sections.emplace_back(reinterpret_cast<const char*>(column.data()), column.size_bytes());
    });
    for (const StoragePtr& storage : {trace_.storage_, trace_.text_})
        sections.push_back(placeOf(storage, file_) == StoredPlace::InIndex ? storage->bytes() : Bytes());
    return sections;
}

std::shared_ptr<Trace> StoredTrace::restore(std::span<const Bytes> sections, const StoragePtr& index,
                                            const StoragePtr& file, const std::string& fileName)
{
    const auto nextSection = [&sections] {
        if (sections.empty())
            throw Malformed("a section is missing");
        return std::exchange(sections, sections.subspan(1)).front();
    };
    const auto nextStorage = [&](StoredPlace place) -> StoragePtr {
        const Bytes bytes = nextSection();
        if (place == StoredPlace::InIndex)
            return std::make_shared<IndexSection>(index, bytes);
        return place == StoredPlace::InFile ? file : nullptr;
    };

    const auto trace = std::make_shared<Trace>();
    StoredPlace payloads{};
    StoredPlace text{};
    std::optional<std::string> stacks;
    restoreFrom(nextSection(), [&](auto& archive) {
        describe(archive, *trace);
        archive(payloads, text, stacks);
    });
    forEachColumn(trace->events_, [&]<typename T>(std::span<T>& column) {
        const Bytes bytes = nextSection();
        column = {reinterpret_cast<T*>(bytes.data()), bytes.size() / sizeof(T)};
    });
    trace->index_ = index;
    trace->storage_ = nextStorage(payloads);
    trace->bytes_ = trace->storage_->bytes();
    trace->text_ = nextStorage(text);
    trace->info_.fileName = fileName;
    if (stacks)
        trace->stackDecoder_ = restoredStackDecoder(*stacks, trace->text_);
    return trace;
}

}  // namespace tracelane

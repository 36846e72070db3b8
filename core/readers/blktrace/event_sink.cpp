#include "core/readers/blktrace/event_sink.h"

#include "core/readers/common/problems.h"

namespace tracelane::blktrace {

EventSink::EventSink(const ReaderInput& input, TraceBuilder& builder, Translator surveyed)
    : builder_(builder), translator_(std::move(surveyed)), spool_(input.name), threads_(builder.threads()),
      types_(tracepointFormats().size())
{
    builder_.threads().rename(0, {}, "<idle>");
}

void EventSink::nameThread(std::int32_t tid, TimeNs time, Bytes name)
{
    std::string& known = names_[tid];
    if (known == name)
        return;
    known = name;
    if (tid != 0)
        builder_.threads().rename(tid, {time}, name);
}

void EventSink::add(Action action)
{
    constexpr std::size_t batchEvents = 50'000;
    checkSequence(action);
    if (!action.comm.empty())
        nameThread(action.tid, action.time, action.comm);
    else if (const auto name = names_.find(action.tid); name != names_.end())
        action.comm = name->second;

    const std::size_t start = payloads_.size();
    const std::optional<std::size_t> tracepoint = translator_.translate(action, payloads_);
    if (!tracepoint) {
        ++untranslated_;
        return;
    }
    std::optional<TypeId>& type = types_[*tracepoint];
    if (!type)
        type = builder_.reserveType();
    EventRecord& event = events_.emplace_back();
    event.time = action.time;
    event.payloadOffset = start;
    event.payloadSize = static_cast<std::uint16_t>(payloads_.size() - start);
    event.type = *type;
    event.cpu = toCpuId(action.cpu);
    event.thread = threads_.intern({}, action.tid);
    if (++count_ % batchEvents == 0)
        flush();
}

void EventSink::checkSequence(const Action& action)
{
    if (action.sequence == 0)
        return;
    Sequence& known = sequences_[std::uint64_t{action.dev} << 32 | action.cpu];
    const std::uint64_t unsequenced = unsequenced_.empty() ? 0 : unsequenced_[action.cpu];
    const std::uint64_t expected = known.last + 1 + (unsequenced - known.unsequenced);
    if (known.last != 0 && action.sequence > expected)
        gaps_.push_back({toCpuId(action.cpu), {action.time, action.time}, action.sequence - expected});
    known = {action.sequence, unsequenced};
}

void EventSink::flush()
{
    const std::uint64_t base = spool_.append(payloads_);
    for (EventRecord& event : events_)
        event.payloadOffset += base;
    builder_.addEvents(base, events_);
    payloads_.clear();
}

StoragePtr EventSink::finish()
{
    flush();

    // Gaps everywhere are the work of a filter such as `blkparse -a`, which takes kinds of action away, not stretches.
    constexpr std::size_t recordsBetweenLosses = 20;
    const bool isFiltered = gaps_.size() > 2 && gaps_.size() * recordsBetweenLosses > count_;
    std::uint64_t missing = 0;
    for (const Loss& gap : gaps_) {
        missing += gap.count.value_or(0);
        if (!isFiltered)
            builder_.addLoss(gap.cpu, gap.range.end, gap.count);
    }
    builder_.lossRemedy = "Copy the files again, or record with larger buffers: `blktrace -b 4096 -n 8`";
    reportCounted(builder_, "filtered", isFiltered ? missing : 0, "record",
                  "The sequence numbers show that a filter left out {}.", Severity::Note);
    reportCounted(builder_, "not_shown", untranslated_, "record",
                  "Not shown: {} of a driver's own data, or of an action that is not known.", Severity::Note);

    const bool hasQueueCategory = types_.front() && !isFiltered;
    for (const EventFormat& format : tracepointFormats()) {
        const bool switchedOn = hasQueueCategory && !sequences_.empty() && isRecordedWithQueue(format);
        const std::optional<TypeId> type = types_[format.id];
        if (type || switchedOn) {
            builder_.defineType(type ? *type : builder_.reserveType(),
                                {.name = format.fullName(), .format = format, .switchedOn = switchedOn});
        }
    }
    builder_.info.hasRawPayloads = false;
    return spool_.finish();
}

}  // namespace tracelane::blktrace

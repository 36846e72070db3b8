#include "core/trace/trace.h"

#include "core/base/error.h"
#include "core/tracepoint/event_text.h"

#include <algorithm>

namespace tracelane {

void Trace::appendText(std::string& out, EventIndex event) const
{
    const EventType& eventType = type(event);
    if (eventType.textReference && text_)
        out += printedText(event);
    else if (const Bytes bytes = payload(event); !bytes.empty())
        appendEventText(out, eventType.format, bytes, symbols_);
}

Bytes Trace::printedText(EventIndex event) const
{
    const std::optional<std::uint32_t> offset = type(event).textReference;
    const Bytes bytes = payload(event);
    if (!offset || !text_ || std::size_t{*offset} + 8 > bytes.size())
        return {};
    const auto reference = loadUnchecked<std::uint64_t>(bytes.data() + *offset);
    const Bytes text = text_->bytes();
    return text.substr(std::min<std::uint64_t>(reference >> 20, text.size()), reference & 0xfffff);
}

CpuContext Trace::cpuContext(EventIndex event) const
{
    const EventType& eventType = type(event);
    if (!eventType.flagsField)
        return CpuContext::Unknown;
    const Field& field = eventType.format.fields[*eventType.flagsField];
    if (field.kind == Field::Kind::Text) {
        // The column's place differs between kernels, but no other column uses these letters.
        const Bytes letters = field.text(payload(event)).value_or(Bytes());
        return letters.empty()                                ? CpuContext::Unknown
               : letters.find_first_of("hHzZ") != Bytes::npos ? CpuContext::HardInterrupt
               : letters.find('s') != Bytes::npos             ? CpuContext::SoftInterrupt
                                                              : CpuContext::Task;
    }
    constexpr std::int64_t hardOrNonMaskable = 0x08 | 0x40;
    constexpr std::int64_t soft = 0x10;
    const std::optional<std::int64_t> bits = field.integer(payload(event));
    return !bits                              ? CpuContext::Unknown
           : (*bits & hardOrNonMaskable) != 0 ? CpuContext::HardInterrupt
           : (*bits & soft) != 0              ? CpuContext::SoftInterrupt
                                              : CpuContext::Task;
}

const Thread* Trace::findThread(std::int32_t tid, EventIndex at) const
{
    const auto all = std::ranges::equal_range(threads_, tid, {}, &Thread::tid);
    return all.empty() ? nullptr : &holderAmong(all, at);
}

const Thread& Trace::holderAmong(std::span<const Thread> ofOneTid, EventIndex at)
{
    const auto later = std::ranges::upper_bound(ofOneTid, at, {}, &Thread::firstEvent);
    // A thread is woken before it has an event of its own.
    const bool isNewborn = later != ofOneTid.end() && later->lifeStart <= at + 1;
    return later == ofOneTid.begin() || (isNewborn && later->life != later[-1].life) ? *later : later[-1];
}

std::vector<StackFrame> Trace::stack(EventIndex event) const
{
    if (!stackDecoder_ || !hasStacks() || events_.stackDistance[event] == 0)
        return {};
    const std::size_t distance = events_.stackDistance[event];
    return stackDecoder_->decode(*this, event,
                                 bytes_.substr(events_.threadAndOffset[event].offset() - distance, distance));
}

TimeRange Trace::range() const
{
    return size() == 0 ? TimeRange{} : TimeRange{events_.time.front(), events_.time.back()};
}

EventIndex Trace::firstAtOrAfter(TimeNs time) const
{
    return static_cast<EventIndex>(std::ranges::lower_bound(events_.time, time) - events_.time.begin());
}

const EventType* Trace::findType(std::string_view name) const
{
    const auto exact = std::ranges::lower_bound(types_, name, {}, &EventType::name);
    if (exact != types_.end() && exact->name == name)
        return &*exact;

    const auto withoutSystem = [](std::string_view full) { return full.substr(full.find(':') + 1); };
    const bool hasSystem = name.find(':') != std::string_view::npos;
    const auto loose = std::ranges::find_if(types_, [&](const EventType& candidate) {
        return hasSystem ? candidate.name == withoutSystem(name) : withoutSystem(candidate.name) == name;
    });
    return loose == types_.end() ? nullptr : &*loose;
}

bool Trace::changed() const
{
    return storage_->changed() || (text_ && text_->changed()) || (cache_ && cache_->changed());
}

void Trace::checkUnchanged() const
{
    if (changed())
        throw changedWhileReading(info_.fileName);
}

}  // namespace tracelane

#include "core/trace/trace.h"

#include "core/base/error.h"
#include "core/tracepoint/event_text.h"

#include <algorithm>

namespace tracelane {

void Trace::appendText(std::string& out, EventIndex event) const
{
    const EventType& eventType = type(event);
    const Bytes bytes = payload(event);
    if (!eventType.textReference || !text_) {
        if (!bytes.empty())
            appendEventText(out, eventType.format, bytes, symbols_);
        return;
    }
    if (std::size_t{*eventType.textReference} + 8 > bytes.size())
        return;
    const auto reference = loadUnchecked<std::uint64_t>(bytes.data() + *eventType.textReference);
    const Bytes text = text_->bytes();
    out += text.substr(std::min<std::uint64_t>(reference >> 20, text.size()), reference & 0xfffff);
}

std::vector<StackFrame> Trace::stack(EventIndex event) const
{
    if (!stackDecoder_ || !hasStacks() || events_.stackDistance[event] == 0)
        return {};
    const std::size_t distance = events_.stackDistance[event];
    return stackDecoder_->decode(*this, event, bytes_.substr(events_.payloadOffset(event) - distance, distance));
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
    return storage_->changed() || (text_ && text_->changed());
}

void Trace::checkUnchanged() const
{
    if (changed())
        throw changedWhileReading(info_.fileName);
}

Trace::Scan::Scan(const Trace& trace, std::span<const EventType* const> types, EventIndex first, EventIndex last)
    : column_(trace.events_.type.data()), wanted_(trace.types_.size()), next_(first), end_(0)
{
    for (const EventType* type : types) {
        if (type && type->count > 0) {
            wanted_[type->id] = 1;
            end_ = std::min<std::size_t>(last, trace.size());
        }
    }
    if (!done())
        batch_.resize(std::min<std::size_t>(end_ - next_, 8192));
}

std::span<const EventIndex> Trace::Scan::next()
{
    // No branch on the type, which would be mispredicted for every other event.
    const std::size_t stop = std::min(end_, next_ + batch_.size());
    const std::uint8_t* wanted = wanted_.data();
    const TypeId* column = column_;
    EventIndex* out = batch_.data();
    for (std::size_t event = next_; event < stop; ++event) {
        *out = static_cast<EventIndex>(event);
        out += wanted[column[event]];
    }
    next_ = stop;
    return {batch_.data(), out};
}

}  // namespace tracelane

#include "core/readers/tracedat/kernel_stacks.h"

namespace tracelane::tracedat {
namespace {

class FollowingStackDecoder final : public StackDecoder {
public:
    [[nodiscard]] std::vector<StackFrame> decode(const Trace& trace, EventIndex event, Bytes /*chain*/) const override
    {
        constexpr std::size_t mostEventsBetween = 4096;  // Of other CPUs.
        const std::size_t end = std::min(trace.size(), event + mostEventsBetween);
        EventIndex next = event + 1;
        while (next < end && trace.cpu(next) != trace.cpu(event))
            ++next;
        if (next >= end || trace.type(next).name != stackEventName)
            return {};

        // The array is declared with 8 callers or with none, and holds as many as `size` says.
        const EventFormat& format = trace.type(next).format;
        const Bytes payload = trace.payload(next);
        const Field* size = format.integerField("size");
        const Field* callers = format.field("caller");
        if (!size || !callers || callers->offset > payload.size())
            return {};
        std::vector<StackFrame> frames;
        ByteReader reader(payload.substr(callers->offset), format.abi.order);
        for (auto left = size->integer(payload).value_or(0); left > 0 && reader.remaining() >= format.abi.longSize;
             --left) {
            StackFrame& frame = frames.emplace_back();
            frame.address = format.abi.longSize == 4 ? reader.u32() : reader.u64();
            frame.module = "[kernel.kallsyms]";
            if (const SymbolMap::Symbol* symbol = trace.symbols().functions.find(frame.address)) {
                frame.symbol = symbol->name;
                frame.symbolOffset = frame.address - symbol->address;
            }
        }
        return frames;
    }
};

}  // namespace

std::shared_ptr<const StackDecoder> followingStackDecoder()
{
    return std::make_shared<FollowingStackDecoder>();
}

}  // namespace tracelane::tracedat

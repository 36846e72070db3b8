#include "core/readers/text/printed_stacks.h"

#include "core/readers/common/line_parsing.h"
#include "core/readers/text/heading.h"

namespace tracelane {
namespace {

std::string unlessUnknown(Bytes name)
{
    return std::string(name == "[unknown]" ? Bytes() : name);
}

// Where the " (...)" at the end starts. A module can be "(/lib/a.so (deleted))".
std::size_t findClosingRemark(Bytes line)
{
    int depth = 0;
    for (std::size_t at = line.ends_with(')') ? line.size() : 0; at-- > 1;) {
        depth += line[at] == ')' ? 1 : line[at] == '(' ? -1 : 0;
        if (depth == 0)
            return line[at - 1] == ' ' ? at - 1 : Bytes::npos;
    }
    return line.ends_with(')') ? line.rfind(" (") : Bytes::npos;
}

// " [module] <address>", the second with the option sym-addr.
void takeKernelSuffixes(Bytes& line, StackFrame& frame)
{
    const auto takeSuffix = [&line](Bytes opening, char closing) {
        const std::size_t start = line.ends_with(closing) ? line.rfind(opening) : Bytes::npos;
        const Bytes inner = start == Bytes::npos ? Bytes() : line.substr(start + 2, line.size() - start - 3);
        line = line.substr(0, start);
        return inner;
    };
    frame.address = scan::toNumber(takeSuffix(" <", '>'), 16).value_or(frame.address);
    frame.module = takeSuffix(" [", ']');
}

// perf script: "ffffffff810d47be symbol+0x1e (module)". The kernel: "=> symbol+0x1e/0x80", or "=> <0000007f81ee50c5>".
// trace-cmd: "=> symbol (ffffffff810d47be)".
StackFrame parseFrame(Bytes line)
{
    StackFrame frame;
    line = scan::trimLeft(line);
    const bool isKernelLayout = scan::takePrefix(line, "=>");
    line = scan::trimLeft(line);
    if (!isKernelLayout || scan::takePrefix(line, "<")) {
        frame.address = scan::takeNumber<std::uint64_t>(line, 16).value_or(0);
        scan::takePrefix(line, ">");
    }
    if (const std::size_t open = findClosingRemark(line); open != Bytes::npos) {
        const Bytes inner = line.substr(open + 2, line.size() - open - 3);
        if (isKernelLayout)
            frame.address = scan::toNumber(inner, 16).value_or(0);
        else
            frame.module = unlessUnknown(inner);
        line = line.substr(0, open);
    }
    if (isKernelLayout)
        takeKernelSuffixes(line, frame);
    if (const std::size_t plus = line.rfind("+0x"); plus != Bytes::npos) {
        Bytes offset = line.substr(plus + 3);
        frame.symbolOffset = scan::takeNumber<std::uint64_t>(offset, 16).value_or(0);
        line = line.substr(0, plus);
    }
    frame.symbol = unlessUnknown(scan::trimmed(line));
    return frame;
}

class PrintedStackDecoder final : public StackDecoder {
public:
    explicit PrintedStackDecoder(StoragePtr text) : text_(std::move(text)) {}

    [[nodiscard]] std::vector<StackFrame> decode(const Trace& /*trace*/, EventIndex /*event*/,
                                                 Bytes chain) const override
    {
        const std::uint64_t reference = ByteReader(chain).u64();
        std::vector<StackFrame> frames;
        for (Bytes lines = text_->bytes().substr(reference >> 20, reference & 0xfffff); !lines.empty();) {
            if (const Bytes line = takeTraceLine(lines); isStackLine(line))
                frames.push_back(parseFrame(line));
        }
        return frames;
    }

private:
    StoragePtr text_;
};

}  // namespace

bool isStackLine(Bytes line)
{
    if (line.starts_with(" => ") || line.starts_with("=> "))
        return true;
    // An editor or a mail program may have made the tab into blanks.
    return (line.starts_with('\t') || (line.starts_with("    ") && line.ends_with(')'))) &&
           scan::toNumber(scan::takeToken(line), 16);
}

std::shared_ptr<const StackDecoder> printedStackDecoder(StoragePtr text)
{
    return std::make_shared<PrintedStackDecoder>(std::move(text));
}

}  // namespace tracelane

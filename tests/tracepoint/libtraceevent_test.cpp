#include "core/readers/reader.h"
#include "core/tracepoint/event_text.h"
#include "core/tracepoint/print_format.h"
#include "tests/support/device_formats.h"
#include "tests/support/files.h"

#include <algorithm>
#include <iostream>
#include <random>
#include <re2/re2.h>

extern "C" {
#include <event-parse.h>
}

namespace tracelane::test {
namespace {

constexpr std::uint64_t constantAddress = 0x1000;

class LibTraceEvent {
public:
    explicit LibTraceEvent(const EventFormat& format) : tep_(tep_alloc(), tep_free)
    {
        tep_set_loglevel(TEP_LOG_NONE);
        tep_set_long_size(tep_.get(), format.abi.longSize);
        tep_set_page_size(tep_.get(), 4096);
        tep_register_print_string(tep_.get(), "\"constant\"", constantAddress);
        if (tep_parse_format(tep_.get(), &event_, format.source.data(), format.source.size(), "test") != 0 ||
            (event_->flags & TEP_EVENT_FL_FAILED) != 0)
            event_ = nullptr;
    }

    // Nothing where the library gives up.
    std::optional<std::string> text(std::string payload) const
    {
        if (!event_)
            return std::nullopt;
        tep_record record{};
        record.size = static_cast<int>(payload.size());
        payload.append(64, '\0');
        record.data = payload.data();
        trace_seq seq;
        trace_seq_init(&seq);
        tep_print_event(tep_.get(), &seq, &record, "%s", TEP_PRINT_INFO);
        std::string printed(seq.buffer, seq.len);
        trace_seq_destroy(&seq);
        if (printed.ends_with('\n'))
            printed.pop_back();
        return (event_->flags & TEP_EVENT_FL_FAILED) != 0 ? std::nullopt : std::optional(printed);
    }

private:
    std::unique_ptr<tep_handle, void (*)(tep_handle*)> tep_;
    tep_event* event_ = nullptr;
};

// Small numbers reach the names and branches of a format; large ones test widths.
std::string randomPayload(const EventFormat& format, std::mt19937_64& random)
{
    std::string payload(8, '\0');
    for (const Field& field : format.fields)
        payload.resize(std::max<std::size_t>(payload.size(), field.offset + field.size));
    // The library checks no length against the payload.
    static const RE2 takesLength(R"(__print_(array|hex)|%\.?\*)");
    const bool mayBeLength = RE2::PartialMatch(format.source, takesLength);
    const auto store = [&](const Field& field, std::uint64_t value) {
        for (std::uint32_t at = 0; at < field.size; ++at)
            payload[field.offset + at] = static_cast<char>(value >> (8 * at));
    };
    const auto content = [&](const Field& field, std::size_t size) {
        std::string bytes(size, '\0');
        const bool isText = field.kind == Field::Kind::Text;
        for (std::size_t at = 0; at + isText < size; ++at)
            bytes[at] = static_cast<char>(isText ? 'a' + random() % 26 : 1 + random() % 127);
        return bytes;
    };
    for (const Field& field : format.fields) {
        if (field.name == "common_type") {
            store(field, format.id);
        } else if (field.cType.ends_with("char *") || field.cType.ends_with("char*")) {
            store(field, constantAddress);
        } else if (field.kind == Field::Kind::Integer) {
            store(field,
                  1 + random() % (mayBeLength || random() % 2 ? 7 : (std::uint64_t{1} << (8 * field.size - 1)) - 1));
        } else if (field.location == Field::Location::Inline) {
            payload.replace(field.offset, field.size, content(field, field.size));
        } else {
            const std::size_t base = field.location == Field::Location::RelLoc ? field.offset + 4 : 0;
            store(field, 32 << 16 | (payload.size() - base));
            payload += content(field, 32);
        }
    }
    return payload;
}

// The first disagreement, an empty text if there is none, or nothing if the library fails.
std::optional<std::string> disagreement(const EventFormat& format, std::mt19937_64& random)
{
    const KernelSymbols symbols{{}, {{constantAddress, "constant"}}};
    const LibTraceEvent library(format);
    for (int round = 0; round < 20; ++round) {
        const std::string payload = randomPayload(format, random);
        const auto theirs = library.text(payload);
        if (!theirs)
            return std::nullopt;
        std::string ours;
        appendEventText(ours, format, payload, symbols);
        if (ours != *theirs)
            return format.fullName() + "\n  ours:   " + ours + "\n  theirs: " + *theirs + '\n';
    }
    return "";
}

// What the library gets wrong, by what a format file then matches.
bool kernelSidesWithUs(const EventFormat& format)
{
    static const RE2 faults[] = {
        RE2(R"(%p(K|[^a-zA-Z]))"),  // vsnprintf pads a pointer with zeros and gives it no "0x".
        RE2(R"(%c)"),               // The library prints ">c<" and loses its place in the arguments.
        RE2(R"([{(]\s*\(*[A-Z]{2}\w*[ ,)]|<< [_A-Z]{3})"),  // It cannot know an enum name that was left unresolved.
        RE2(R"(== [A-Z]{3}\w+ ?\)? ?\?)"),
        RE2(R"(\{\(unsigned long\)\(\( ?gfp_t\)0\)|\{ 0x0+, "USERBITS)"),  // The kernel prints a flag with no bits.
        RE2(R"(__print_array)"),                                           // The kernel prints "{0x1,0x2}", not "1 2".
        RE2(R"(%-\d+s.*__print_symbolic)"),                                // A width applies to a name too.
        RE2(R"(%pIS)"),                               // The kernel prints "(einval)" for an unknown family.
        RE2(R"(\?[^,]*:[^,]*(==|&)[^,]*\?)"),         // It does not give ?: its precedence in C.
        RE2(R"(1 << REC->)"),                         // C gives no value to a shift past the type's width.
        RE2(R"(%\*ph)"),                              // It wants an array field here, not an expression.
        RE2(R"(nid\[3\];\s+offset:\d+;\s+size:4;)"),  // The kernel reads the array where it really is.
    };
    // A 32-bit kernel's %lu takes 32 bits, and the library reads a pointer of another size than long's as text.
    const bool hasOtherWidth = std::ranges::any_of(format.fields, [&format](const Field& field) {
        return field.kind == Field::Kind::Integer &&
               (field.size > format.abi.longSize || (field.cType.ends_with('*') && field.size != format.abi.longSize));
    });
    return hasOtherWidth ||
           std::ranges::any_of(faults, [&format](const RE2& fault) { return RE2::PartialMatch(format.source, fault); });
}

std::size_t countAgreeing(const std::vector<const EventFormat*>& formats)
{
    std::mt19937_64 random(1);
    std::size_t agreeing = 0;
    std::size_t excused = 0;
    for (const EventFormat* format : formats) {
        // The library reads past the payload of ftrace's own events, and where two fields have one name.
        const bool repeatsName = std::ranges::any_of(
            format->fields, [format](const Field& field) { return format->field(field.name) != &field; });
        if (!format->printer || !format->printer->obstacles().empty() || format->system == "ftrace" || repeatsName)
            continue;
        if (format->source.find("/ sizeof(int), sizeof(int)") != std::string::npos)
            continue;  // Its parser frees a token twice.
        const auto difference = disagreement(*format, random);
        if (difference == "")
            ++agreeing;
        else if (difference && kernelSidesWithUs(*format))
            ++excused;
        else if (difference)
            ADD_FAILURE() << *difference << format->source.substr(format->source.find("print fmt:"));
    }
    std::cout << agreeing << " formats agree; " << excused << " differ where the library is wrong\n";
    return agreeing;
}

TEST(LibTraceEvent, AgreesOnGeneratedFormats)
{
    std::mt19937_64 random(2);
    const auto pick = [&random](std::initializer_list<const char*> choices) {
        return std::string(choices.begin()[random() % choices.size()]);
    };
    for (int round = 0; round < 300; ++round) {
        std::string text = "name: generated\nID: 1\nformat:\n"
                           "\tfield:unsigned short common_type;\toffset:0;\tsize:2;\tsigned:0;\n\n"
                           "\tfield:u64 a;\toffset:8;\tsize:8;\tsigned:0;\n"
                           "\tfield:u64 b;\toffset:16;\tsize:8;\tsigned:0;\n\nprint fmt: \"%";
        text += pick({"", "0", "-"});
        text += pick({"", "3", "12"});
        text += pick({"", "h", "l", "ll"});
        text += pick({"d", "u", "x", "X", "o"}) + "|\", ";
        // One operator, on u64: the library has no other type and no ^, and it regroups even bracketed operands.
        text += "REC->a " + pick({"", "+ REC->b", "- REC->b", "* REC->b", "/ REC->b", "% REC->b", "& REC->b",
                                  "| REC->b", "<< 13", ">> 7", "< REC->b", "? REC->b : 3"});
        ASSERT_EQ(disagreement(parseEventFormat("test", text, {}), random), "") << text;
    }
}

TEST(LibTraceEvent, AgreesOnTheSamplesFormats)
{
    const TracePtr trace = readTrace(sourcePath("resources/samples/bench-6.1.data"));
    std::vector<const EventFormat*> formats;
    for (const EventType& type : trace->types())
        formats.push_back(&type.format);
    EXPECT_GT(countAgreeing(formats), formats.size() / 2);
}

TEST(LibTraceEvent, AgreesOnDeviceFormats)
{
    REQUIRE_CORPUS();
    std::vector<const EventFormat*> formats;
    for (const FormatFile& file : corpusFormats().files)
        formats.push_back(&file.format);
    EXPECT_GT(countAgreeing(formats), 3800U);
}

}  // namespace
}  // namespace tracelane::test

#include "core/readers/chrome/chrome_reader.h"

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/readers/chrome/trace_events.h"
#include "core/readers/common/line_parsing.h"
#include "core/readers/common/problems.h"
#include "core/readers/text/text_reader.h"

#include <nlohmann/json.hpp>

namespace tracelane::chrome {
namespace {

Bytes jsonText(Bytes file)
{
    scan::takePrefix(file, "\xef\xbb\xbf");
    return scan::trimmed(file);
}

// An object with one of the two keys, or a bare list of events.
bool looksLikeChromeTrace(Bytes file)
{
    constexpr std::size_t searchedBytes = std::size_t{1} << 20;
    const Bytes start = jsonText(file.substr(0, searchedBytes));
    if (start.starts_with('['))
        return scan::trimmed(start.substr(1)).starts_with('{') && scan::contains(start, "\"ph\"");
    return start.starts_with('{') &&
           (scan::contains(start, "\"traceEvents\"") || scan::contains(start, "\"systemTraceEvents\""));
}

class ChromeReader {
public:
    ChromeReader(const ReaderInput& input, TraceBuilder& builder)
        : input_(input), builder_(builder), text_(jsonText(input.storage->bytes())), isList_(text_.starts_with('['))
    {
    }

    StoragePtr read()
    {
        if (input_.options.previewBytes != 0)
            return storageOf("");
        parse();
        StoragePtr payloads = storageOf("");
        if (!scan::trimmed(systemText_).empty()) {
            payloads = textReader.read({input_.name, storageOf(std::move(systemText_)), {}, input_.options, input_.job},
                                       builder_);
        }
        if (!events_.empty()) {
            Spool spool(input_.name);
            spool.append(payloads->bytes());  // The payloads of both must lie in one storage.
            events_.addTo(builder_, spool, input_.job);
            payloads = spool.finish();
        }
        if (damage_ && builder_.eventCount() == 0)
            throw Malformed(*damage_ + ", and it holds no whole event");
        if (damage_)
            reportIncomplete(builder_, *damage_);
        builder_.info.format = "Chrome JSON";
        builder_.info.hasRawPayloads = false;
        return payloads;
    }

private:
    using Json = nlohmann::json;

    // Takes each event as soon as it is whole, so that the document is never held.
    bool keep(int depth, Json::parse_event_t step, Json& parsed)
    {
        if (depth > limits::expressionDepth)
            throw Malformed(fmt::format("its JSON is nested more than {} deep", limits::expressionDepth));
        checkStopAt(input_.job, ++steps_);
        if (step == Json::parse_event_t::key && depth == 1) {
            key_ = parsed.get<std::string>();
        } else if (step == Json::parse_event_t::value && depth == 1) {
            if (key_ == "systemTraceEvents" && parsed.is_string())
                systemText_ = std::move(parsed.get_ref<std::string&>());
            return false;
        } else if (depth == (isList_ ? 1 : 2) && step == Json::parse_event_t::object_end) {
            if (isList_ || key_ == "traceEvents")
                events_.take(parsed);
            return false;
        }
        return true;
    }

    void parse()
    {
        input_.job.report("Reading", 0);
        try {
            [[maybe_unused]] const Json rest = Json::parse(text_, std::bind_front(&ChromeReader::keep, this));
        } catch (const Json::parse_error& wrong) {
            const bool isAtEnd = wrong.byte > text_.size();
            const bool mayEndSo = isList_ && (text_.ends_with(',') || text_.ends_with('}'));  // The ] is optional.
            if (!isAtEnd)
                damage_ = fmt::format("its JSON is damaged at byte {}", wrong.byte);
            else if (!mayEndSo)
                damage_ = "its JSON is cut short";
        } catch (const Json::out_of_range&) {
            damage_ = "its JSON has a number that is too large";
        }
    }

    const ReaderInput& input_;
    TraceBuilder& builder_;
    Bytes text_;
    bool isList_;
    std::size_t steps_ = 0;
    std::string key_;  // Of the outermost object.
    std::string systemText_;
    TraceEvents events_;
    std::optional<std::string> damage_;
};

}  // namespace
}  // namespace tracelane::chrome

namespace tracelane {

const Reader chromeReader{chrome::looksLikeChromeTrace, [](const ReaderInput& input, TraceBuilder& builder) {
                              return chrome::ChromeReader(input, builder).read();
                          }};

}  // namespace tracelane

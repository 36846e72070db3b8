#include "app/cli/destination.h"
#include "app/cli/options.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/query/pattern.h"
#include "core/tracepoint/tracefs.h"

#include <fmt/format.h>

namespace tracelane::cli {
namespace {

std::filesystem::path tracefsOfThisMachine()
{
    for (const char* root : {"/sys/kernel/tracing", "/sys/kernel/debug/tracing"}) {
        std::error_code error;
        if (std::filesystem::exists(std::filesystem::path(root) / "events", error) ||
            error == std::errc::permission_denied)
            return root;
    }
    throw Error(
        "/sys/kernel/tracing", "this machine has no tracefs mounted there",
        "Give a recording or a copy of a tracefs folder, or run `sudo mount -t tracefs nodev /sys/kernel/tracing`");
}

// Any folder but the one that `perf record --threads` makes.
bool isMeantAsTracefs(const std::filesystem::path& source)
{
    std::error_code unreadable;
    return std::filesystem::is_directory(source, unreadable) &&
           !std::filesystem::is_regular_file(source / "data", unreadable);
}

std::string fieldLine(const Field& field)
{
    const char* kind = field.kind == Field::Kind::Integer ? "integer"
                       : field.kind == Field::Kind::Text  ? "text"
                                                          : "array";
    const std::string type = field.cType.empty() ? kind : printable(field.cType);

    // Where the reader made the layout up, its offsets say nothing about the kernel's.
    if (field.cType.empty())
        return fmt::format("        {:<28} {}\n", type, printable(field.name));
    return fmt::format("        {:<28} {:<28} offset {:<4} size {}\n", type, printable(field.name), field.offset,
                       field.size);
}

class ListCommand final : public Command {
public:
    [[nodiscard]] Help help() const override
    {
        return {"list",
                "List the tracepoints of a recording, a tracefs folder or this machine",
                {"list perf.data --details --match 'ufs:*'", "list perf.data"}};
    }

    [[nodiscard]] Parameters parameters() override
    {
        Parameters all{
            pathParameter("SOURCE", "", "A recording or a tracefs folder (default: this machine's)", source_),
            flagParameter("--details", "Add each tracepoint's id and fields", details_),
            {.names = "--match",
             .valueName = "GLOB",
             .help = "List only the names that match, such as 'ufs*'",
             .take = [this](const std::string& text) { match_ = Pattern::glob(text); }},
            outputParameter(target_)};
        inputs_.addReading(all);
        return all;
    }

    [[nodiscard]] ExitStatus run(Console& console) override
    {
        const bool isThisMachine = source_.empty();
        if (isThisMachine)
            source_ = tracefsOfThisMachine();
        Destination output(target_, inputs_.with({source_}), console);
        const std::string text =
            isThisMachine || isMeantAsTracefs(source_) ? listFolder(console) : listRecording(console);
        if (text.empty() && match_)
            console.warn("No name matches. A glob must match a whole name, as 'ufs*' or '*sync*' do.");
        output.write(text);
        output.commit();
        return ExitStatus::Done;
    }

private:
    [[nodiscard]] std::string listFolder(Console& console) const
    {
        const TracefsFormats found = readTracefs(source_);
        for (const std::string& entry : found.unreadable)
            console.warn(printable(entry) + '.');
        if (found.formats.empty()) {
            throw Error(pathText(source_), "the folder has no tracepoint formats that can be read",
                        "Give a tracefs root, its events folder or a recording; the kernel's own needs sudo");
        }
        std::string text;
        for (const EventFormat& format : found.formats)
            text += entryText(format.fullName(), format);
        return text;
    }

    [[nodiscard]] std::string listRecording(Console& console)
    {
        const DocumentPtr document = inputs_.open(source_, console.job());
        const Trace& trace = document->trace();
        console.warn(trace.info().fileName, trace.problems());
        std::string text;
        for (const EventType& type : trace.types())
            text += entryText(type.name, type.format);
        return text;
    }

    [[nodiscard]] std::string entryText(const std::string& name, const EventFormat& format) const
    {
        if (match_ && !match_->matches(name) && !match_->matches(name.substr(name.find(':') + 1)))
            return "";
        const bool isTracepoint = !format.fields.empty() || !format.system.empty() || format.id != 0;
        std::string text = fmt::format("  {:<50} [{}]\n", printable(name), isTracepoint ? "Tracepoint event" : "Event");
        if (details_ && (format.id != 0 || !format.source.empty()))
            text += fmt::format("        tracepoint/config={:#x}/\n", format.id);
        if (details_) {
            for (const Field& field : format.fields)
                text += fieldLine(field);
        }
        return text;
    }

    std::filesystem::path source_;
    std::filesystem::path target_;
    Inputs inputs_;
    bool details_ = false;
    std::optional<Pattern> match_;
};

}  // namespace

CommandPtr makeListCommand()
{
    return std::make_unique<ListCommand>();
}

}  // namespace tracelane::cli

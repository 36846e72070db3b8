#include "core/readers/perf/event_types.h"

#include "core/base/text.h"
#include "core/readers/perf/facts.h"
#include "core/readers/perf/recording_scope.h"
#include "core/tracepoint/tracing_data.h"

#include <fmt/format.h>

namespace tracelane::perf {
namespace {

using FormatsById = std::map<std::uint64_t, const EventFormat*>;

FormatsById indexById(const std::vector<EventFormat>& formats)
{
    FormatsById byId;
    for (const EventFormat& format : formats)
        byId[format.id] = &format;
    return byId;
}

TracingData readOwnFormats(const Container& container, TraceBuilder& builder)
{
    const Bytes bytes = container.feature(feature_id::tracingData);
    try {
        return bytes.empty() ? TracingData{} : parseTracingData(bytes);
    } catch (const Malformed& malformed) {
        builder.addProblem({"damaged_formats", Severity::Warning, 1,
                            fmt::format("The tracepoint formats are damaged ({}). Copy the file again.",
                                        printable(malformed.what()))});
        return {};
    }
}

// Ids mean something only within one kernel, so a format from elsewhere is at least held against the payloads' size.
bool fitsPayloads(const EventFormat& format, std::uint32_t smallestPayload)
{
    constexpr std::uint64_t mostPadding = 16;
    std::uint64_t end = 0;
    bool variesInSize = false;
    for (const Field& field : format.fields) {
        end = std::max(end, std::uint64_t{field.offset} + field.size);
        variesInSize = variesInSize || field.location != Field::Location::Inline;
    }
    return smallestPayload >= end && (variesInSize || smallestPayload < end + mostPadding);
}

struct TypeTally {
    std::uint64_t withoutPayload = 0;
    std::uint64_t withoutFormat = 0;
    std::uint64_t borrowed = 0;
    std::uint64_t misfits = 0;
};

void reportTypes(const TypeTally& tally, bool simpleperf, TraceBuilder& builder)
{
    const auto add = [&](std::string_view kind, Severity severity, std::uint64_t count, std::string_view message) {
        if (count != 0) {
            builder.addProblem(
                {std::string(kind), severity, count, fmt::format(fmt::runtime(message), counted(count, "tracepoint"))});
        }
    };
    add("no_fields", Severity::Warning, tally.withoutPayload,
        simpleperf
            ? "The events of {} have no fields, because simpleperf saves them only for root. Run `adb root` (or "
              "`su`) and record again."
            : "The events of {} were recorded without their fields. Record again as root, with `perf record -R`.");
    add(problem_kind::noFormats, Severity::Warning, tally.withoutFormat,
        "The file lacks the formats of {}, so their fields cannot be decoded. Supply another recording of the same "
        "boot, or a copy of /sys/kernel/tracing, with --formats.");
    add("borrowed_formats", Severity::Note, tally.borrowed,
        "The formats of {} come from another source. They are right only if it is of the same kernel and boot.");
    add("wrong_formats", Severity::Warning, tally.misfits,
        "The supplied formats of {} do not fit the recorded events and were not used. Supply formats of the same "
        "kernel and boot.");
}

}  // namespace

void defineEventTypes(const Container& container, const ScanResult& scan, std::span<const TypeId> types,
                      const ReadOptions& options, TraceBuilder& builder)
{
    TracingData own = readOwnFormats(container, builder);
    builder.symbols = std::move(own.symbols);
    const FormatsById ownFormats = indexById(own.formats);
    const FormatsById suppliedFormats = indexById(options.formats);
    const std::vector<std::string> storedNames = storedEventNames(container);
    const RecordingScope scope(recorderArguments(container));

    TypeTally tally;
    for (std::size_t index = 0; index < types.size(); ++index) {
        const Attr& attr = container.attrs.all()[index];
        const std::uint32_t smallestPayload = scan.smallestPayload[index];
        const bool fired = smallestPayload != ScanResult::noSamples;
        if (attr.isDummy() && !fired)
            continue;

        const EventFormat* format = nullptr;
        if (attr.isTracepoint() && ownFormats.contains(attr.config)) {
            format = ownFormats.at(attr.config);
        } else if (attr.isTracepoint() && suppliedFormats.contains(attr.config)) {
            const EventFormat* supplied = suppliedFormats.at(attr.config);
            const bool fits = !fired || !attr.hasRaw || fitsPayloads(*supplied, smallestPayload);
            format = fits ? supplied : nullptr;
            ++(fits ? tally.borrowed : tally.misfits);
        }

        EventType type{.name = format ? format->fullName() : storedNames[index]};
        if (type.name.empty())
            type.name = fmt::format("{}:{}", attr.isTracepoint() ? "tracepoint" : fmt::format("type{}", attr.type),
                                    attr.config);
        if (format && attr.hasRaw) {
            type.format = *format;
        } else if (attr.isTracepoint()) {
            const std::size_t colon = type.name.find(':');
            type.format.system = type.name.substr(0, colon == std::string::npos ? 0 : colon);
            type.format.name = type.name.substr(colon + 1);
            type.format.id = attr.config;
            (attr.hasRaw ? tally.withoutFormat : tally.withoutPayload) += fired;
        }
        type.switchedOn = attr.isTracepoint() && attr.samplesEverything && scope.isComplete(type.name);
        builder.defineType(types[index], std::move(type));
    }
    reportTypes(tally, isSimpleperf(container), builder);
}

}  // namespace tracelane::perf

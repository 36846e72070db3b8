#include "core/readers/perf/facts.h"

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/readers/common/line_parsing.h"

#include <charconv>
#include <fmt/chrono.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace tracelane::perf {
namespace {

// Reads features that are only informative: one that is damaged is counted, and the rest still shown.
class FeatureReader {
public:
    explicit FeatureReader(const Container& container) : container_(container) {}

    template <typename Read>
    void with(std::uint64_t id, Read read)
    {
        ByteReader reader(container_.feature(id), container_.order);
        try {
            if (!reader.atEnd())
                read(reader);
        } catch (const Malformed&) {
            ++damaged;
        }
    }

    std::string text(std::uint64_t id)
    {
        std::string value;
        with(id, [&](ByteReader& reader) { value = upToNul(reader.sized32()); });
        return value;
    }

    std::vector<std::string> arguments()
    {
        std::vector<std::string> words;
        with(feature_id::commandLine, [&](ByteReader& reader) {
            for (std::uint32_t left = reader.u32(); left > 0; --left)
                words.emplace_back(upToNul(reader.sized32()));
        });
        return words;
    }

    std::string commandLine() { return fmt::format("{}", fmt::join(arguments(), " ")); }

    std::uint64_t damaged = 0;

private:
    const Container& container_;
};

std::string clockName(const Container& container)
{
    if (const Bytes stored = metaValue(container, "clockid"); !stored.empty())
        return std::string(stored);
    const std::optional<std::int32_t> id = container.attrs.all().front().clockId;
    static const std::map<std::int32_t, const char*> names{
        {0, "realtime"}, {1, "monotonic"}, {4, "monotonic_raw"}, {7, "boottime"}, {11, "tai"}};
    if (!id)
        return "perf";
    return names.contains(*id) ? names.at(*id) : fmt::format("clock {}", *id);
}

std::string utcText(Bytes unixSeconds)
{
    std::uint32_t seconds = 0;
    std::from_chars(unixSeconds.data(), unixSeconds.data() + unixSeconds.size(), seconds);
    return seconds == 0 ? "" : fmt::format("{:%F %T} UTC", fmt::gmtime(static_cast<std::time_t>(seconds)));
}

void namesFromEventDescriptions(const Container& container, std::vector<std::string>& names)
{
    FeatureReader(container).with(feature_id::eventNames, [&](ByteReader& reader) {
        const std::uint32_t count = reader.u32();
        const std::uint32_t attrSize = reader.u32();
        for (std::size_t attr = 0; attr < std::min<std::size_t>(count, names.size()); ++attr) {
            reader.skip(attrSize);
            const std::uint64_t ids = reader.u32();
            names[attr] = upToNul(reader.sized32());
            reader.skip(8 * ids);
        }
    });
}

// Lines of "name,type,config", where the name may hold commas.
void namesFromMetaInfo(const Container& container, std::vector<std::string>& names)
{
    std::map<Bytes, Bytes> nameByEncoding;
    for (Bytes lines = metaValue(container, "event_type_info"); !lines.empty();) {
        const Bytes line = scan::takeUntil(lines, '\n');
        if (const std::size_t comma = line.substr(0, line.rfind(',')).rfind(','); comma != Bytes::npos)
            nameByEncoding[line.substr(comma + 1)] = line.substr(0, comma);
    }
    for (std::size_t index = 0; index < names.size(); ++index) {
        const Attr& attr = container.attrs.all()[index];
        const auto found = nameByEncoding.find(fmt::format("{},{}", attr.type, attr.config));
        if (found != nameByEncoding.end())
            names[index] = found->second;
    }
}

}  // namespace

Bytes metaValue(const Container& container, std::string_view key)
{
    for (Bytes rest = container.feature(feature_id::metaInfo); !rest.empty();) {
        const Bytes name = scan::takeUntil(rest, '\0');
        const Bytes value = scan::takeUntil(rest, '\0');
        if (name == key)
            return value;
    }
    return {};
}

bool isSimpleperf(const Container& container)
{
    const std::string commandLine = FeatureReader(container).commandLine();
    return container.hasSimpleperfRecords ||
           container.features.lower_bound(feature_id::files) != container.features.end() ||
           commandLine.substr(0, commandLine.find(' ')).find("simpleperf") != std::string::npos;
}

void describeRecording(const Container& container, TraceBuilder& builder)
{
    FeatureReader features(container);
    const auto meta = [&](std::string_view key) { return std::string(metaValue(container, key)); };
    const auto either = [](std::string first, std::string second) { return std::move(first.empty() ? second : first); };

    TraceInfo& info = builder.info;
    info.format = "perf.data";
    const std::string version = either(meta("simpleperf_version"), features.text(feature_id::version));
    info.recorder = (isSimpleperf(container) ? "simpleperf" : "perf") + (version.empty() ? "" : " " + version);
    info.kernel = either(features.text(feature_id::osRelease), meta("kernel_version"));
    info.device = either(meta("product_props"), features.text(feature_id::hostName));
    info.commandLine = features.commandLine();
    info.clock = clockName(container);
    features.with(feature_id::cpuCount, [&](ByteReader& reader) {
        if (const std::uint32_t available = reader.u32(); available > 0 && available <= limits::cpus)
            info.cpuCount = available;
    });
    if (info.clock == "realtime")
        info.wallClockOffset = 0;
    features.with(feature_id::clockData, [&](ByteReader& reader) {
        const std::uint64_t wallClock = reader.at(8).u64();
        const std::uint64_t sampleClock = reader.at(16).u64();
        if (std::max(wallClock, sampleClock) <= latestTime)
            info.wallClockOffset = static_cast<TimeNs>(wallClock) - static_cast<TimeNs>(sampleClock);
    });

    info.details = {{"Architecture", features.text(feature_id::architecture)},
                    {"Processor", features.text(feature_id::cpuDescription)},
                    {"Android", meta("android_version")},
                    {"Build", meta("android_build_fingerprint")},
                    {"App", meta("app_package_name")},
                    {"Saved", utcText(meta("timestamp"))}};
    std::erase_if(info.details, [](const auto& detail) { return detail.second.empty(); });

    if (features.damaged != 0) {
        builder.addProblem({"damaged_header", Severity::Warning, features.damaged,
                            fmt::format("Skipped {} of the file's description of itself. Copy the file again.",
                                        counted(features.damaged, "damaged part"))});
    }
}

std::vector<std::string> recorderArguments(const Container& container)
{
    return FeatureReader(container).arguments();
}

std::vector<std::string> storedEventNames(const Container& container)
{
    std::vector<std::string> names(container.attrs.all().size());
    namesFromEventDescriptions(container, names);
    namesFromMetaInfo(container, names);
    return names;
}

}  // namespace tracelane::perf

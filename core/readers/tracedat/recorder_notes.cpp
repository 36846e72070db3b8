#include "core/readers/tracedat/recorder_notes.h"

#include "core/base/text_scan.h"
#include "core/trace/trace_builder.h"

#include <fmt/format.h>

// The signature, then a note after another: its kind and its values as text, each ended by a NUL, and all of that after
// its size in decimal. A reader skips kinds and last values that it does not know.
namespace tracelane::tracedat {
namespace {

constexpr Bytes notesSignature = "tracelane notes 1\n";

template <typename... Values>
void appendNote(std::string& out, Bytes kind, const Values&... values)
{
    std::string note = std::string(kind) + '\0';
    ((note += upToNul(fmt::to_string(values)), note += '\0'), ...);
    out += fmt::format("{} {}", note.size(), note);
}

template <typename Number>
std::string textOrEmpty(std::optional<Number> number)
{
    return number ? std::to_string(*number) : "";
}

template <typename Number>
std::optional<Number> optionalNumber(ByteReader& note)
{
    Bytes text = note.nulTerminated();
    return scan::takeNumber<Number>(text);
}

template <typename Number>
Number requiredNumber(ByteReader& note)
{
    const auto number = optionalNumber<Number>(note);
    if (!number)
        throw Malformed("a note lacks a number");
    return *number;
}

void takeNote(RecorderNotes& notes, ByteReader note)
{
    const auto text = [&] { return std::string(note.nulTerminated()); };
    const Bytes kind = note.nulTerminated();
    if (kind == "recording") {
        notes.model = text();
        notes.build = text();
        notes.preset = text();
        notes.command = text();
        notes.isCutOff = text() == "true";
    } else if (kind == "on") {
        notes.switchedOn.push_back(text());
    } else if (kind == "thread") {
        const auto tid = requiredNumber<std::int32_t>(note);
        notes.threads[tid] = {optionalNumber<std::int32_t>(note), text()};
    } else if (kind == "process") {
        const auto pid = requiredNumber<std::int32_t>(note);
        notes.processNames[pid] = text();
    } else if (kind == "device") {
        notes.layout.devices.push_back({requiredNumber<std::uint32_t>(note), text(), text(), text(),
                                        optionalNumber<std::uint32_t>(note), optionalNumber<std::uint64_t>(note),
                                        text(), text()});
    } else if (kind == "path") {
        const std::pair file{requiredNumber<std::uint32_t>(note), requiredNumber<std::uint64_t>(note)};
        notes.layout.paths[file] = text();
    }
}

}  // namespace

std::string encodeNotes(const RecorderNotes& notes)
{
    std::string out(notesSignature);
    appendNote(out, "recording", notes.model, notes.build, notes.preset, notes.command, notes.isCutOff);
    for (const std::string& event : notes.switchedOn)
        appendNote(out, "on", event);
    for (const auto& [tid, thread] : notes.threads)
        appendNote(out, "thread", tid, textOrEmpty(thread.pid), thread.firstName);
    for (const auto& [pid, name] : notes.processNames)
        appendNote(out, "process", pid, name);
    for (const StoredDevice& device : notes.layout.devices) {
        appendNote(out, "device", device.dev, device.name, device.kind, device.target, textOrEmpty(device.parentDev),
                   textOrEmpty(device.offsetBytes), device.fs, device.mount);
    }
    for (const auto& [file, path] : notes.layout.paths)
        appendNote(out, "path", file.first, file.second, path);
    return out;
}

std::optional<RecorderNotes> decodeNotes(Bytes bytes)
{
    if (!scan::takePrefix(bytes, notesSignature))
        return std::nullopt;
    RecorderNotes notes;
    while (!bytes.empty()) {
        const auto size = scan::takeNumber<std::size_t>(bytes);
        if (!size || !scan::takePrefix(bytes, " ") || *size > bytes.size())
            throw Malformed("a note has a wrong size");
        takeNote(notes, ByteReader(bytes.substr(0, *size)));
        bytes.remove_prefix(*size);
    }
    return notes;
}

void applyNotes(RecorderNotes notes, TimeNs lastEventTime, TraceBuilder& builder)
{
    for (const auto& [tid, thread] : notes.threads) {
        if (thread.pid)
            builder.threads().setProcess(tid, *thread.pid);
        if (!thread.firstName.empty())
            builder.threads().rename(tid, {}, thread.firstName);
    }
    for (const auto& [pid, name] : notes.processNames)
        builder.threads().setProcessName(pid, name);

    TraceInfo& info = builder.info;
    if (!notes.model.empty())
        info.device = notes.model;
    if (!notes.build.empty())
        info.details.emplace_back("Build", notes.build);
    info.details.emplace_back("Preset", notes.preset);
    info.commandLine = notes.command;
    info.layout = std::move(notes.layout);
    builder.lossRemedy = "Record fewer kinds of events, or over a faster connection";
    if (!notes.isCutOff)
        return;
    builder.addProblem({"cut_off", Severity::Warning, 1,
                        "The recording was cut off, or is still being made. Its last events had not arrived from every "
                        "CPU, and files have only the names that events give."});
    builder.lossRemedy = "Let the recording end by itself, or with Ctrl+C";
    for (std::uint32_t cpu = 0; cpu < info.cpuCount.value_or(0); ++cpu)
        builder.addLoss(toCpuId(cpu), lastEventTime, std::nullopt);
}

}  // namespace tracelane::tracedat

#include "tests/support/perf_file.h"

#include "tests/support/files.h"
#include "tests/support/number_bytes.h"

#include <algorithm>
#include <fmt/format.h>
#include <set>
#include <utility>

namespace tracelane::test {
namespace {

constexpr std::uint64_t firstFormatId = 100;
constexpr std::uint64_t firstSampleId = 1000;

std::string padded(std::string bytes, std::size_t multiple)
{
    bytes.resize((bytes.size() + multiple - 1) / multiple * multiple);
    return bytes;
}

std::string withNul(const std::string& text)
{
    return text + '\0';
}

std::uint32_t sizeOfCType(const std::string& type)
{
    const auto has = [&](const char* word) { return type.find(word) != std::string::npos; };
    const std::set<std::string> wide{"sector_t", "ino_t", "loff_t", "size_t", "blkcnt_t"};
    if (has("*") || has("64") || has("long") || wide.contains(type))
        return 8;
    if (has("16") || has("short") || type == "umode_t")
        return 2;
    return has("char") || has("8") || type == "bool" ? 1 : 4;
}

bool isSignedCType(const std::string& type)
{
    const std::set<std::string> names{"int", "short", "long", "long long", "s8",
                                      "s16", "s32",   "s64",  "pid_t",     "loff_t"};
    return names.contains(type);
}

}  // namespace

std::string PerfFile::number(std::uint64_t value, int size) const
{
    return numberBytes(value, size, options_.order);
}

void PerfFile::define(const std::string& fullName, const std::vector<std::string>& declarations,
                      const std::string& printFormat)
{
    Event event{fullName, {}, printFormat};
    for (const std::string& declaration : declarations) {
        const std::size_t nameStart = declaration.find_last_of(" *") + 1;
        const std::size_t bracket = declaration.find('[', nameStart);
        const std::string type = declaration.substr(0, declaration.find_last_not_of(' ', nameStart - 1) + 1);
        const std::uint32_t element = type.find("_loc ") != std::string::npos ? 4 : sizeOfCType(type);
        const auto count = bracket == std::string::npos ? 1 : std::stoul(declaration.substr(bracket + 1));
        const std::uint32_t offset = (event.size + element - 1) / element * element;
        event.size = offset + element * static_cast<std::uint32_t>(count);
        event.layout.push_back({declaration, declaration.substr(nameStart, bracket - nameStart), offset,
                                event.size - offset, isSignedCType(type)});
    }
    events_.push_back(std::move(event));
}

void PerfFile::sample(const std::string& fullName, const Origin& origin, const FieldValues& values)
{
    const auto event = std::ranges::find(events_, fullName, &Event::fullName);
    if (event == events_.end())
        throw std::invalid_argument("undefined event " + fullName);
    const auto index = static_cast<std::uint64_t>(event - events_.begin());
    const std::string tid = number(static_cast<std::uint32_t>(origin.tid), 4);

    std::string raw = number(firstFormatId + index, 2) + number(0, 2) + tid;
    raw.resize(event->size);
    std::size_t used = 0;
    for (const Slot& slot : event->layout) {
        const auto given = values.find(slot.name);
        used += given != values.end();
        const auto* integer = given == values.end() ? nullptr : std::get_if<std::int64_t>(&given->second);
        std::string bytes = given == values.end() || integer ? "" : std::get<std::string>(given->second);
        if (slot.declaration.find("_loc ") != std::string::npos) {
            const std::size_t base = slot.declaration.starts_with("__rel_loc") ? slot.offset + 4 : 0;
            const std::string content =
                slot.declaration.find("_loc char") != std::string::npos ? withNul(bytes) : bytes;
            bytes = number(content.size() << 16 | (raw.size() - base), 4);
            raw += content;
        } else if (integer) {
            bytes = number(static_cast<std::uint64_t>(*integer), static_cast<int>(slot.size));
        }
        bytes.resize(slot.size);
        raw.replace(slot.offset, slot.size, bytes);
    }
    if (used < values.size())
        throw std::invalid_argument("a value for a field that " + fullName + " lacks");

    const std::string id = number(firstSampleId + index, 8);
    std::string body = (options_.simpleperf ? "" : id) + number(0, 8) +
                       number(static_cast<std::uint32_t>(origin.pid.value_or(origin.tid)), 4) + tid +
                       number(origin.time, 8) + (options_.simpleperf ? id : "") + number(origin.cpu, 4) + number(0, 4) +
                       number(1, 8);
    if (options_.callChains) {
        body += number(origin.callChain.size(), 8);
        for (const std::uint64_t address : origin.callChain)
            body += number(address, 8);
    }
    raw.resize((raw.size() + 4 + 7) / 8 * 8 - 4);
    record(9, body + number(raw.size(), 4) + raw);
}

std::string PerfFile::trailer(std::uint64_t time, std::uint32_t cpu) const
{
    const std::string id = number(firstSampleId, 8);
    const std::string place = number(cpu, 4) + number(0, 4);
    return number(0, 8) + number(time, 8) + (options_.simpleperf ? id + place : place + id);
}

void PerfFile::comm(std::uint64_t time, std::int32_t pid, std::int32_t tid, const std::string& name)
{
    record(3, number(static_cast<std::uint32_t>(pid), 4) + number(static_cast<std::uint32_t>(tid), 4) +
                  padded(withNul(name), 8) + trailer(time, 0));
}

void PerfFile::fork(std::uint64_t time, std::int32_t pid, std::int32_t tid, std::int32_t parentTid)
{
    const std::string parent = number(static_cast<std::uint32_t>(parentTid), 4);
    record(7, number(static_cast<std::uint32_t>(pid), 4) + parent + number(static_cast<std::uint32_t>(tid), 4) +
                  parent + number(time, 8) + trailer(time, 0));
}

void PerfFile::lost(std::uint64_t time, std::uint32_t cpu, std::uint64_t count)
{
    record(2, number(firstSampleId, 8) + number(count, 8) + trailer(time, cpu));
}

std::string PerfFile::framed(std::uint32_t type, const std::string& body) const
{
    const std::size_t size = body.size() + 8;
    return number(type, 4) + number(size >> 16, 2) + number(size, 2) + body;
}

void PerfFile::record(std::uint32_t type, const std::string& body)
{
    records_ += framed(type, body);
}

void PerfFile::compress(std::uint32_t type, std::size_t piece)
{
    const std::string packed = zstdPacked(std::exchange(records_, {}));
    for (std::size_t at = 0; at < packed.size(); at += piece) {
        const std::string part = packed.substr(at, piece);
        record(type, type == 81 ? part : padded(number(part.size(), 8) + part, 8));
        // perf ends a round with a plain record, wherever the compressed ones have got to.
        if (constexpr std::uint32_t finishedRound = 68; at / piece % 3 == 2)
            record(finishedRound, "");
    }
}

std::uint64_t PerfFile::sampleType() const
{
    return (options_.simpleperf ? 0x5c7 : 0x10587) | (options_.callChains ? 0x20 : 0);
}

std::string PerfFile::attr(std::size_t index) const
{
    const std::uint64_t sampleIdAll = std::uint64_t{1} << (options_.order == ByteOrder::Big ? 63 - 18 : 18);
    std::string bytes = number(2, 4) + number(options_.attrSize, 4) + number(firstFormatId + index, 8) + number(1, 8) +
                        number(sampleType(), 8) + number(0, 8) + number(sampleIdAll, 8);
    bytes.resize(options_.attrSize);
    return bytes;
}

std::string PerfFile::tracingData() const
{
    const auto sized = [this](const std::string& text) { return number(text.size(), 8) + text; };
    std::string data = "\x17\x08\x44tracing" + withNul("0.5") + number(options_.order == ByteOrder::Big, 1) +
                       number(8, 1) + number(4096, 4);
    data += withNul("header_page") + sized("\tfield: u64 timestamp;\toffset:0;\tsize:8;\tsigned:0;\n"
                                           "\tfield: local_t commit;\toffset:8;\tsize:8;\tsigned:1;\n"
                                           "\tfield: char data;\toffset:16;\tsize:4080;\tsigned:0;\n");
    data += withNul("header_event") + sized("") + number(0, 4) + number(events_.size(), 4);
    for (std::size_t index = 0; index < events_.size(); ++index) {
        const Event& event = events_[index];
        const std::size_t colon = event.fullName.find(':');
        std::string text = fmt::format("name: {}\nID: {}\nformat:\n"
                                       "\tfield:unsigned short common_type;\toffset:0;\tsize:2;\tsigned:0;\n"
                                       "\tfield:unsigned char common_flags;\toffset:2;\tsize:1;\tsigned:0;\n"
                                       "\tfield:unsigned char common_preempt_count;\toffset:3;\tsize:1;\tsigned:0;\n"
                                       "\tfield:int common_pid;\toffset:4;\tsize:4;\tsigned:1;\n\n",
                                       event.fullName.substr(colon + 1), firstFormatId + index);
        for (const Slot& slot : event.layout) {
            text += fmt::format("\tfield:{};\toffset:{};\tsize:{};\tsigned:{:d};\n", slot.declaration, slot.offset,
                                slot.size, slot.isSigned);
        }
        data += withNul(event.fullName.substr(0, colon)) + number(1, 4) +
                sized(text + "\nprint fmt: " + event.printFormat + "\n");
    }
    return data + number(0, 4) + number(0, 4);
}

std::string PerfFile::featureString(const std::string& text) const
{
    const std::string bytes = padded(withNul(text), 64);
    return number(bytes.size(), 4) + bytes;
}

std::string PerfFile::bytes() const
{
    const std::string magic = options_.order == ByteOrder::Big ? "2ELIFREP" : "PERFILE2";
    if (options_.pipe) {
        std::string file = magic + number(16, 8);
        for (std::size_t index = 0; index < events_.size(); ++index)
            file += framed(64, attr(index) + number(firstSampleId + index, 8));
        const std::string formats = padded(tracingData(), 8);
        return file + framed(80, number(4, 8) + featureString(options_.kernel)) +
               framed(66, number(formats.size(), 4) + number(0, 4)) + formats + records_;
    }

    std::map<int, std::string> features{{3, featureString("host")}, {4, featureString(options_.kernel)}};
    std::string data;
    if (options_.simpleperf) {
        const std::string whole = framed(32777, number(tracingData().size(), 4) + padded(tracingData(), 64));
        constexpr std::size_t piece = 500;
        for (std::size_t at = 0; at < whole.size(); at += piece)
            data += framed(32772, whole.substr(at, piece));
        data += framed(32773, "");
    } else {
        features[1] = tracingData();
    }
    data += records_;

    std::string ids;
    std::string attrs;
    for (std::size_t index = 0; index < events_.size(); ++index) {
        attrs += attr(index) + number(104 + ids.size(), 8) + number(8, 8);
        ids += number(firstSampleId + index, 8);
    }
    const std::size_t dataStart = 104 + ids.size() + attrs.size();
    std::uint64_t bitmap = 0;
    std::string sections;
    std::string contents;
    for (const auto& [bit, content] : features) {
        bitmap |= std::uint64_t{1} << bit;
        sections +=
            number(dataStart + data.size() + 16 * features.size() + contents.size(), 8) + number(content.size(), 8);
        contents += content;
    }
    std::string header = magic + number(104, 8) + number(options_.attrSize + 16, 8) + number(104 + ids.size(), 8) +
                         number(attrs.size(), 8) + number(dataStart, 8) + number(data.size(), 8) + number(0, 8) +
                         number(0, 8) + number(bitmap, 8);
    header.resize(104);
    return header + ids + attrs + data + sections + contents;
}

}  // namespace tracelane::test

#include "tests/support/tracedat_file.h"

#include "tests/support/files.h"
#include "tests/support/number_bytes.h"

#include <algorithm>
#include <fmt/format.h>
#include <map>

namespace tracelane::test {
namespace {

constexpr std::size_t datPageSize = 4096;
constexpr std::uint32_t datCpus = 2;

constexpr const char* tickFormat = R"(name: tick
ID: 100
format:
	field:unsigned short common_type;	offset:0;	size:2;	signed:0;
	field:unsigned char common_flags;	offset:2;	size:1;	signed:0;
	field:unsigned char common_preempt_count;	offset:3;	size:1;	signed:0;
	field:int common_pid;	offset:4;	size:4;	signed:1;

	field:u32 value;	offset:8;	size:4;	signed:0;
	field:__data_loc char[] note;	offset:12;	size:4;	signed:0;

print fmt: "value=%u note=%s", REC->value, __get_str(note)
)";

void padToPage(std::string& bytes)
{
    bytes.resize((bytes.size() + datPageSize - 1) / datPageSize * datPageSize);
}

}  // namespace

std::string TraceDatFile::number(std::uint64_t value, int size) const
{
    return numberBytes(value, size, options_.order);
}

void TraceDatFile::page(std::uint32_t cpu, std::uint64_t time, const std::string& instance)
{
    pages_.push_back({instance, cpu, time});
}

// The kernel's flag is a negative int, so a 64-bit word has its upper half set too.
void TraceDatFile::missedBefore(std::optional<std::uint64_t> count)
{
    pages_.back().flags = ~std::uint64_t{0} << (count ? 30 : 31);
    pages_.back().missedCount = count ? number(*count, options_.longSize) : "";
}

std::string TraceDatFile::recordHead(std::uint32_t kind, std::uint64_t delta) const
{
    delta &= (1U << 27) - 1;
    return number(options_.order == ByteOrder::Little ? delta << 5 | kind : kind << 27 | delta, 4);
}

void TraceDatFile::tick(std::uint32_t delta, std::uint32_t value, const std::string& note, std::int32_t tid,
                        std::uint16_t typeId)
{
    std::string payload = number(typeId, 2) + number(0, 2) + number(static_cast<std::uint32_t>(tid), 4) +
                          number(value, 4) + number((note.size() + 1) << 16 | 16, 4) + note;
    const auto words = static_cast<std::uint32_t>(payload.size() / 4 + 1);
    payload.resize(words * 4);
    raw((words <= 28 ? recordHead(words, delta) : recordHead(0, delta) + number(payload.size() + 4, 4)) + payload);
}

void TraceDatFile::timeExtend(std::uint64_t delta)
{
    raw(recordHead(30, delta) + number(delta >> 27, 4));
}

void TraceDatFile::absoluteTime(std::uint64_t time)
{
    raw(recordHead(31, time) + number(time >> 27, 4));
}

void TraceDatFile::discarded(std::uint32_t delta)
{
    raw(recordHead(29, delta) + number(12, 4) + "deadbeef");
}

std::string TraceDatFile::optionBytes(std::uint16_t id, const std::string& data) const
{
    return number(id, 2) + number(data.size(), 4) + data;
}

void TraceDatFile::option(std::uint16_t id, const std::string& data)
{
    extraOptions_ += optionBytes(id, data);
}

std::string TraceDatFile::packed(const std::string& plain) const
{
    const std::string bytes = options_.compression == "zstd" ? zstdPacked(plain) : zlibPacked(plain);
    return number(bytes.size(), 4) + number(plain.size(), 4) + bytes;
}

std::string TraceDatFile::cpuData(const std::string& instance, std::uint32_t cpu) const
{
    const bool isCompressed = options_.compression != "none";
    std::string data;
    std::uint32_t count = 0;
    for (const Page& one : pages_) {
        if (one.instance != instance || one.cpu != cpu)
            continue;
        std::string plain = number(one.time, 8) + number(one.flags | one.records.size(), options_.longSize) +
                            one.records + one.missedCount;
        plain.resize(datPageSize);
        data += isCompressed ? packed(plain) : plain;
        ++count;
    }
    return isCompressed && count != 0 ? number(count, 4) + data : data;
}

std::vector<std::string> TraceDatFile::instances() const
{
    std::vector<std::string> names{""};
    for (const Page& one : pages_) {
        if (std::ranges::count(names, one.instance) == 0)
            names.push_back(one.instance);
    }
    return names;
}

// Headers, ftrace's formats, other formats, kallsyms, printk formats, saved names.
std::vector<std::string> TraceDatFile::blocks() const
{
    const auto sized = [this](const std::string& text) { return number(text.size(), 8) + text; };
    const std::string pageHeader = fmt::format("\tfield: u64 timestamp;\toffset:0;\tsize:8;\tsigned:0;\n"
                                               "\tfield: local_t commit;\toffset:8;\tsize:{};\tsigned:1;\n"
                                               "\tfield: int overwrite;\toffset:8;\tsize:1;\tsigned:1;\n"
                                               "\tfield: char data;\toffset:{};\tsize:{};\tsigned:0;\n",
                                               options_.longSize, 8 + options_.longSize, 4088 - options_.longSize);
    return {std::string("header_page") + '\0' + sized(pageHeader) + "header_event" + '\0' + sized("# events\n"),
            number(0, 4),
            number(1, 4) + "test" + '\0' + number(1, 4) + sized(tickFormat),
            number(0, 4),
            number(0, 4),
            sized("1 init\n42 my app\n")};
}

void TraceDatFile::appendVersion6(std::string& file) const
{
    for (const std::string& block : blocks())
        file += block;
    file += number(datCpus, 4) + "options  " + '\0' + extraOptions_;
    std::map<std::string, std::size_t> pointers;
    for (const std::string& name : instances()) {
        if (!name.empty()) {
            pointers[name] = file.size() + 6;
            file += optionBytes(3, number(0, 8) + name + '\0');
        }
    }
    file += number(0, 2);
    for (const std::string& name : instances()) {
        if (!name.empty())
            file.replace(pointers[name], 8, number(file.size(), 8));
        file += std::string("flyrecord") + '\0';
        const std::size_t table = file.size();
        file.resize(table + 16 * datCpus);
        padToPage(file);
        for (std::uint32_t cpu = 0; cpu < datCpus; ++cpu) {
            const std::string data = cpuData(name, cpu);
            file.replace(table + 16 * cpu, 16, number(file.size(), 8) + number(data.size(), 8));
            file += data;
        }
    }
}

std::string TraceDatFile::section(std::uint16_t id, bool isCompressed, const std::string& body) const
{
    return number(id, 2) + number(isCompressed ? 1 : 0, 2) + number(0, 4) + number(body.size(), 8) + body;
}

void TraceDatFile::appendVersion7(std::string& file) const
{
    const bool isCompressed = options_.compression != "none";
    file += options_.compression + '\0' + "1" + '\0';
    const std::size_t firstPointer = file.size();
    file += number(0, 8);

    std::string options = extraOptions_ + optionBytes(8, number(datCpus, 4));
    for (std::uint16_t id = 16; const std::string& block : blocks()) {
        options += optionBytes(id, number(file.size(), 8));
        file += section(id++, isCompressed, isCompressed ? packed(block) : block);
    }
    file.replace(firstPointer, 8, number(file.size(), 8));
    file += section(0, false, options + optionBytes(0, number(0, 8)));
    const std::size_t secondPointer = file.size() - 8;

    options.clear();
    for (const std::string& name : instances()) {
        const std::size_t start = file.size();
        file += section(3, isCompressed, "");
        std::string table;
        for (std::uint32_t cpu = 0; cpu < datCpus; ++cpu) {
            const std::string data = cpuData(name, cpu);
            padToPage(file);
            table += data.empty() ? "" : number(cpu, 4) + number(file.size(), 8) + number(data.size(), 8);
            file += data;
        }
        file.replace(start + 8, 8, number(file.size() - start - 16, 8));
        std::string buffer = number(start, 8) + name + '\0' + "local" + '\0';
        buffer += number(datPageSize, 4) + number(table.size() / 20, 4);
        options += optionBytes(3, buffer + table);
    }
    file.replace(secondPointer, 8, number(file.size(), 8));
    file += section(0, false, options + optionBytes(0, number(0, 8)));
}

std::string TraceDatFile::bytes() const
{
    std::string file = fmt::format("\x17\x08\x44tracing{}", options_.version) + '\0' +
                       number(options_.order == ByteOrder::Big ? 1 : 0, 1) +
                       number(static_cast<std::uint64_t>(options_.longSize), 1) + number(datPageSize, 4);
    if (options_.version == 6)
        appendVersion6(file);
    else
        appendVersion7(file);
    return file;
}

std::string TraceDatFile::sample(const Options& options)
{
    TraceDatFile file(options);
    file.page(0, 1'000'000'000);
    file.tick(5, 1, "short");
    file.timeExtend(3'000'000'000);
    file.tick(10, 2, std::string(200, 'x'));
    file.discarded(100);
    file.tick(1, 3, "", 0);
    file.absoluteTime(9'000'000'000);
    file.tick(0, 4, "", 7);
    file.page(0, 10'000'000'000);
    file.missedBefore(77);
    file.tick(0, 5);
    file.page(1, 2'000'000'000);
    file.tick(0, 6, "", 1);
    file.page(1, 11'000'000'000);
    file.missedBefore(std::nullopt);
    file.tick(0, 7);
    file.page(1, 3'000'000'000, "disk");
    file.tick(0, 8);
    return file.bytes();
}

}  // namespace tracelane::test

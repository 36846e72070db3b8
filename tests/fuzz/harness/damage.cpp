#include "tests/fuzz/harness/damage.h"

#include "core/base/error.h"
#include "core/readers/reader.h"

#include <algorithm>
#include <fmt/format.h>

namespace tracelane::test {
namespace {

std::uint64_t edgeValue(std::size_t bytes, Random& random)
{
    const std::uint64_t top = std::uint64_t{1} << (8 * bytes - 1);
    const std::uint64_t near[] = {0, 0, top, top, top / 2, std::uint64_t{1} << random() % (8 * bytes), random() % 256};
    return near[random() % std::size(near)] + random() % 3 - 1;
}

void overwrite(std::string& file, std::size_t at, std::size_t bytes, std::uint64_t value)
{
    if (at < file.size())
        std::memcpy(&file[at], &value, std::min(bytes, file.size() - at));
}

// False if the file is no recording that holds its payloads as they are.
bool editEvents(std::string& file, Random& random)
{
    const StoragePtr storage = storageOf(file);
    TracePtr trace;
    try {
        trace = file.starts_with("PERF") || file.starts_with('\x17') ? readTrace("damage", storage) : nullptr;
    } catch (const Error&) {
        return false;
    }
    if (!trace || trace->size() == 0)
        return false;
    for (auto edits = 1 + random() % 12; edits > 0; --edits) {
        const auto event = static_cast<EventIndex>(random() % trace->size());
        const std::size_t start = reinterpret_cast<std::uintptr_t>(trace->payload(event).data()) -
                                  reinterpret_cast<std::uintptr_t>(storage->bytes().data());
        const std::vector<Field>& fields = trace->type(event).format.fields;
        if (start >= file.size() || fields.empty())
            return false;
        const Field& field = fields[random() % fields.size()];
        if (field.isCommon()) {
            const TimeNs time = trace->time(event);
            const TimeNs another = trace->time(static_cast<EventIndex>(random() % trace->size()));
            overwrite(file, file.rfind(reinterpret_cast<const char*>(&time), start, sizeof time), sizeof time,
                      random() % 2 ? edgeValue(sizeof time, random) : static_cast<std::uint64_t>(another));
        } else if (const auto range = field.range(trace->payload(event)); range && range->size > 0) {
            const bool isInteger = field.kind == Field::Kind::Integer;
            const std::size_t bytes = isInteger ? range->size : 1;
            overwrite(file, start + range->offset + (isInteger ? 0 : random() % range->size), bytes,
                      edgeValue(bytes, random));
        }
    }
    return true;
}

void editWrittenNumber(std::string& file, Random& random)
{
    constexpr std::string_view digits = "0123456789";
    const std::size_t digit = file.find_first_of(digits, random() % file.size());
    if (digit == std::string::npos)
        return;
    const std::size_t start = file.find_last_not_of(digits, digit) + 1;
    const std::uint64_t value = edgeValue(random() % 2 ? 4 : 8, random);
    file.replace(start, file.find_first_not_of(digits, digit) - start,
                 random() % 4 == 0 ? fmt::to_string(static_cast<std::int64_t>(value)) : fmt::to_string(value));
}

}  // namespace

std::string withCorruptBytes(Bytes file, Random& random)
{
    std::string damaged(file);
    for (auto edits = 1 + random() % 4; edits > 0 && !damaged.empty(); --edits) {
        const std::size_t at = random() % damaged.size();
        const std::string stretch = damaged.substr(at, std::size_t{1} << random() % 10);
        std::string noise = stretch;
        std::ranges::generate(noise, [&random] { return static_cast<char>(random()); });
        const std::string replacements[] = {noise,
                                            noise,
                                            std::string(stretch.size(), '\0'),
                                            std::string(stretch.size(), '\xff'),
                                            {},
                                            stretch + stretch};
        damaged.replace(at, stretch.size(), replacements[random() % std::size(replacements)]);
    }
    return damaged;
}

std::string withAbsurdValues(Bytes file, Random& random)
{
    std::string damaged(file);
    if (damaged.empty() || (random() % 4 != 0 && editEvents(damaged, random)))
        return damaged;
    const bool isText = file.find('\0') == Bytes::npos;
    for (auto edits = 1 + random() % 4; edits > 0; --edits) {
        const std::size_t bytes = std::size_t{1} << random() % 4;
        const std::size_t at = random() % damaged.size() / bytes * bytes;
        if (isText)
            editWrittenNumber(damaged, random);
        else
            overwrite(damaged, at, bytes, edgeValue(bytes, random));
    }
    return damaged;
}

}  // namespace tracelane::test

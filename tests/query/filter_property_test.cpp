#include "core/query/filter.h"
#include "core/readers/reader.h"
#include "core/view/event_table.h"
#include "tests/support/perf_file.h"

#include <algorithm>
#include <array>
#include <fmt/format.h>
#include <fnmatch.h>
#include <gtest/gtest.h>
#include <random>
#include <variant>

namespace tracelane {
namespace {

// The model holds each event as a map, and each filter as its text beside a function that was never parsed.
__extension__ using Exact = __int128;
using ModelValue = std::variant<Exact, std::string>;
using ModelEvent = std::map<std::string, ModelValue>;

struct ModelFilter {
    std::string text;
    std::function<bool(const ModelEvent&)> passes;
    int binding = 3;  // 1 for ||, 2 for &&.
};

struct ModelLiteral {
    std::string text;
    ModelValue value;
};

const std::vector<ModelLiteral> numberLiterals{{"0", 0},
                                               {"1", 1},
                                               {"2", 2},
                                               {"-1", -1},
                                               {"0x28", 40},
                                               {"42", 42},
                                               {"4K", 4096},
                                               {"0.5K", 512},
                                               {"1M", 1 << 20},
                                               {"2us", 2000},
                                               {"0.3ms", 300'000},
                                               {"4294967295", Exact{UINT32_MAX}},
                                               {"9223372036854775807", Exact{INT64_MAX}},
                                               {"-9223372036854775808", Exact{INT64_MIN}},
                                               {"0x8000000000000000", Exact{1} << 63},
                                               {"18446744073709551615", Exact{UINT64_MAX}}};

const std::vector<ModelLiteral> textLiterals{{"fio", "fio"},        {R"("fio")", "fio"},           {"'a b'", "a b"},
                                             {R"("")", ""},         {R"("q\"x")", "q\"x"},         {"and", "and"},
                                             {R"("\xba")", "\xba"}, {"kworker/0:1", "kworker/0:1"}};

const std::vector<ModelLiteral> opcodeLiterals{{"READ_10", 40}, {R"("WRITE_10")", 42}, {"0x28", 40}, {"7", 7}};
const std::vector<ModelLiteral> eventLiterals{{R"("t:a")", "t:a"}, {"t:b", "t:b"}, {"u:c", "u:c"}};
const std::vector<std::string> numberNames{"ts", "cpu", "pid", "tid", "size", "wide", "field.pid", "small"};

class FilterModel {
public:
    FilterModel(unsigned seed, std::size_t eventCount) : random_(seed)
    {
        test::PerfFile file;
        file.define("t:a", {"u8 opcode", "int size", "u64 wide", "char name[16]"},
                    R"("%s", __print_symbolic(REC->opcode, { 0x28, "READ_10" }, { 0x2a, "WRITE_10" }))");
        file.define("t:b", {"u32 size", "s64 wide", "int pid", "__data_loc char[] name"});
        file.define("u:c", {"s8 small"});
        const std::array<std::string, 3> names{"fio", "a b", "kworker/0:1"};
        for (int tid = 1; tid <= 3; ++tid)
            file.comm(0, (tid + 1) / 2 * 2 - 1, tid, names[tid - 1]);

        for (std::size_t index = 1; index <= eventCount; ++index) {
            const int tid = static_cast<int>(random_() % 4) + 1;  // The last has no name.
            const test::PerfFile::Origin origin{index * 500, static_cast<std::uint32_t>(random_() % 3), tid,
                                                (tid + 1) / 2 * 2 - 1};
            ModelEvent event{{"ts", origin.time}, {"cpu", origin.cpu}, {"tid", tid}, {"pid", *origin.pid}};
            if (tid <= 3)
                event["comm"] = names[tid - 1];
            const test::PerfFile::FieldValues values = addFields(event);
            file.sample(std::get<std::string>(event["event"]), origin, values);
            events.push_back(std::move(event));
        }
        trace = readTrace("model", storageOf(file.bytes()));
    }

    ModelFilter filter(int depth)
    {
        const auto shape = depth == 0 ? 0 : random_() % 4;
        if (shape == 0)
            return comparison();
        const ModelFilter left = filter(depth - 1);
        if (shape == 1)
            return {either("!", "not ") + operand(left, 3), [left](const ModelEvent& e) { return !left.passes(e); }};
        const ModelFilter right = filter(depth - 1);
        if (shape == 2) {
            return {operand(left, 2) + either("&&", " and ") + operand(right, 2),
                    [=](const ModelEvent& e) { return left.passes(e) && right.passes(e); }, 2};
        }
        return {operand(left, 1) + either(" || ", " or ") + operand(right, 1),
                [=](const ModelEvent& e) { return left.passes(e) || right.passes(e); }, 1};
    }

    std::vector<ModelEvent> events;
    TracePtr trace;

private:
    template <typename T>
    T pick(const std::vector<T>& from)
    {
        return from[random_() % from.size()];
    }

    std::string either(const char* one, const char* other) { return random_() % 2 == 0 ? one : other; }

    std::string operand(const ModelFilter& inner, int binding)
    {
        return inner.binding < binding || random_() % 8 == 0 ? "(" + inner.text + ")" : inner.text;
    }

    test::PerfFile::FieldValues addFields(ModelEvent& event)
    {
        test::PerfFile::FieldValues values;
        const auto number = [&]<typename T>(const std::string& name, T /*type*/) {
            const auto value = static_cast<T>(std::get<Exact>(pick(numberLiterals).value));
            values[name] = static_cast<std::int64_t>(value);
            event[name == "pid" ? "field.pid" : name] = Exact{value};
        };
        const std::string type = std::get<std::string>(event["event"] = pick(eventLiterals).value);
        if (type == "u:c") {
            number("small", std::int8_t{});
            return values;
        }
        values["name"] = std::get<std::string>(event["name"] = pick(textLiterals).value);
        if (type == "t:a") {
            number("opcode", std::uint8_t{});
            number("size", std::int32_t{});
            number("wide", std::uint64_t{});
        } else {
            number("size", std::uint32_t{});
            number("wide", std::int64_t{});
            number("pid", std::int32_t{});
        }
        return values;
    }

    static ModelFilter about(const std::string& name, const std::string& rest,
                             std::function<bool(const ModelValue&)> holds)
    {
        return {name + " " + rest, [name, holds = std::move(holds)](const ModelEvent& event) {
                    return event.contains(name) && holds(event.at(name));
                }};
    }

    ModelFilter pattern(const std::string& name)
    {
        const auto glob = name == "event" ? either("t:*", "?:[!a]")
                                          : pick<std::string>({"*", "f?o", "*o*", "[a-f]*", "[!a-k]*", "", "*:1"});
        if (random_() % 2 == 0) {
            return about(name, "~ '" + glob + "'", [glob](const ModelValue& value) {
                return fnmatch(glob.c_str(), std::get<std::string>(value).c_str(), 0) == 0;
            });
        }
        return about(name, R"(=~ "^f|:\d$")", [](const ModelValue& value) {
            return std::get<std::string>(value).starts_with('f') || std::get<std::string>(value).ends_with(":1");
        });
    }

    ModelFilter comparison()
    {
        const auto kind = random_() % 6;
        const auto name = kind == 0   ? "opcode"
                          : kind == 1 ? "event"
                          : kind == 2 ? either("comm", "name")
                                      : pick(numberNames);
        const auto& literals = kind == 0   ? opcodeLiterals
                               : kind == 1 ? eventLiterals
                               : kind == 2 ? textLiterals
                                           : numberLiterals;
        ModelLiteral first = pick(literals);
        if (name == "ts" && first.text == "0.5K")
            first = literals[0];
        const ModelLiteral second = pick(literals);
        const ModelValue& operand = first.value;
        switch (random_() % 8) {
        case 0:
            return about(name, "== " + first.text, [operand](const ModelValue& value) { return value == operand; });
        case 1:
            return about(name, "!= " + first.text, [operand](const ModelValue& value) { return value != operand; });
        case 2:
            return about(name, "< " + first.text, [operand](const ModelValue& value) { return value < operand; });
        case 3:
            return about(name, "<=" + first.text, [operand](const ModelValue& value) { return value <= operand; });
        case 4:
            return about(name, ">" + first.text, [operand](const ModelValue& value) { return value > operand; });
        case 5:
            return about(name, ">= " + first.text, [operand](const ModelValue& value) { return value >= operand; });
        case 6:
            return about(
                name, fmt::format("in ({}, {})", first.text, second.text),
                [operand, second](const ModelValue& value) { return value == operand || value == second.value; });
        default:
            if (kind == 1 || kind == 2)
                return pattern(name);
            return about(name, "& " + first.text, [operand](const ModelValue& value) {
                return static_cast<std::uint64_t>(std::get<Exact>(value) & std::get<Exact>(operand)) != 0;
            });
        }
    }

    std::mt19937 random_;
};

// The same rows as plain columns, which take the path of every table but the event table.
Table asPlainTable(const std::vector<ModelEvent>& events)
{
    RecordTable<ModelEvent> plain(events);
    std::vector<std::string> names = numberNames;
    names.insert(names.end(), {"event", "comm", "name", "opcode"});
    for (const std::string& name : names) {
        const bool isText = name == "event" || name == "comm" || name == "name";
        plain.add(name, name, isText ? Unit::Text : Unit::Number, [name, isText](const ModelEvent& event) -> Value {
            if (!event.contains(name))
                return {};
            if (isText)
                return std::get<std::string>(event.at(name));
            const Exact number = std::get<Exact>(event.at(name));
            return number > INT64_MAX ? Value(static_cast<std::uint64_t>(number))
                                      : Value(static_cast<std::int64_t>(number));
        });
    }
    plain.table.columns.back().symbols =
        std::make_shared<SymbolTable>(SymbolTable{{{40, "READ_10"}, {42, "WRITE_10"}}});
    return plain.table;
}

void expectAgreement(unsigned seed, std::size_t eventCount, int filterCount)
{
    FilterModel model(seed, eventCount);
    ASSERT_EQ(model.trace->size(), eventCount);
    const std::array tables{makeEventTable(*model.trace), asPlainTable(model.events)};
    const RowSet middle = RowSet::range(eventCount / 50, eventCount - 7);
    RowSet among = RowSet::all(eventCount);
    int telling = 0;
    for (int round = 0; round < filterCount; ++round) {
        const ModelFilter filter = model.filter(round % 4);
        std::vector<Row> rows;
        among.forEach([&](Row row) {
            if (filter.passes(model.events[row]))
                rows.push_back(row);
        });
        const RowSet expected = RowSet::of(rows);
        const Row probe = among.at(static_cast<std::size_t>(round) % among.size());
        for (const Table& table : tables) {
            const BoundFilter bound = Filter::parse(filter.text).bind(table);
            ASSERT_TRUE(bound.select(among) == expected) << filter.text << " on " << table.name;
            ASSERT_EQ(bound.matches(probe), expected.contains(probe)) << filter.text;
        }
        telling += !rows.empty() && rows.size() < among.size() ? 1 : 0;
        among = rows.size() > eventCount / 4 ? expected : round % 2 == 0 ? middle : RowSet::all(eventCount);
    }
    EXPECT_GT(telling, filterCount / 3) << "too many filters match all or nothing to show anything";
}

TEST(FilterProperty, AgreesWithANaiveEvaluator)
{
    expectAgreement(1, 300, 2000);
}

TEST(FilterProperty, AgreesAcrossPiecesOfParallelWork)
{
    expectAgreement(2, 70'000, 8);
}

}  // namespace
}  // namespace tracelane

#include "core/sql/percentiles.h"

#include "core/query/statistics.h"

#include <algorithm>
#include <cmath>
#include <protozero/buffer_string.hpp>
#include <protozero/varint.hpp>
#include <sqlite3.h>
#include <utility>

namespace tracelane {
namespace {

// The values of one group. A fleet has too many to keep as they come, so integers are sorted from time to time into a
// list of differences and counts, which takes about two bytes for each distinct value.
class PercentileSamples {
public:
    std::uint64_t perMillion = 0;

    void add(double value) { reals_.push_back(value); }

    void add(std::int64_t value)
    {
        constexpr std::size_t leastRecent = std::size_t{1} << 19;
        recent_.push_back(value);
        if (recent_.size() >= std::max(leastRecent, packed_.size() / 16))
            pack();
    }

    [[nodiscard]] bool empty() const { return packed_.empty() && recent_.empty() && reals_.empty(); }

    [[nodiscard]] ValueView result()
    {
        const std::size_t rank = nearestRank(packedCount_ + recent_.size() + reals_.size(), perMillion);
        if (packed_.empty() && reals_.empty())
            return select(recent_, rank);
        pack();
        std::int64_t found = 0;
        std::uint64_t below = 0;
        forEachPacked([&](std::int64_t value, std::uint64_t count) {
            found = below <= rank ? value : found;
            below += count;
            if (!reals_.empty())
                reals_.insert(reals_.end(), count, static_cast<double>(value));
        });
        return reals_.empty() ? ValueView(found) : select(reals_, rank);
    }

private:
    template <typename T>
    static ValueView select(std::vector<T>& values, std::size_t rank)
    {
        std::ranges::nth_element(values, values.begin() + static_cast<std::ptrdiff_t>(rank));
        return values[rank];
    }

    void forEachPacked(const auto& visit) const
    {
        std::uint64_t bits = 0;
        for (const char *next = packed_.data(), *end = next + packed_.size(); next != end;) {
            bits += protozero::decode_varint(&next, end);
            visit(static_cast<std::int64_t>(bits), protozero::decode_varint(&next, end));
        }
    }

    void pack()
    {
        std::ranges::sort(recent_);
        std::string merged;
        std::uint64_t previous = 0;
        auto next = recent_.begin();
        const auto put = [&](std::int64_t value, std::uint64_t count) {
            for (; next != recent_.end() && *next == value; ++next)
                ++count;
            const auto bits = static_cast<std::uint64_t>(value);
            protozero::add_varint_to_buffer(&merged, bits - std::exchange(previous, bits));
            protozero::add_varint_to_buffer(&merged, count);
        };
        forEachPacked([&](std::int64_t value, std::uint64_t count) {
            while (next != recent_.end() && *next < value)
                put(*next, 0);
            put(value, count);
        });
        while (next != recent_.end())
            put(*next, 0);
        packed_ = std::move(merged);
        packedCount_ += recent_.size();
        recent_.clear();
    }

    std::vector<std::int64_t> recent_;
    std::vector<double> reals_;
    std::string packed_;
    std::uint64_t packedCount_ = 0;
};

bool isSqlNumber(sqlite3_value* value)
{
    const int type = sqlite3_value_numeric_type(value);
    return type == SQLITE_INTEGER || type == SQLITE_FLOAT;
}

void addSample(sqlite3_context* context, int argumentCount, sqlite3_value** arguments)
try {
    const double percent = argumentCount == 1          ? 50
                           : isSqlNumber(arguments[1]) ? sqlite3_value_double(arguments[1])
                                                       : -1;
    if (percent < 0 || percent > 100)
        return sqlite3_result_error(context, "the second argument of percentile() is a number from 0 to 100", -1);
    if (sqlite3_value_type(arguments[0]) == SQLITE_NULL)
        return;
    if (!isSqlNumber(arguments[0]))
        return sqlite3_result_error(context, "a percentile is taken of numbers, not of text", -1);

    auto** const samples = static_cast<PercentileSamples**>(sqlite3_aggregate_context(context, sizeof(void*)));
    if (!samples)
        throw std::bad_alloc();
    const auto perMillion = static_cast<std::uint64_t>(std::llround(percent * 10'000));
    if (!*samples) {
        *samples = new PercentileSamples;
        (*samples)->perMillion = perMillion;
    }
    if ((*samples)->perMillion != perMillion)
        sqlite3_result_error(context, "the second argument of percentile() must be the same in every row", -1);
    else if (sqlite3_value_type(arguments[0]) == SQLITE_INTEGER)
        (*samples)->add(std::int64_t{sqlite3_value_int64(arguments[0])});
    else
        (*samples)->add(sqlite3_value_double(arguments[0]));
} catch (const std::bad_alloc&) {
    sqlite3_result_error_nomem(context);
}

void givePercentile(sqlite3_context* context)
try {
    auto** const held = static_cast<PercentileSamples**>(sqlite3_aggregate_context(context, 0));
    const std::unique_ptr<PercentileSamples> samples(held ? *held : nullptr);
    const ValueView result = samples && !samples->empty() ? samples->result() : ValueView();
    if (result.isReal())
        sqlite3_result_double(context, result.real());
    else if (result.isInteger())
        sqlite3_result_int64(context, result.integer());
} catch (const std::bad_alloc&) {
    sqlite3_result_error_nomem(context);
}

}  // namespace

void addPercentileFunctions(sqlite3* database)
{
    constexpr int flags = SQLITE_UTF8 | SQLITE_DETERMINISTIC;
    sqlite3_create_function(database, "percentile", 2, flags, nullptr, nullptr, addSample, givePercentile);
    sqlite3_create_function(database, "median", 1, flags, nullptr, nullptr, addSample, givePercentile);
}

}  // namespace tracelane

#include "core/document/report/why.h"

#include "core/view/display.h"

#include <algorithm>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <set>

namespace tracelane {
namespace {

constexpr std::size_t mostFailuresShown = 4;
constexpr std::size_t mostStallsShown = 12;
constexpr std::size_t mostOthersShown = 3;

Value cellOf(const Rows& rows, std::string_view column, Row row)
{
    return rows.table->declaredColumn(column)->get(row);
}

std::string textOf(const Rows& rows, std::string_view column, Row row)
{
    return std::string(cellOf(rows, column, row).text());
}

class WhyWriter {
public:
    WhyWriter(const Document& document, const Query& query, const Job& job)
        : document_(document), query_(query), job_(job), stalls_(document.query("stalls", query, job)),
          groups_(document.query("stall-findings", query, job)),
          findings_(document.query("findings", {.time = query.time}, job))
    {
    }

    Why write()
    {
        const std::size_t failures = addFindings("error", mostFailuresShown);
        addStalls();
        why_.headline =
            failures > 0 ? fmt::format("{}. {}", counted(failures, "failure"), headline(false)) : headline(true);
        if (query_.filter.empty())
            addFindings("warning", stallCount_ == 0 ? mostOthersShown : 0);
        if (const std::string& hint = stalls_.table->declaredColumn("cause")->hint; !hint.empty())
            why_.remarks.push_back(hint);
        return std::move(why_);
    }

private:
    // Gives how many there are.
    std::size_t addFindings(std::string_view severity, std::size_t most)
    {
        std::size_t count = 0;
        std::size_t leftOut = 0;
        findings_.rows.forEach([&](Row row) {
            const std::string kind = textOf(findings_, "kind", row);
            if (textOf(findings_, "severity", row) != severity || kind == "stall")
                return;
            if (++count > most && kind != "lost_data") {
                ++leftOut;
                return;
            }
            const Value time = cellOf(findings_, "start_ns", row);
            why_.points.push_back({textOf(findings_, "message", row), textOf(findings_, "title", row),
                                   textOf(findings_, "advice", row),
                                   time.isNull() ? std::nullopt : std::optional(time.integer()), severity == "error"});
        });
        if (leftOut > 0) {
            why_.remarks.push_back(
                fmt::format("The findings table also has {}.",
                            counted(leftOut, severity == "error" ? "other failure" : "latency outlier")));
        }
        return count;
    }

    void addStalls()
    {
        constexpr std::size_t mostNamed = 8;
        std::vector<std::string> others;
        std::size_t shown = 0;
        groups_.rows.forEach([&](Row row) {
            const auto count = static_cast<std::uint64_t>(cellOf(groups_, "count", row).integer());
            const double total = cellOf(groups_, "total_ns", row).real();
            if (textOf(groups_, "kind", row) != "stall") {
                hasUnexplained_ = true;
                why_.remarks.push_back(
                    fmt::format("The stalls table also has {} with no known link to storage, {} in all.",
                                counted(count, "uninterruptible sleep"), displayDuration(total)));
                return;
            }
            stallCount_ += count;
            stallTime_ += total;
            if (++shown <= mostStallsShown) {
                why_.points.push_back({textOf(groups_, "finding", row), textOf(groups_, "topic", row),
                                       textOf(groups_, "advice", row),
                                       cellOf(groups_, "worst_start_ns", row).integer()});
            } else if (others.size() < mostNamed) {
                others.push_back(fmt::format("{} ({})", textOf(groups_, "title", row), displayDuration(total)));
            }
        });
        if (const std::size_t rest = shown - std::min(shown, mostStallsShown + others.size()); rest > 0)
            others.push_back(fmt::format("and {} more in stall-summary", displayCount(rest)));
        if (!others.empty())
            why_.remarks.insert(why_.remarks.begin(), fmt::format("Also: {}.", fmt::join(others, "; ")));
    }

    [[nodiscard]] std::string headline(bool mayBeCalm) const
    {
        const std::string least = displayDuration(static_cast<double>(document_.options().stallMin));
        if (stallCount_ > 0) {
            return fmt::format("{} of {} or more held apps up for {} in all.", counted(stallCount_, "stall"), least,
                               displayDuration(stallTime_));
        }
        if (document_.trace().info().countsTicks)
            return "The recording's clock counts ticks, so it cannot show whether an app stalled.";
        if (!query_.filter.empty())
            return "No stall matches the filter.";
        const auto has = [this](std::string_view table) { return document_.table(table, job_)->rowCount > 0; };
        if (!has("thread-states") && !has("syscalls")) {
            return has("fsyncs")
                       ? fmt::format("No fsync took {} or more. The recording cannot show other stalls.", least)
                       : "The recording cannot show whether an app stalled.";
        }
        if (hasUnexplained_)
            return fmt::format("No app is known to have waited {} or more for storage.", least);
        if (!document_.trace().losses().empty() || document_.trace().lostCount() > 0)
            return fmt::format("Where no records were lost, no app waited {} or more for storage.", least);
        return fmt::format("{} app waited {} or more for storage.", mayBeCalm ? "The recording is calm: no" : "No",
                           least);
    }

    const Document& document_;
    const Query& query_;
    const Job& job_;
    const Rows stalls_;
    const Rows groups_;
    const Rows findings_;
    Why why_;
    std::uint64_t stallCount_ = 0;
    double stallTime_ = 0;
    bool hasUnexplained_ = false;
};

}  // namespace

Why findWhy(const Document& document, const Query& query, const Job& job)
{
    return WhyWriter(document, query, job).write();
}

std::string whyAsText(const Why& why)
{
    std::string points;
    std::string advice;
    std::set<std::string_view> advised;
    for (std::size_t number = 1; const Why::Point& point : why.points) {
        const std::string time = point.time ? fmt::format(" [{:.3f} s]", static_cast<double>(*point.time) / 1e9) : "";
        points += fmt::format("{:2}. {}{}\n", number++, point.text, time);
        if (!point.advice.empty() && advised.insert(point.advice).second)
            advice += fmt::format("  {}: {}\n", point.topic, point.advice);
    }
    std::string text = why.headline + "\n";
    if (!points.empty())
        text += "\n" + points;
    if (!advice.empty())
        text += "\nWhat usually helps:\n" + advice;
    return why.remarks.empty() ? text : fmt::format("{}\n{}\n", text, fmt::join(why.remarks, "\n"));
}

}  // namespace tracelane

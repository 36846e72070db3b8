#include "core/document/cards.h"

#include "core/view/display.h"

#include <algorithm>
#include <cmath>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <set>

namespace tracelane {
namespace {

constexpr std::size_t mostFindingsOnCard = 50;
constexpr std::size_t mostEntriesOnCard = 8;

// Reads a table's cells by name. A column that it lacks is null.
class CardSource {
public:
    CardSource(const Presentation& presentation, const std::string& name, std::string title)
        : card{.name = name, .title = std::move(title)}
    {
        if (const auto found = presentation.tables.find(name); found != presentation.tables.end()) {
            table_ = found->second.get();
            card.total = table_->isBlank() ? 0 : table_->rowCount;
            card.whyEmpty = Document::findSpec(name)->whyEmpty;
        }
    }

    [[nodiscard]] Value value(std::string_view name, Row row) const
    {
        const Column* found = column(name);
        return found ? found->get(row) : Value();
    }

    [[nodiscard]] std::string text(std::string_view name, Row row) const
    {
        const Value cell = value(name, row);
        return cell.isNull() ? std::string() : display(cell, column(name)->unit, column(name)->symbols.get());
    }

    [[nodiscard]] bool isEstimate(std::string_view name) const { return column(name) && column(name)->isEstimate; }

    // The few rows that weigh most, heaviest first, and none that weighs nothing.
    [[nodiscard]] std::vector<Row> heaviest(const std::function<double(Row)>& weigh, const Job& job) const
    {
        std::vector<std::pair<double, Row>> weights;
        for (Row row = 0; row < card.total; ++row) {
            job.checkStop();
            if (const double weight = weigh(row); weight > 0)
                weights.emplace_back(-weight, row);
        }
        std::vector<std::pair<double, Row>> top(std::min(weights.size(), mostEntriesOnCard));
        std::ranges::partial_sort_copy(weights, top);
        std::vector<Row> rows;
        std::ranges::transform(top, std::back_inserter(rows), &std::pair<double, Row>::second);
        return rows;
    }

    CardEntry& add(Row row) { return card.entries.emplace_back(CardEntry{.item = {table_, row}}); }

    Card card;

private:
    [[nodiscard]] const Column* column(std::string_view name) const
    {
        const auto found = std::ranges::find(table_->columns, name, &Column::name);
        return found == table_->columns.end() ? nullptr : &*found;
    }

    const Table* table_ = nullptr;
};

std::string joinedFacts(std::vector<std::string> facts)
{
    std::erase(facts, std::string());
    return fmt::format("{}", fmt::join(facts, " · "));
}

Card findingsCard(const Presentation& presentation)
{
    using enum CardEntry::Severity;
    CardSource source(presentation, "findings", "Findings");
    for (Row row = 0; row < std::min(source.card.total, mostFindingsOnCard); ++row) {
        CardEntry& entry = source.add(row);
        const std::string severity = source.text("severity", row);
        entry.severity = severity == "error" ? Error : severity == "note" ? Note : Warning;
        entry.title = source.text("title", row);
        if (source.value("count", row).integer() > 1)
            entry.title += " ×" + source.text("count", row);
        entry.figure = source.text("figure", row);
        entry.detail = source.text("message", row);
    }
    return std::move(source.card);
}

Card phasesCard(const Presentation& presentation, const Job& job)
{
    CardSource source(presentation, "phases", "Busiest phases");
    const auto length = [&](Row row) {
        return static_cast<double>(source.value("end_ns", row).integer() - source.value("start_ns", row).integer());
    };
    const auto requests = [&](Row row) { return 1 + source.value("iops", row).real() * length(row) / 1e9; };
    bool areAllOfDisks = true;
    for (const Row row : source.heaviest(requests, job)) {
        CardEntry& entry = source.add(row);
        const bool isOfDisk = !source.value("dev", row).isNull();
        const std::string limit = source.text("limited_by", row);
        const Value iops = source.value("iops", row);
        const Value busy = source.value("busy_pct", row);
        entry.title = source.text("label", row);
        if (!iops.isNull()) {
            entry.figure = (source.isEstimate("iops") ? "≈ " : "") +
                           displayCount(static_cast<std::uint64_t>(std::llround(iops.real()))) + " IOPS";
        }
        entry.detail =
            joinedFacts({limit.empty()     ? ""
                         : limit == "both" ? "Partly device, partly host"
                                           : "Limited by the " + limit,
                         busy.isNull() ? "" : fmt::format("{:.0f}% busy", busy.real()), displayDuration(length(row)),
                         (isOfDisk ? "disk " : "commands of ") + source.text("device", row)});
        areAllOfDisks = areAllOfDisks && isOfDisk;
    }
    // The ruler's bursts count a bus's commands, and so have other numbers.
    if (areAllOfDisks && !source.card.entries.empty())
        source.card.title += " (block layer)";
    return std::move(source.card);
}

// What a process or a file wrote is in the page cache, on the disk, or both, so it is the larger of the two.
const char* writeColumnOf(const CardSource& source, Row row)
{
    return source.value("buffered_bytes", row).real() > source.value("block_write_bytes", row).real()
               ? "buffered_bytes"
               : "block_write_bytes";
}

double volumeOf(const CardSource& source, Row row)
{
    return source.value(writeColumnOf(source, row), row).real() + source.value("block_read_bytes", row).real();
}

Card volumeCard(CardSource source, const std::function<std::string(const CardSource&, Row)>& titleOf, const Job& job)
{
    const auto bytesOf = [&](Row row) { return volumeOf(source, row); };
    const std::vector<Row> rows = source.heaviest(bytesOf, job);
    for (const Row row : rows) {
        CardEntry& entry = source.add(row);
        std::vector<std::string> facts;
        bool isEstimate = false;
        const std::string_view written = writeColumnOf(source, row);
        const char* const where = written == "buffered_bytes" ? " written to cache" : " written to disk";
        for (const auto& [column, verb, color] :
             {std::tuple(written, where, palette::write), {"block_read_bytes", " read from disk", palette::read}}) {
            if (const double bytes = source.value(column, row).real(); bytes > 0) {
                facts.push_back(displaySize(bytes) + verb);
                entry.bar.emplace_back(bytes / bytesOf(rows.front()), color);
                isEstimate = isEstimate || source.isEstimate(column);
            }
        }
        facts.push_back(source.value("pid", row).isNull() ? source.text("top_process", row)
                                                          : "pid " + source.text("pid", row));
        entry.title = titleOf(source, row);
        entry.figure = (isEstimate ? "≈ " : "") + displaySize(bytesOf(row));
        entry.detail = joinedFacts(std::move(facts));
    }
    return std::move(source.card);
}

std::string processTitle(const CardSource& source, Row row)
{
    const std::string name = source.text("process_name", row);
    return name.empty() ? "Process " + source.text("pid", row) : name;
}

std::string fileTitle(const CardSource& source, Row row)
{
    const std::string path = source.text("path", row);
    return path.empty() ? fmt::format("Inode {} on {}", source.text("ino", row), source.text("dev", row)) : path;
}

// If more I/O names no file than the first file has, that file may not be the busiest, so the card says so first.
Card filesCard(const Presentation& presentation, const Job& job)
{
    const CardSource source(presentation, "io-by-file", "Most I/O, by file");
    Card card = volumeCard(source, fileTitle, job);
    const auto unnamed = std::ranges::find(presentation.problems, "io_without_file", &Problem::kind);
    if (unnamed == presentation.problems.end() || card.entries.empty())
        return card;
    const auto bytes = static_cast<double>(unnamed->count);
    if (bytes > volumeOf(source, card.entries.front().item.row)) {
        card.entries.insert(card.entries.begin(),
                            {.title = "Unnamed disk I/O",
                             .figure = displaySize(bytes),
                             .detail = "May include the writeback of files below. " + unnamed->message,
                             .severity = CardEntry::Severity::Warning});
    }
    return card;
}

// The problems, warnings first. Then each hint once, under the columns that it first came with.
Card missingCard(const Presentation& presentation)
{
    Card card{.name = "missing", .title = "Not in the recording", .whyEmpty = "Nothing was lost, skipped or guessed."};
    for (const Severity severity : {Severity::Warning, Severity::Note}) {
        for (const Problem& problem : presentation.problems) {
            if (problem.severity == severity) {
                card.entries.push_back({.title = problem.message,
                                        .severity = severity == Severity::Warning ? CardEntry::Severity::Warning
                                                                                  : CardEntry::Severity::Note});
            }
        }
    }
    std::set<std::string_view> said;
    for (const TableSpec& spec : Document::tableSpecs()) {
        const auto found = presentation.tables.find(spec.name);
        if (found == presentation.tables.end() || found->second->isBlank())
            continue;
        for (const Column& column : found->second->columns) {
            if (!column.hint.empty() && said.insert(column.hint).second) {
                card.entries.push_back({.title = fmt::format("{}: {}", spec.title, column.title),
                                        .detail = column.hint,
                                        .severity = CardEntry::Severity::Note,
                                        .table = spec.name});
            }
        }
    }
    card.total = card.entries.size();
    return card;
}

}  // namespace

std::vector<Card> makeCards(const Presentation& presentation, const Job& job)
{
    std::vector<Card> cards{findingsCard(presentation), phasesCard(presentation, job),
                            volumeCard({presentation, "io-by-process", "Most I/O, by process"}, processTitle, job),
                            filesCard(presentation, job), missingCard(presentation)};
    presentation.document->trace().checkUnchanged();
    return cards;
}

}  // namespace tracelane

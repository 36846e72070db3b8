#include "core/base/text.h"
#include "core/document/report/html.h"
#include "core/view/display.h"

#include <fmt/format.h>

namespace tracelane {
namespace {

constexpr std::size_t rowsPerReportTable = 40;
constexpr std::string_view fewSamplesMark = "<sup>†</sup>";

std::string_view alignmentOf(const Column& column)
{
    return column.unit == Unit::Text || column.symbols ? " class=\"text\"" : "";
}

std::string headingCell(const Column& column)
{
    return fmt::format("<th{} title=\"{}\">{}</th>", alignmentOf(column),
                       htmlEscaped(column.help.empty() ? column.name : column.help), htmlEscaped(column.title));
}

std::string valueHtml(const Column& column, const Value& value, TimeNs origin = 0)
{
    if (value.isNull())
        return "<span class=\"quiet\">–</span>";
    if (column.unit == Unit::Time)
        return fmt::format("{:.6f} s", static_cast<double>(value.integer() - origin) / 1e9);
    return htmlEscaped(display(value, column.unit, column.symbols.get()));
}

std::string framedTable(std::string_view heading, std::string_view body, std::size_t rowCount)
{
    std::string html =
        fmt::format("<div class=\"scroll\"><table>\n<thead><tr>{}</tr></thead>\n<tbody>\n{}</tbody></table></div>\n",
                    heading, body);
    if (rowCount > rowsPerReportTable)
        html +=
            fmt::format("<p class=\"quiet\">The first {} of {}.</p>\n", rowsPerReportTable, counted(rowCount, "row"));
    if (body.find(fewSamplesMark) != std::string_view::npos)
        html += "<p class=\"quiet\">† Too few samples for this percentile.</p>\n";
    return html;
}

std::string comparedCell(const Column& measure, const Comparison::Cell& cell)
{
    const double change = cell.changePercent.value_or(0);
    const char* look = change == 0 || cell.hasFewSamples ? "quiet" : cell.isLargeChange() ? "large" : "small";
    return fmt::format("<td><div class=\"before\">{}</div><div>{}</div><div class=\"{}\">{}{}</div></td>",
                       valueHtml(measure, cell.before), valueHtml(measure, cell.after), look,
                       cell.changePercent ? displayChange(change) : "–", cell.hasFewSamples ? fewSamplesMark : "");
}

}  // namespace

std::string htmlEscaped(Bytes text)
{
    std::string html;
    for (const char character : printable(text)) {
        if (std::string_view("&<>\"'").find(character) == std::string_view::npos)
            html += character;
        else
            html += character == '<' ? "&lt;" : character == '>' ? "&gt;" : fmt::format("&#{};", int{character});
    }
    return html;
}

std::string htmlTable(const Rows& picked, TimeNs origin)
{
    std::vector<Column> columns = picked.table->columns;
    std::erase_if(columns, [](const Column& column) { return column.hiddenByDefault; });
    std::string heading;
    for (const Column& column : columns)
        heading += headingCell(column);

    std::string body;
    for (std::size_t at = 0; at < std::min(picked.rows.size(), rowsPerReportTable); ++at) {
        const Row row = picked.rows.at(at);
        body += "<tr>";
        for (const Column& column : columns) {
            body += fmt::format("<td{}>{}{}</td>", alignmentOf(column), valueHtml(column, column.get(row), origin),
                                restsOnFewSamples(column, *picked.table, row) ? fewSamplesMark : "");
        }
        body += "</tr>\n";
    }
    return framedTable(heading, body, picked.rows.size());
}

std::string htmlTable(const Comparison& comparison)
{
    const std::vector<Column> labels = comparison.labels();
    const std::vector<Column> measures = comparison.measures();
    std::string heading;
    for (const Column& column : labels)
        heading += headingCell(column);
    heading += "<th></th>";
    for (const Column& column : measures)
        heading += column.hiddenByDefault ? "" : headingCell(column);

    std::string body;
    for (Row row = 0; row < std::min(comparison.rowCount(), rowsPerReportTable); ++row) {
        body += "<tr>";
        for (const Column& column : labels)
            body += fmt::format("<td{}>{}</td>", alignmentOf(column), valueHtml(column, column.get(row)));
        const auto side = comparison.onlyIn(row);
        body += fmt::format("<td class=\"text quiet\">before<br>after<br>{}</td>",
                            side ? fmt::format("<mark>only {}</mark>", *side) : "change");
        for (std::size_t at = 0; at < measures.size(); ++at)
            body += measures[at].hiddenByDefault ? "" : comparedCell(measures[at], comparison.cell(row, at));
        body += "</tr>\n";
    }
    return framedTable(heading, body, comparison.rowCount());
}

}  // namespace tracelane

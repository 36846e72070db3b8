#include "ui/filter/filter_terms.h"

#include <QRegularExpression>

namespace tracelane::ui {
namespace {

// A summary's filter may also name the columns of its source.
bool fitsWithSource(const Filter& filter, const Presentation& presentation, const std::string& name)
{
    const Table& table = *presentation.tables.at(name);
    const TableSpec* spec = Document::findSpec(name);
    if (!spec || !spec->summarise)
        return false;
    const TablePtr source = presentation.document->table(spec->source);
    const auto [ofSource, rest] = filter.partition(*source);
    std::ignore = ofSource.bind(*source);
    std::ignore = rest.bind(table);
    return true;
}

std::optional<FilterError> bindingError(const Filter& filter, const Presentation& presentation, const Table& table)
{
    try {
        if (!fitsWithSource(filter, presentation, table.name))
            std::ignore = filter.bind(table);
        return std::nullopt;
    } catch (const FilterError& error) {
        return error;
    }
}

}  // namespace

const Table& frontTable(const Session& session)
{
    const Presentation& presentation = *session.presentation();
    const auto found = presentation.tables.find(session.state().currentTable);
    return found == presentation.tables.end() ? *presentation.document->events() : *found->second;
}

std::optional<FilterError> checkFilter(const Session& session, std::string_view text)
{
    Filter filter;
    try {
        filter = Filter::parse(text);
    } catch (const FilterError& error) {
        return error;
    }
    const PresentationPtr& presentation = session.presentation();
    if (!presentation)
        return std::nullopt;
    std::optional<FilterError> problem = bindingError(filter, *presentation, frontTable(session));
    if (!problem || filter.fits(frontTable(session)))
        return problem;
    for (const auto& [name, table] : presentation->tables) {
        std::optional<FilterError> error = bindingError(filter, *presentation, *table);
        if (!error)
            return std::nullopt;
        // A table that has every name knows better what is wrong.
        if (filter.fits(*table))
            problem = std::move(error);
    }
    return problem;
}

std::string equalityTerm(const Column& column, const Value& value)
{
    return value.isNull() ? std::string()
                          : column.name + " == " + filterLiteral(value, column.unit, column.symbols.get());
}

void addFilterTerm(Session& session, const std::string& term)
{
    if (term.empty() || checkFilter(session, term))
        return;
    std::string text = session.state().filter;
    const bool hasAlternatives = QString::fromStdString(text).contains(QRegularExpression(R"(\|\||\bor\b)"));
    text = (hasAlternatives ? "(" + text + ")" : text) + " && " + term;
    session.changeState([&](ViewState& state) { state.filter = checkFilter(session, text) ? term : text; });
}

}  // namespace tracelane::ui

#include "core/document/search.h"

#include "core/document/related_rows.h"
#include "core/query/filter_lexer.h"
#include "core/query/number_text.h"
#include "core/query/row_chunks.h"
#include "core/query/spelling.h"

#include <algorithm>
#include <iomanip>
#include <ranges>
#include <sstream>

namespace tracelane {
namespace {

using WordMask = std::uint64_t;  // A bit for each word that has been found.

class SearchWords {
public:
    explicit SearchWords(std::string_view text)
    {
        constexpr std::size_t mostWords = 63;
        std::istringstream in(asciiLowerCase(text));
        for (std::string word; in >> std::ws && !in.eof() && words_.size() < mostWords; word.clear()) {
            in >> std::quoted(word, '"', '\0');
            if (word.empty())
                continue;
            if (const auto number = parseWrittenNumber(word); number && number->value.isInteger())
                numbers_.emplace_back(number->value.integer(), WordMask{1} << words_.size());
            words_.push_back(word);
        }
    }

    [[nodiscard]] WordMask all() const { return (WordMask{1} << words_.size()) - 1; }
    [[nodiscard]] bool hasNumbers() const { return !numbers_.empty(); }

    [[nodiscard]] WordMask inText(Bytes text) const
    {
        const auto lower = [](char letter) { return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter; };
        WordMask found = 0;
        for (std::size_t at = 0; at < words_.size(); ++at)
            found |= WordMask{!std::ranges::search(text, words_[at], {}, lower).empty()} << at;
        return found;
    }

    [[nodiscard]] WordMask inNumber(std::int64_t value) const
    {
        WordMask found = 0;
        for (const auto& [number, bit] : numbers_)
            found |= number == value ? bit : 0;
        return found;
    }

private:
    std::vector<std::string> words_;
    std::vector<std::pair<std::int64_t, WordMask>> numbers_;
};

// A field in which a word can be, with those of its symbols that hold one.
struct SearchedField {
    const Field* field;
    std::vector<std::pair<std::uint64_t, WordMask>> symbols;

    [[nodiscard]] WordMask wordsIn(Bytes payload, const SearchWords& words) const
    {
        if (field->kind == Field::Kind::Text)
            return words.inText(field->text(payload).value_or(Bytes()));
        const std::optional<std::int64_t> value = field->integer(payload);
        if (!value)
            return 0;
        WordMask found = words.inNumber(*value);
        const auto bits = static_cast<std::uint64_t>(*value);
        for (const auto& [named, mask] : symbols)
            found |= (field->symbols.isFlags && named != 0 ? bits & named : bits) == named ? mask : 0;
        return found;
    }
};

std::vector<SearchedField> searchedFields(const EventType& type, const SearchWords& words)
{
    std::vector<SearchedField> fields;
    for (const Field& field : type.format.fields) {
        SearchedField searched{&field};
        for (const SymbolTable::Entry& symbol : field.symbols.entries) {
            if (const WordMask mask = words.inText(symbol.name))
                searched.symbols.emplace_back(symbol.value, mask);
        }
        const bool mayEqual = field.kind == Field::Kind::Integer && (words.hasNumbers() || !searched.symbols.empty());
        if (!field.isCommon() && (field.kind == Field::Kind::Text || mayEqual))
            fields.push_back(std::move(searched));
    }
    return fields;
}

template <typename Passes>
RowSet rowsThatPass(std::size_t count, const Job& job, const Passes& passes)
{
    const RowSet all = RowSet::all(count);
    const RowChunks chunks(all);
    MatchCollector found(all);
    parallelFor(chunks.size(), job,
                [&](std::size_t chunk) { chunks.forEach(chunk, [&](Row row) { found.addIf(row, passes(row)); }); });
    return found.finish();
}

RowSet eventsWithWords(const Trace& trace, const SearchWords& words, const Job& job)
{
    std::vector<WordMask> inType;
    std::vector<std::vector<SearchedField>> fields;
    for (const EventType& type : trace.types()) {
        inType.push_back(words.inText(type.name));
        fields.push_back(searchedFields(type, words));
    }
    std::vector<WordMask> inThread;
    for (const Thread& thread : trace.threads()) {
        inThread.push_back(words.inText(thread.name.value_or("")) | words.inText(thread.processName.value_or("")) |
                           words.inNumber(thread.tid));
    }
    return rowsThatPass(trace.size(), job, [&](EventIndex event) {
        WordMask found = inType[trace.typeId(event)] | inThread[trace.threadId(event)];
        for (const SearchedField& field : fields[trace.typeId(event)]) {
            if (found != words.all())
                found |= field.wordsIn(trace.payload(event), words);
        }
        return found == words.all();
    });
}

RowSet rowsWithWords(const Table& table, const SearchWords& words, const Job& job)
{
    std::vector<const Column*> columns;
    for (const Column& column : table.columns) {
        if (column.unit == Unit::Text && column.name != "advice")
            columns.push_back(&column);
    }
    const WordMask inNoun = words.inText(table.rowNoun);
    return rowsThatPass(table.rowCount, job, [&](Row row) {
        WordMask found = inNoun;
        for (const Column* column : columns) {
            if (found != words.all())
                found |= words.inText(column->get(row).text());
        }
        return found == words.all();
    });
}

constexpr std::array<std::string_view, 2> answerTables{"findings", "stalls"};

std::vector<Item> answersWithWords(const Presentation& presentation, const SearchWords& words, const Job& job)
{
    std::vector<Item> answers;
    for (const std::string_view name : answerTables) {
        const auto found = presentation.tables.find(name);
        if (found == presentation.tables.end())
            continue;
        const Table& table = *found->second;
        const std::ptrdiff_t before = std::ssize(answers);
        rowsWithWords(table, words, job).forEach([&](Row row) { answers.push_back({&table, row}); });
        if (table.sortedByStart) {
            std::ranges::stable_sort(answers.begin() + before, answers.end(), std::greater(),
                                     [&](Item item) { return table.span(item.row).duration(); });
        }
    }
    return answers;
}

}  // namespace

bool looksLikeFilter(std::string_view text)
{
    using Kind = FilterToken::Kind;
    const std::vector<FilterToken> tokens = lexFilter(text);
    return std::ranges::adjacent_find(tokens, [&](const FilterToken& token, const FilterToken& next) {
               return token.kind == Kind::Operator || token.kind == Kind::And || token.kind == Kind::Or ||
                      (token.kind == Kind::Stray && text.substr(token.place.position).starts_with('=')) ||
                      (token.isWord("in") && next.kind == Kind::Open);
           }) != tokens.end();
}

SearchHits searchFor(const Presentation& presentation, std::string_view text, const Job& job)
{
    const SearchWords words(text);
    if (words.all() == 0)
        return {};
    const Trace& trace = presentation.document->trace();
    const RowSet direct = eventsWithWords(trace, words, job);
    RowCollector indirect(trace.size());
    for (const TablePtr& table : std::views::values(presentation.tables)) {
        if (table->eventsOf || !table->events || !(table->operation || table->findColumn("path")) ||
            std::ranges::count(answerTables, table->name) > 0)
            continue;
        rowsWithWords(*table, words, job).forEach([&](Row row) {
            job.checkStop();
            const std::vector<EventIndex> events = table->events(row);
            if (!events.empty() && std::ranges::none_of(events, [&](Row event) { return direct.contains(event); }))
                indirect.add(events.front());
        });
    }
    SearchHits hits{answersWithWords(presentation, words, job), direct | indirect.take()};
    trace.checkUnchanged();
    return hits;
}

}  // namespace tracelane

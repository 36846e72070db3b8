#include "tests/fuzz/harness/targets.h"

#include "core/analysis/rules/rule.h"
#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/document/matches.h"
#include "core/document/workspace.h"
#include "core/query/time_text.h"
#include "core/readers/reader.h"
#include "core/tracepoint/event_text.h"
#include "core/view/event_table.h"
#include "tests/fuzz/harness/exercise.h"
#include "tests/fuzz/harness/seeds.h"

namespace tracelane::test {
namespace {

template <typename Failure, typename Parse>
auto unlessRefused(Parse parse) -> std::optional<decltype(parse())>
{
    try {
        return parse();
    } catch (const Failure& refusal) {
        requireSafeForTerminal(refusal.what(), "a refusal");
        return std::nullopt;
    }
}

void fuzzRecording(Bytes input)
{
    const auto trace = unlessRefused<Error>([&] { return readTrace("input", storageOf(std::string(input))); });
    if (trace)
        exerciseDocument(std::make_shared<Document>(*trace));
}

// The format ends at the first NUL, and what follows is the payload.
void fuzzFormat(Bytes input)
{
    const Bytes payload = input.substr(std::min(input.size(), upToNul(input).size() + 1));
    const Abi abi = input.size() % 4 == 0 ? Abi{ByteOrder::Big, 4} : Abi{};
    const KernelSymbols symbols{SymbolMap::fromKallsyms(payload), parsePrintkFormats(payload)};
    const auto format = unlessRefused<Malformed>([&] { return parseEventFormat("system", input, abi); });
    if (!format)
        return;
    std::string text;
    appendEventText(text, *format, payload, symbols);
    require(!format->printer || payload.empty() || text.size() <= limits::payloadBytes + 3,
            "an event's text is bounded");
    for (const Field& field : format->fields) {
        const Value value = fieldValue(field, payload);
        static_cast<void>(field.symbols.valueOf(field.symbols.nameOf(static_cast<std::uint64_t>(value.integer()))));
    }
}

void fuzzPrintFormat(Bytes input)
{
    fuzzFormat(std::string(everyKindOfField).append(input));
}

const TracePtr& smallTrace()
{
    static const TracePtr trace = readTrace("small", storageOf(sampleInMiniature().bytes()));
    return trace;
}

void applyFilter(const Filter& filter, const std::set<std::string>& hiddenTypes)
{
    static const PresentationPtr presentation = present(std::make_shared<Document>(smallTrace()));
    requireSafeForTerminal(findMatches(*presentation, filter, hiddenTypes).error, "a filter's error");
}

void fuzzFilter(Bytes input)
{
    static const Document document(smallTrace());
    static_cast<void>(completeFilter(input, input.size(), *document.events()));
    unlessRefused<std::invalid_argument>([&] { return parseTimeRange(input); });
    unlessRefused<std::invalid_argument>([&] { return parseDuration(input); });
    const auto filter = unlessRefused<FilterError>([&] { return Filter::parse(input); });
    if (!filter)
        return;
    applyFilter(*filter, {});
    unlessRefused<FilterError>([&] { return document.query("ufs-summary", {*filter}); });
}

void fuzzRules(Bytes input)
{
    const RuleSource source{"input.toml", std::string(input)};
    const auto rules = unlessRefused<Error>([&] { return parseRules(source); });
    if (!rules)
        return;
    require(parseRules({"written.toml", rulesAsToml(*rules)}) == *rules, "rules come back as written", input);
    exerciseDocument(std::make_shared<Document>(smallTrace(), AnalysisOptions{.rules = {source}}));
}

void fuzzWorkspace(Bytes input)
{
    const auto workspace = unlessRefused<Error>([&] { return parseWorkspace("input.tracelane", input); });
    if (!workspace)
        return;
    require(parseWorkspace("written", workspaceText(*workspace)) == *workspace, "a workspace comes back as written",
            input);
    const ViewState state = withLayout(workspace->state, workspace->state);
    const TimeRange view = state.view.value_or(TimeRange{});
    require(view.duration() >= 0, "a view ends no sooner than it starts", input);
    applyFilter(Filter::parse(state.filter), state.hiddenTypes);
}

}  // namespace

std::span<const FuzzTarget> fuzzTargets()
{
    static constexpr FuzzTarget targets[] = {
        {"perf", fuzzRecording, perfSeeds},           {"tracedat", fuzzRecording, traceDatSeeds},
        {"text", fuzzRecording, textSeeds},           {"perfetto", fuzzRecording, perfettoSeeds},
        {"format", fuzzFormat, formatSeeds},          {"print", fuzzPrintFormat, printFormatSeeds},
        {"filter", fuzzFilter, filterSeeds},          {"rules", fuzzRules, ruleSeeds},
        {"workspace", fuzzWorkspace, workspaceSeeds}, {"blktrace", fuzzRecording, blktraceSeeds},
        {"blkparse", fuzzRecording, blkparseSeeds},   {"archive", fuzzRecording, archiveSeeds},
        {"chrome", fuzzRecording, chromeSeeds},
    };
    return targets;
}

}  // namespace tracelane::test

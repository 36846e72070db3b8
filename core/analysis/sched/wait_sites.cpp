#include "core/analysis/sched/wait_sites.h"

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <sstream>

namespace tracelane {
namespace {

class KernelFunctions {
public:
    KernelFunctions()
    {
        static constexpr char source[] = {
#include "generated/kernel_functions.txt.inc"
        };
        static constexpr std::array<std::string_view, FunctionRoles().size()> roleNames{
            "plumbing",   "io_wait", "lock",   "page",    "queue", "dirty_limit",   "gc",
            "checkpoint", "journal", "resume", "storage", "idle",  "kernel_thread", "page_fault",
            "fsync",      "read",    "write"};
        std::istringstream lines(std::string(source, sizeof source));
        for (std::string line; std::getline(lines, line);) {
            std::istringstream words(line);
            std::string word;
            words >> word;
            const auto role = static_cast<std::size_t>(std::ranges::find(roleNames, word) - roleNames.begin());
            while (role < roleNames.size() && words >> word) {
                if (word.ends_with('*'))
                    prefixes_.at(bucketOf(word)).emplace_back(word.substr(0, word.size() - 1), role);
                else
                    exact_[word].set(role);
            }
        }
    }

    [[nodiscard]] FunctionRoles rolesOf(Bytes function) const
    {
        const auto found = exact_.find(function);
        FunctionRoles roles = found == exact_.end() ? FunctionRoles() : found->second;
        for (const auto& [prefix, role] : prefixes_.at(bucketOf(function))) {
            if (function.starts_with(prefix))
                roles.set(role);
        }
        return roles;
    }

private:
    [[nodiscard]] static std::size_t bucketOf(Bytes name) { return name.size() < 3 ? 0 : name[2] & 0x1f; }

    std::map<std::string, FunctionRoles, std::less<>> exact_;
    std::array<std::vector<std::pair<std::string, std::size_t>>, 0x20> prefixes_;
};

// Innermost first. The compiler adds suffixes such as ".isra.0" and "$hash", and the kernel prints an offset.
void addFrame(WaitSite& site, Bytes symbol)
{
    static const KernelFunctions known;
    const Bytes function = symbol.substr(0, symbol.find_first_of(".$+ "));
    if (function.empty() || function.starts_with("0"))
        return;
    const FunctionRoles roles = known.rolesOf(function);
    if (site.function.empty() && !roles[static_cast<std::size_t>(FunctionRole::Plumbing)])
        site.function = function;
    site.roles |= roles;
}

}  // namespace

WaitSites WaitSites::compute(Context& context)
{
    constexpr int sleepsToTry = 64;
    const auto& states = context.get<ThreadStates>();
    WaitSites sites(states);
    if (!context.trace.hasStacks() && !states.events.stack)
        return sites;
    int tried = 0;
    for (Row row = 0; row < states.rows.size() && tried < sleepsToTry && !sites.hasNamedChains_; ++row) {
        if (states.rows[row].state == ThreadState::Blocked) {
            sites.hasNamedChains_ = sites.fromChain(row).hasChain;
            ++tried;
        }
    }
    return sites;
}

Bytes WaitSites::functionAt(std::uint64_t address) const
{
    const SymbolMap::Symbol* symbol = trace_.symbols().functions.find(address);
    return symbol ? Bytes(symbol->name) : Bytes();
}

WaitSite WaitSites::fromChainOf(EventIndex event) const
{
    WaitSite site;
    const std::vector<StackFrame> frames = trace_.stack(event);
    for (const StackFrame& frame : frames) {
        if (frame.module.starts_with('/') && !frame.module.ends_with(".ko") && frame.address >> 63 == 0)
            break;  // An app's function may have any name.
        addFrame(site, frame.symbol);
    }
    if (frames.empty() && callers_ && callers_->kind == Field::Kind::Array &&
        isOfType(trace_, event, states_.events.stack)) {
        // The format declares room for eight, and the record is as long as its chain.
        const Bytes payload = trace_.payload(event);
        const Bytes addresses = payload.substr(std::min<std::size_t>(callers_->offset, payload.size()));
        for (std::size_t at = 0; at < callers_->elementCount(addresses); ++at)
            addFrame(site, functionAt(static_cast<std::uint64_t>(callers_->element(addresses, at))));
    }
    // Without the scheduler's frames the chain is another event's, or its kernel part has no names.
    if (!site.has(FunctionRole::Plumbing) || site.function.empty())
        return {};
    site.hasChain = true;
    site.isIoWait = site.has(FunctionRole::IoWait);
    return site;
}

WaitSite WaitSites::fromChain(Row row) const
{
    for (const auto& [same, event] : states_.siteEventsOf(row)) {
        if (isOfType(trace_, event, states_.events.stack))
            return fromChainOf(event);
    }
    return fromChainOf(states_.rows[row].begin);
}

WaitSite WaitSites::of(Row row) const
{
    if (!isAsleep(states_.rows[row].state))
        return {};
    WaitSite site = hasNamedChains_ ? fromChain(row) : WaitSite();
    for (const auto& [same, event] : states_.siteEventsOf(row)) {
        if (!isOfType(trace_, event, states_.events.reason))
            continue;
        const Bytes payload = trace_.payload(event);
        Bytes caller = callerText_(payload).empty() ? caller_(payload) : callerText_(payload);
        if (caller.empty())
            caller = functionAt(callerAddress_(payload).value_or(0));
        addFrame(site, caller);
        if (site.function.empty() && site.has(FunctionRole::Plumbing))
            site.function = caller.substr(0, caller.find('+'));
        if (const auto ioWait = ioWait_(payload))
            site.isIoWait = *ioWait != 0;
    }
    return site;
}

ThreadState WaitSites::stateOf(Row row) const
{
    const ThreadState state = states_.rows[row].state;
    return state == ThreadState::Blocked && areRecorded() && of(row).isIoWait == true ? ThreadState::IoWait : state;
}

}  // namespace tracelane

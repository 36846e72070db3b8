#include "core/readers/perf/call_chains.h"

#include "core/base/text.h"
#include "core/readers/common/stored_types.h"
#include "core/readers/perf/symbol_files.h"

#include <algorithm>
#include <fmt/format.h>

namespace tracelane::perf {

TRACELANE_STORED(SymbolFile, kind, lowestAddress, offsetOfLowestAddress, symbols)

namespace {

constexpr std::int32_t kernelPid = -1;
constexpr std::string_view kernelPath = "[kernel.kallsyms]";

struct Region {
    std::uint64_t start = 0;
    std::uint64_t size = 0;
    std::uint64_t fileOffset = 0;
    TimeNs since = 0;
    std::string path;
};
TRACELANE_STORED(Region, start, size, fileOffset, since, path)

class CallChainDecoder final : public StackDecoder {
public:
    CallChainDecoder(ByteOrder order, const AddressSpaces& spaces, SymbolFiles files)
        : order_(order), parents_(spaces.parents), files_(std::move(files))
    {
        for (const auto& [mapping, time] : spaces.mappings)
            regions_[mapping.pid].push_back(
                {mapping.start, mapping.size, mapping.fileOffset, time, std::string(mapping.path)});
    }

    explicit CallChainDecoder(Bytes state)
    {
        restoreFrom(state, [this](auto& archive) { archive(order_, regions_, parents_, files_); });
    }

    [[nodiscard]] std::string state() const override
    {
        return storedBytes([this](auto& archive) { archive(order_, regions_, parents_, files_); });
    }

    [[nodiscard]] std::vector<StackFrame> decode(const Trace& trace, EventIndex event, Bytes chain) const override
    {
        constexpr std::uint64_t lowestMarker = ~std::uint64_t{4094};
        constexpr std::uint64_t kernelMarker = ~std::uint64_t{127};

        std::vector<StackFrame> frames;
        ByteReader reader(chain, order_);
        std::optional<bool> inKernel;
        for (std::uint64_t left = reader.u64(); left > 0 && reader.remaining() >= 8; --left) {
            const std::uint64_t address = reader.u64();
            if (address >= lowestMarker)
                inKernel = address == kernelMarker;
            else if (inKernel.value_or(address >> 63 != 0))
                frames.push_back(kernelFrame(trace, address));
            else
                frames.push_back(userFrame(trace.thread(event).pid.value_or(0), trace.time(event), address));
        }
        return frames;
    }

private:
    // The latest mapping of the address that existed by then; else a later one, since simpleperf reports them late.
    [[nodiscard]] const Region* findRegion(std::int32_t pid, TimeNs time, std::uint64_t address) const
    {
        constexpr std::ptrdiff_t mostOverlapping = 64;
        const auto space = regions_.find(pid);
        if (space == regions_.end())
            return nullptr;
        const auto rank = [time](const Region& region) { return region.since <= time ? region.since : -region.since; };
        const auto end = std::ranges::upper_bound(space->second, address, {}, &Region::start);
        const Region* best = nullptr;
        for (auto region = end - std::min(end - space->second.begin(), mostOverlapping); region != end; ++region) {
            if (address - region->start < region->size && (!best || rank(*region) >= rank(*best)))
                best = &*region;
        }
        return best;
    }

    [[nodiscard]] StackFrame frameIn(const Region* region, std::uint64_t address) const
    {
        StackFrame frame{.address = address, .module = region ? region->path : ""};
        const auto found = files_.find(frame.module);
        if (!region || found == files_.end())
            return frame;

        const SymbolFile& file = found->second;
        std::uint64_t inFile = address - region->start;
        if (file.kind == SymbolFile::Kind::Dex)
            inFile += region->fileOffset;
        else if (file.kind == SymbolFile::Kind::Module)
            inFile += file.lowestAddress - file.offsetOfLowestAddress.value_or(0);
        else if (file.kind == SymbolFile::Kind::Elf && file.offsetOfLowestAddress.value_or(UINT64_MAX) != UINT64_MAX)
            inFile += file.lowestAddress + region->fileOffset - *file.offsetOfLowestAddress;
        else if (file.kind == SymbolFile::Kind::Elf)
            inFile += file.lowestAddress;
        else
            inFile = address;
        if (const SymbolMap::Symbol* symbol = file.symbols.find(inFile)) {
            frame.symbol = symbol->name;
            frame.symbolOffset = inFile - symbol->address;
        }
        return frame;
    }

    [[nodiscard]] StackFrame kernelFrame(const Trace& trace, std::uint64_t address) const
    {
        StackFrame frame = frameIn(findRegion(kernelPid, latestTime, address), address);
        if (frame.module.empty() || frame.module.starts_with(kernelPath))
            frame.module = kernelPath;
        if (const SymbolMap::Symbol* symbol = trace.symbols().functions.find(address); symbol && frame.symbol.empty()) {
            frame.symbol = symbol->name;
            frame.symbolOffset = address - symbol->address;
            if (!symbol->module.empty())
                frame.module = fmt::format("[{}]", symbol->module);
        }
        return frame;
    }

    // A forked process starts with its parent's mappings.
    [[nodiscard]] StackFrame userFrame(std::int32_t pid, TimeNs time, std::uint64_t address) const
    {
        constexpr int mostAncestors = 8;
        const Region* region = findRegion(pid, time, address);
        for (int step = 0; !region && step < mostAncestors && parents_.contains(pid); ++step) {
            pid = parents_.at(pid);
            region = findRegion(pid, time, address);
        }
        return frameIn(region, address);
    }

    ByteOrder order_ = ByteOrder::Little;
    std::map<std::int32_t, std::vector<Region>> regions_;  // Each by start.
    std::map<std::int32_t, std::int32_t> parents_;
    SymbolFiles files_;
};

// perf notes where one symbol was, usually _text. The kernel lies elsewhere after each boot.
bool isOfAnotherBoot(const SymbolMap& kallsyms, const AddressSpaces& spaces)
{
    return std::ranges::any_of(spaces.mappings, [&](const auto& entry) {
        const Mapping& mapping = entry.first;
        if (mapping.pid != kernelPid || !mapping.path.starts_with(kernelPath) || mapping.fileOffset == 0)
            return false;
        const auto& symbols = kallsyms.symbols();
        const auto anchor =
            std::ranges::find(symbols, mapping.path.substr(kernelPath.size()), &SymbolMap::Symbol::name);
        return anchor != symbols.end() && anchor->address != mapping.fileOffset;
    });
}

}  // namespace

std::shared_ptr<const StackDecoder> restoredCallChainDecoder(Bytes state)
{
    return std::make_shared<CallChainDecoder>(state);
}

void attachSymbols(const Container& container, const SideRecords& side, const ReadOptions& options,
                   TraceBuilder& builder)
{
    SymbolFiles files;
    try {
        files = readSymbolFiles(container);
    } catch (const Malformed& malformed) {
        builder.addProblem(
            {"damaged_symbols", Severity::Warning, 1,
             fmt::format("The symbol tables are damaged ({}), so addresses are shown without names. Copy "
                         "the file again.",
                         printable(malformed.what()))});
    }

    SymbolMap& functions = builder.symbols.functions;
    if (!side.kallsyms.empty())
        functions = SymbolMap::fromKallsyms(side.kallsyms);
    if (const auto kernel = files.find(kernelPath); functions.empty() && kernel != files.end())
        functions = kernel->second.symbols;
    if (isOfAnotherBoot(options.kallsyms, side.addressSpaces)) {
        builder.addProblem({"wrong_kallsyms", Severity::Warning, 1,
                            "The supplied kallsyms has the kernel at another address than the recording, so its names "
                            "are wrong. Supply /proc/kallsyms of the same boot."});
    }

    if (std::ranges::none_of(container.attrs.all(), &Attr::hasCallChain))
        return;
    builder.stackDecoder = std::make_shared<CallChainDecoder>(container.order, side.addressSpaces, std::move(files));
    if (functions.empty() && options.kallsyms.empty()) {
        builder.addProblem({"no_symbols", Severity::Note, 1,
                            "The recording has call chains but no kernel symbols. Supply /proc/kallsyms of the same "
                            "boot with --kallsyms."});
    }
}

}  // namespace tracelane::perf

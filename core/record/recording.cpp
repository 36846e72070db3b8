#include "core/record/recording.h"

#include "core/readers/tracedat/ring_page.h"

namespace tracelane::record {
namespace {

TimeNs steadyNow()
{
    return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

// Copies the events in the range, and the losses before them. Calls visit(time, payload) and onLoss(count) for each.
template <typename Visit, typename OnLoss>
void repack(Bytes pages, PageLayout layout, TimeRange range, PageWriter& writer, Visit visit, OnLoss onLoss)
{
    const auto addLoss = [&](std::optional<std::uint64_t> count) {
        writer.addLoss(count);
        onLoss(count);
    };
    for (; pages.size() >= layout.size; pages.remove_prefix(layout.size)) {
        const tracedat::RingPage page(pages.substr(0, layout.size), layout.abi);
        if (page.followsLoss && range.contains(static_cast<TimeNs>(page.stamp)))
            addLoss(page.lostCount);
        const bool isIntact = page.isWhole && page.forEachEvent([&](std::uint64_t time, Bytes payload) {
            if (range.contains(static_cast<TimeNs>(time))) {
                writer.addEvent(time, payload);
                visit(time, payload);
            }
        });
        if (!isIntact)
            addLoss(std::nullopt);
    }
}

}  // namespace

Recording::Recording(FileOutput& output, const std::filesystem::path& path, FileDescription description,
                     Mentions mentions)
    : file_(output, path, description), symbols_(SymbolMap::fromKallsyms(description.kallsyms)),
      atStart_(std::move(description)), cpus_(atStart_.cpus.size(), {PageWriter(atStart_.page)}),
      mentions_(std::move(mentions))
{
    atStart_.kallsyms = std::string();
}

Recording::Totals Recording::totals() const
{
    const std::scoped_lock lock(mutex_);
    Totals totals = totals_;
    totals.range.end = std::max(totals.range.end, steadyNow() + clockOffset_);
    return totals;
}

void Recording::addPages(std::size_t cpu, Bytes pages)
{
    Cpu& state = cpus_.at(cpu);
    std::unique_lock lock(mutex_);
    const auto countEvent = [&](std::uint64_t stamp, Bytes payload) {
        const TimeRange moment{static_cast<TimeNs>(stamp), static_cast<TimeNs>(stamp)};
        totals_.range = totals_.events++ == 0 ? moment : totals_.range.united(moment);
        ++state.events;
        mentions_.observe(stamp, payload);
    };
    const auto countLoss = [&](std::optional<std::uint64_t> count) {
        totals_.lost += count.value_or(0);
        totals_.hasUncountedLoss = totals_.hasUncountedLoss || !count;
    };
    repack(pages, atStart_.page, {0, latestTime}, state.writer, countEvent, countLoss);
    if (totals_.events > 0)
        clockOffset_ = std::max(clockOffset_, totals_.range.end - steadyNow());
    lock.unlock();
    if (!state.writer.pages().empty())
        file_.extend(cpu, state.writer.pages());
    state.writer.dropAllButLastPage();
}

FileDescription Recording::description() const
{
    FileDescription now = atStart_;
    const std::scoped_lock lock(mutex_);
    now.kallsyms = mentions_.usedKallsyms(symbols_);
    mentions_.addThreadsTo(now);
    return now;
}

TimeRange Recording::affordable(TimeRange range)
{
    constexpr std::uint64_t mostBytes = std::uint64_t{256} << 20;
    while (range.duration() > 0 && file_.bytesAround(range) > mostBytes)
        range.start += range.duration() / 8 + 1;
    return range;
}

StoragePtr Recording::stretch(TimeRange range, const Job& job)
{
    std::vector<std::uint64_t> sizes;
    std::string pages;
    for (std::size_t cpu = 0; cpu < atStart_.cpus.size(); ++cpu) {
        PageWriter writer(atStart_.page);
        repack(file_.pagesAround(cpu, range, job), atStart_.page, range, writer, [](auto...) {}, [](auto) {});
        sizes.push_back(writer.pages().size());
        pages += writer.pages();
    }
    FileDescription now = description();
    now.notes.isCutOff = false;
    for (auto& [tid, thread] : now.notes.threads)
        thread.firstName = now.lastThreadNames[tid];  // The events that gave the names may lie before the stretch.
    return storageOf(FileHead(now).before(sizes) + pages);
}

}  // namespace tracelane::record

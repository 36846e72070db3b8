#include "core/analysis/mapping/bio_routes.h"

#include "core/analysis/common/cached.h"
#include "core/analysis/common/coverage.h"

#include <algorithm>
#include <memory_resource>
#include <set>

namespace tracelane {
namespace {

bool hasRange(const Io& io)
{
    return io.offset != Io::noOffset && io.size != Io::noSize && io.size > 0;
}

// Each of these bios votes for the offsets of the rows of its size that soon follow it. The true offset is among every
// bio's, and any other is chance.
std::optional<BioRoutes::Placement> votePlacement(const Bios& bios, std::span<const Row> sample, const TopIo& io)
{
    constexpr std::ptrdiff_t reach = 64;
    using Place = std::pair<std::uint32_t, std::uint64_t>;
    std::map<Place, std::set<std::uint64_t>> votes;  // The sectors of those that voted.
    std::set<std::uint64_t> voters;
    for (const Row row : sample) {
        const Bio& bio = bios.rows[row];
        for (const TopIo::Source& source : io.sources()) {
            const BigVector<Io>& rows = source.log->rows;
            const auto later = std::ranges::lower_bound(rows, bio.start, {}, &Io::first);
            for (const Io& next : std::span(later, later + std::min(reach, rows.end() - later))) {
                if (next.kind != bio.kind || !hasRange(next) || next.size != bio.bytes() ||
                    (bio.complete != noEvent && next.first() > bio.complete))
                    continue;
                votes[{source.firstUnit + next.unit, (next.offset >> bioSectorShift) - bio.sector}].insert(bio.sector);
                voters.insert(bio.sector);
            }
        }
    }
    const auto countOf = [](const auto& entry) { return entry.second.size(); };
    const auto best = std::ranges::max_element(votes, {}, countOf);
    if (best == votes.end() || countOf(*best) * 2 <= voters.size() || (countOf(*best) < 3 && best->first.second != 0) ||
        std::ranges::count(votes, countOf(*best), countOf) > 1)
        return std::nullopt;
    return BioRoutes::Placement{best->first.first, best->first.second, true};
}

}  // namespace

class BioRoutes::Linker {
public:
    Linker(BioRoutes& routes, Context& context)
        : routes_(routes), trace_(context.trace), bios_(context.get<Bios>()), io_(context.get<TopIo>()),
          job_(context.job), gaps_(context.trace), taken_(bios_.rows.size())
    {
    }

    void place()
    {
        constexpr std::size_t mostVoters = 256;
        constexpr std::size_t mostDevices = 256;
        std::map<std::uint32_t, std::vector<Row>> samples;
        for (Row row = 0; row < bios_.rows.size(); ++row) {
            const Bio& bio = bios_.rows[row];
            if (bio.hasChildren || !bio.transfers() || (samples.size() == mostDevices && !samples.contains(bio.dev)))
                continue;
            if (std::vector<Row>& sample = samples[bio.dev]; sample.size() < mostVoters)
                sample.push_back(row);
        }
        for (std::uint32_t unit = 0; unit < io_.devs().size(); ++unit)
            routes_.placements_[io_.devs()[unit]] = {unit};
        for (const auto& [dev, sample] : samples) {
            job_.checkStop();
            if (routes_.placements_.contains(dev))
                continue;
            // A disk that has bios of its own has these again among them.
            const auto placement = votePlacement(bios_, sample, io_);
            if (placement && !(io_.areRequests() && samples.contains(io_.devs()[placement->unit])))
                routes_.placements_[dev] = *placement;
        }
    }

    void link(const TopIo::Source& source)
    {
        const BigVector<Io>& rows = source.log->rows;
        const auto lastUnit = source.firstUnit + static_cast<std::uint32_t>(source.log->deviceOfUnit.size());
        Row nextBio = 0;
        for (Row row = 0; row < rows.size(); ++row) {
            checkStopAt(job_, row);
            for (; nextBio < bios_.rows.size() && bios_.rows[nextBio].start < rows[row].first(); ++nextBio) {
                const Bio& bio = bios_.rows[nextBio];
                const Placement* place = bio.hasChildren || bio.sectors == 0 ? nullptr : routes_.placementOf(bio.dev);
                if (place && place->unit >= source.firstUnit && place->unit < lastUnit)
                    wait({place->unit, bio.kind, bio.sector + place->offset}, {nextBio, 0, bio.sectors});
            }
            if (hasRange(rows[row]))
                take(source.firstRow + row, source.firstUnit + rows[row].unit, rows[row]);
            routes_.partStarts_.push_back(static_cast<std::uint32_t>(routes_.parts_.size()));
        }
        waiting_.clear();
    }

    // Children come after their parents, so going backwards a partition finds its child's answer.
    void findCompletions()
    {
        for (auto row = static_cast<Row>(bios_.rows.size()); row-- > 0;) {
            const Bio& bio = bios_.rows[row];
            Route& route = routes_.routes_[row];
            const Placement* place = bio.hasChildren ? nullptr : routes_.placementOf(bio.dev);
            const bool endsWithItsRequests = place && !place->isInferred && taken_[row] == bio.sectors;
            if (bio.complete != noEvent || (!endsWithItsRequests && !(bio.isPartition && bio.hasChildren)))
                route.completion = bio.complete;
            if (bio.parent != noRow && bios_.rows[bio.parent].isPartition)
                routes_.routes_[bio.parent].completion = route.completion;
        }
    }

private:
    struct Key {
        std::uint32_t unit;
        IoKind kind;
        std::uint64_t sector;
        auto operator<=>(const Key&) const = default;
    };

    // A bio that has waited through a loss, or for long, has more likely lost its request than got a twin.
    void wait(const Key& key, BioPart part)
    {
        constexpr TimeNs longestTwins = 1'000'000'000;
        for (auto twin = waiting_.lower_bound(key); twin != waiting_.end() && twin->first == key;) {
            const TimeRange since{trace_.time(bios_.rows[twin->second.bio].start),
                                  trace_.time(bios_.rows[part.bio].start)};
            if (since.duration() <= longestTwins && !gaps_.during(since))
                break;
            twin = waiting_.erase(twin);
        }
        waiting_.emplace(key, part);
    }

    // Cuts the row's range out of the waiting bios, oldest first where two lie on one sector.
    void take(Row row, std::uint32_t unit, const Io& io)
    {
        const auto isOnUnit = [&](auto place) { return place->first.unit == unit && place->first.kind == io.kind; };
        std::uint64_t at = io.offset >> bioSectorShift;
        const std::uint64_t end = at + (io.size >> bioSectorShift);
        while (at < end) {
            auto found = waiting_.lower_bound({unit, io.kind, at});
            if (found != waiting_.begin() && (found == waiting_.end() || found->first != Key{unit, io.kind, at})) {
                const auto before = std::prev(found);
                if (isOnUnit(before) && before->first.sector + before->second.sectors > at)
                    found = before;
            }
            if (found == waiting_.end() || !isOnUnit(found) || found->first.sector >= end)
                return;
            const auto [key, whole] = *found;
            waiting_.erase(found);
            at = std::max(at, key.sector);
            const auto head = static_cast<std::uint32_t>(at - key.sector);
            const auto sectors = static_cast<std::uint32_t>(std::min<std::uint64_t>(whole.sectors - head, end - at));
            at += sectors;
            if (head > 0)
                waiting_.emplace(key, BioPart{whole.bio, whole.offset, head});
            if (const std::uint32_t used = head + sectors; used < whole.sectors)
                waiting_.emplace(Key{unit, io.kind, at}, BioPart{whole.bio, whole.offset + used, whole.sectors - used});
            addPart(row, io, {whole.bio, whole.offset + head, sectors});
        }
    }

    void addPart(Row row, const Io& io, BioPart part)
    {
        Route& route = routes_.routes_[part.bio];
        route.completion = route.firstIo == noRow ? io.end : std::max(route.completion, io.end);
        route.firstIo = std::min(route.firstIo, row);
        route.lastIo = row;
        taken_[part.bio] += part.sectors;
        routes_.parts_.push_back(part);
    }

    BioRoutes& routes_;
    const Trace& trace_;
    const Bios& bios_;
    const TopIo& io_;
    const Job& job_;
    Gaps gaps_;
    std::vector<std::uint32_t> taken_;
    std::pmr::unsynchronized_pool_resource pool_;
    std::pmr::multimap<Key, BioPart> waiting_{&pool_};
};

BioRoutes BioRoutes::compute(Context& context)
{
    BioRoutes routes;
    const Bios& bios = context.get<Bios>();
    if (bios.rows.empty())
        return routes;
    const auto link = [&] {
        const TopIo& io = context.get<TopIo>();
        routes.routes_.resize(bios.rows.size());
        routes.partStarts_.reserve(io.size() + 1);
        routes.partStarts_.push_back(0);
        Linker linker(routes, context);
        linker.place();
        for (const TopIo::Source& source : io.sources())
            linker.link(source);
        linker.findCompletions();
    };
    cached(context, "bio routes", link, routes.placements_, routes.routes_, routes.parts_, routes.partStarts_);
    return routes;
}

std::span<const BioPart> BioRoutes::partsOf(Row io) const
{
    if (partStarts_.empty())
        return {};
    return {parts_.data() + partStarts_[io], parts_.data() + partStarts_[io + 1]};
}

const BioRoutes::Placement* BioRoutes::placementOf(std::uint32_t dev) const
{
    const auto found = placements_.find(dev);
    return found == placements_.end() ? nullptr : &found->second;
}

}  // namespace tracelane

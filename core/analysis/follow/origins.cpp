#include "core/analysis/follow/origins.h"

#include "core/analysis/common/cached.h"
#include "core/analysis/common/recorded.h"
#include "core/analysis/follow/file_finder.h"

#include <algorithm>
#include <fmt/ranges.h>
#include <numeric>
#include <set>
#include <utility>

namespace tracelane {
namespace {

// dm-verity reads its hashes from the device that its data lies on, behind that data, and for nobody's bio.
class HashReads {
public:
    HashReads(const Bios& bios, const Volumes& volumes) : volumes_(volumes)
    {
        std::set<std::uint32_t> written;
        for (const Bio& bio : bios.rows) {
            if (bio.isInferred && bio.kind == IoKind::Read)
                dataEnds_[bio.dev] = std::max(dataEnds_[bio.dev], bio.end());
            else if (bio.kind == IoKind::Write)
                written.insert(bio.dev);
        }
        std::erase_if(dataEnds_, [&](const auto& entry) { return written.contains(entry.first); });
    }

    [[nodiscard]] bool has(const Bio& bio) const
    {
        const auto data = dataEnds_.find(bio.dev);
        return data != dataEnds_.end() && bio.sector >= data->second && !volumes_.on(bio.dev);
    }

private:
    const Volumes& volumes_;
    std::map<std::uint32_t, std::uint64_t> dataEnds_;
};

class OriginFinder {
public:
    OriginFinder(IoOrigins& origins, Context& context)
        : origins_(origins), trace_(context.trace), job_(context.job), io_(context.get<TopIo>()),
          bios_(context.get<Bios>()), routes_(context.get<BioRoutes>()), work_(context.get<FileSystemWork>()),
          hashReads_(bios_, context.get<Volumes>()), finder_(context)
    {
        for (const EventType& type : trace_.types())
            flags_.emplace_back(&type, "rwbs");
        for (const StoredDevice& device : trace_.info().layout.devices) {
            if (device.fs == "swap")
                swapDevs_.insert(device.dev);
        }
    }

    void find()
    {
        origins_.shares.reserve(io_.size() + 2 * bios_.rows.size());
        explainInTimeOrder();
        for (Row row = 0; row < io_.size() && !bios_.rows.empty(); ++row) {
            checkStopAt(job_, row);
            shareOutBios(row);
        }
        for (Row row = 0; row < bios_.rows.size() && io_.size() == 0; ++row) {
            if (bios_.rows[row].parent == noRow)
                shareOutBio(noRow, {row, 0, bios_.rows[row].sectors});
        }
        if (!std::ranges::is_sorted(origins_.shares, {}, &IoShare::io))
            std::ranges::stable_sort(origins_.shares, {}, &IoShare::io);
        followLoops();
    }

private:
    // Submitted bios, and requests that have none, meet the file systems' events in the order that they happened.
    void explainInTimeOrder()
    {
        std::vector<Row> alone;
        for (Row row = 0; row < io_.size(); ++row) {
            if (io_[row].transferred() > 0 && routes_.partsOf(row).empty())
                alone.push_back(row);
        }
        const auto submittedOf = [this](Row row) { return io_[row].submitted(); };
        if (!finder_.types().empty())
            std::ranges::stable_sort(alone, {}, submittedOf);

        auto nextAlone = alone.begin();
        Row nextBio = 0;
        pieceStarts_.assign(1, 0);
        const auto explainBefore = [&](std::uint64_t event) {
            for (std::size_t step = 1;; ++step) {
                checkStopAt(job_, step);
                const std::uint64_t ofBio = nextBio < bios_.rows.size() ? bios_.rows[nextBio].start : UINT64_MAX;
                const std::uint64_t ofRequest = nextAlone != alone.end() ? submittedOf(*nextAlone) : UINT64_MAX;
                if (std::min(ofBio, ofRequest) >= event)
                    return;
                if (ofBio <= ofRequest) {
                    explainBio(bios_.rows[nextBio++]);
                    continue;
                }
                if (std::cmp_less(Trace::fetchAhead, alone.end() - nextAlone)) {
                    if (const EventIndex later = submittedOf(nextAlone[Trace::fetchAhead]); later != noEvent)
                        trace_.prefetch(later);
                }
                explainRequest(*nextAlone++);
            }
        };
        trace_.forEach(finder_.types(), job_, [&](EventIndex event) {
            explainBefore(event);
            finder_.learn(event);
        });
        explainBefore(UINT64_MAX);
    }

    void explain(const Bio& bio, std::vector<FilePiece>& pieces)
    {
        if (hashReads_.has(bio) || swapDevs_.contains(bio.dev))
            pieces.push_back({bio.sectors, swapDevs_.contains(bio.dev) ? Purpose::Swap : Purpose::Verity});
        else
            finder_.explain(bio, pieces);
    }

    void explainBio(const Bio& bio)
    {
        if (bio.parent == noRow && bio.transfers())
            explain(bio, pieces_);
        pieceStarts_.push_back(static_cast<std::uint32_t>(pieces_.size()));
    }

    void explainRequest(Row row)
    {
        const Io& io = io_[row];
        const IoShare whole{.io = row, .submitted = io.submitted(), .bytes = io.size};
        if (io.submitted() == noEvent || io.size % (1U << bioSectorShift) != 0)
            return add(whole, {}, 0);
        const Bytes flags = flags_[trace_.typeId(whole.submitted)](trace_.payload(whole.submitted));
        ownPieces_.clear();
        explain({.sector = io.offset >> bioSectorShift,
                 .sectors = io.size >> bioSectorShift,
                 .dev = io.offset == Io::noOffset ? 0 : io_.devOfRow(row),
                 .start = whole.submitted,
                 .kind = io.kind,
                 .isReadAhead = flags.find('A') != Bytes::npos,
                 .isMetadata = flags.find('M') != Bytes::npos},
                ownPieces_);
        for (const FilePiece& piece : ownPieces_)
            add({.io = row, .submitted = whole.submitted, .bytes = piece.sectors << bioSectorShift}, piece, 0);
    }

    void shareOutBios(Row row)
    {
        std::uint64_t rest = routes_.partsOf(row).empty() ? 0 : io_[row].transferred();
        for (const BioPart& part : routes_.partsOf(row))
            rest -= std::min(rest, shareOutBio(row, part));
        if (rest > 0)
            origins_.shares.push_back({.io = row, .bytes = static_cast<std::uint32_t>(rest)});
    }

    // Gives the bytes that it shared out.
    std::uint64_t shareOutBio(Row row, const BioPart& part)
    {
        const auto [root, offset] = bios_.rootOf(part.bio);
        const std::uint64_t first = offset + part.offset;
        std::uint64_t at = 0;
        std::uint64_t bytes = 0;
        for (std::uint32_t place = pieceStarts_[root]; place < pieceStarts_[root + 1]; ++place) {
            const FilePiece& piece = pieces_[place];
            const std::uint64_t from = std::max(at, first);
            const std::uint64_t to = std::min(at + piece.sectors, first + part.sectors);
            if (from < to) {
                const auto size = static_cast<std::uint32_t>((to - from) << bioSectorShift);
                add({.io = row, .bio = root, .submitted = bios_.rows[root].start, .bytes = size}, piece, from - at);
                bytes += size;
            }
            at += piece.sectors;
        }
        return bytes;
    }

    void add(IoShare share, const FilePiece& piece, std::uint64_t skipped)
    {
        if (share.submitted != noEvent) {
            // A commit may write files' data before its own blocks. What a collection moves is no file's own I/O.
            const Purpose work = work_.purposeAt(share.submitted);
            const bool isWork = work != Purpose::Unknown && (work != Purpose::Journal || !piece.file);
            share.purpose = isWork ? work : piece.purpose;
            if (!isWork && piece.file) {
                share.file = placeOf(piece.file);
                share.isInferred = piece.isInferred;
                if (piece.fileSector < IoShare::noSector - skipped)
                    share.fileSector = static_cast<std::uint32_t>(piece.fileSector + skipped);
            }
            const bool isOwn = isWork || (work == Purpose::Unknown && !work_.isForOthers(share.submitted));
            share.origin = !isWork && piece.dirtied != noEvent ? piece.dirtied : isOwn ? share.submitted : noEvent;
        }
        origins_.shares.push_back(share);
    }

    std::uint32_t placeOf(FileId file)
    {
        const auto [place, isNew] = places_.try_emplace(file, static_cast<std::uint32_t>(origins_.files.size()));
        if (isNew)
            origins_.files.push_back(file);
        return place->second;
    }

    // A loop device's worker reads and writes for whoever's request is in flight there, if that is one thread.
    void followLoops()
    {
        constexpr std::ptrdiff_t mostInFlight = 256;
        std::vector<const IoShare*> loops;
        for (const IoShare& share : origins_.shares) {
            if (share.io != noRow && isLoopDevice(io_.devOfRow(share.io)) && io_[share.io].isPaired())
                loops.push_back(&share);
        }
        if (loops.empty())
            return;
        for (IoShare& share : origins_.shares) {
            const EventIndex event = share.origin != noEvent ? share.origin : share.submitted;
            if (event == noEvent || !work_.isForOthers(event) || isLoopDevice(io_.devOfRow(share.io)) ||
                share.purpose > Purpose::Metadata)
                continue;
            const auto later = std::ranges::upper_bound(loops, event, {}, [&](auto* of) { return io_[of->io].start; });
            std::optional<EventIndex> only;
            for (const IoShare* loop : std::span(later - std::min(mostInFlight, later - loops.begin()), later)) {
                if (io_[loop->io].end < event || io_[loop->io].kind != io_[share.io].kind)
                    continue;
                const bool agrees = !only || (*only != noEvent && loop->origin != noEvent &&
                                              trace_.threadId(*only) == trace_.threadId(loop->origin));
                only = agrees ? loop->origin : noEvent;
            }
            share.origin = only.value_or(noEvent);
        }
    }

    IoOrigins& origins_;
    const Trace& trace_;
    const Job& job_;
    const TopIo& io_;
    const Bios& bios_;
    const BioRoutes& routes_;
    const FileSystemWork& work_;
    HashReads hashReads_;
    FileFinder finder_;
    std::vector<TextField> flags_;  // By type.
    std::set<std::uint32_t> swapDevs_;
    std::vector<FilePiece> pieces_;
    std::vector<std::uint32_t> pieceStarts_;  // By bio, and one more.
    std::vector<FilePiece> ownPieces_;
    std::map<FileId, std::uint32_t> places_;
};

void findWhatIsMissing(IoOrigins& origins, Context& context)
{
    for (const IoShare& share : origins.shares) {
        origins.hasUnexplained |= share.isUnexplained();
        origins.hasInferred |= share.isInferred;
        origins.lacksOrigins |= share.isUnexplained() && share.origin == noEvent;
    }

    std::set<std::string_view> forPurposes;
    const auto need = [&](std::set<std::string_view>& list, std::string_view type) {
        if (!wasRecorded(context.trace, type))
            list.insert(type);
    };
    need(forPurposes, Bios::queueEvent);
    need(forPurposes, Bios::remapEvent);
    std::set<std::string_view> forFiles;
    std::set<std::string_view> forWriters;
    for (const auto& [dev, system] : context.get<Volumes>().byDev) {
        for (const std::string_view type : system->pauseEvents)
            need(forPurposes, type);
        if (std::ranges::none_of(system->extents, &EventReader<Extent>::type))
            forFiles.insert(system->recordForFiles);
        if (!system->seesAllWrites)
            forWriters.insert(system->recordForWrites);
    }
    origins.missingForSubmitters = fmt::format("{}", fmt::join(forPurposes, ", "));
    forPurposes.merge(forFiles);
    forWriters.insert(forPurposes.begin(), forPurposes.end());
    origins.missingForPurposes = fmt::format("{}", fmt::join(forPurposes, ", "));
    origins.missingForOrigins = fmt::format("{}", fmt::join(forWriters, ", "));
}

}  // namespace

IoOrigins IoOrigins::compute(Context& context)
{
    IoOrigins origins;
    const auto find = [&] {
        OriginFinder(origins, context).find();
        findWhatIsMissing(origins, context);
    };
    cached(context, "origins", find, origins);
    return origins;
}

std::span<const IoShare> IoOrigins::sharesOf(Row io) const
{
    const auto found = std::ranges::equal_range(shares, io, {}, &IoShare::io);
    return {found.begin(), found.end()};
}

const IoShare* IoOrigins::mainShareOf(Row io) const
{
    const std::span<const IoShare> all = sharesOf(io);
    if (all.size() <= 1)
        return all.empty() ? nullptr : all.data();
    std::map<std::pair<std::uint32_t, Purpose>, std::uint64_t> bytes;
    for (const IoShare& share : all)
        bytes[{share.file, share.purpose}] += share.bytes;
    return &*std::ranges::max_element(
        all, {}, [&](const IoShare& share) { return std::pair(bytes[{share.file, share.purpose}], share.bytes); });
}

}  // namespace tracelane

#include "core/analysis/files/file_system.h"

#include "core/analysis/common/cached.h"

#include <algorithm>
#include <array>
#include <fmt/ranges.h>
#include <utility>

namespace tracelane {

std::optional<std::string_view> nameOf(Purpose purpose)
{
    constexpr auto names = std::to_array<std::string_view>(
        {"", "data", "readahead", "metadata", "journal", "checkpoint", "gc", "verity", "swap"});
    return purpose == Purpose::Unknown ? std::nullopt : std::optional(names.at(static_cast<std::size_t>(purpose)));
}

FileId fileIn(Bytes payload, const NumberField& dev, const NumberField& ino)
{
    return {static_cast<std::uint32_t>(dev(payload).value_or(0)), ino(payload).value_or(0)};
}

EventReader<Announcement> announcing(const EventType* type, Announcement::Kind kind, std::string_view offset,
                                     std::string_view bytes, int shift)
{
    const NumberField dev(type, "dev");
    const NumberField ino(type, {"ino", "nid"});
    const NumberField isWrite(type, "rw");
    const NumberField from(type, {offset, "ki_pos"});
    const NumberField length(type, bytes);
    const Direction usual = kind == Announcement::Kind::Writeback ? Direction::Write
                            : kind == Announcement::Kind::Direct  ? Direction::Either
                                                                  : Direction::Read;
    return {type, [=](Bytes payload) -> std::optional<Announcement> {
                const auto inBytes = [&](const NumberField& field) {
                    return field(payload) ? *field(payload) << shift : Announcement::unknown;
                };
                const auto flag = isWrite(payload);
                return Announcement{kind, fileIn(payload, dev, ino), inBytes(from), inBytes(length),
                                    !flag              ? usual
                                    : (*flag & 1) != 0 ? Direction::Write
                                                       : Direction::Read};
            }};
}

bool hasLargePages(const Trace& trace)
{
    return trace.info().kernel.ends_with("16k");
}

FileSystems FileSystems::compute(Context& context)
{
    FileSystems systems;
    for (const auto& describe : offers().fileSystems)
        systems.all.push_back(&describe(context));
    return systems;
}

std::string FileSystems::list(std::string_view FileSystem::* events) const
{
    std::vector<std::string_view> names;
    for (const FileSystem* system : all) {
        if (!(system->*events).empty())
            names.push_back(system->*events);
    }
    return fmt::format("{}", fmt::join(names, ", "));
}

Volumes Volumes::compute(Context& context)
{
    const Trace& trace = context.trace;
    std::vector<const EventType*> types;
    std::vector<const FileSystem*> systemOfType(trace.types().size());
    for (const FileSystem* system : context.get<FileSystems>().all) {
        const auto add = [&](const EventType* type) {
            if (type && !system->name.empty()) {
                types.push_back(type);
                systemOfType[type->id] = system;
            }
        };
        std::ranges::for_each(std::array{system->fsync.begin, system->fsync.end}, add);
        std::ranges::for_each(system->bufferedWrites, add);
        std::ranges::for_each(system->others, add);
        std::ranges::for_each(system->extents, add, &EventReader<Extent>::type);
        std::ranges::for_each(system->announcements, add, &EventReader<Announcement>::type);
        std::ranges::for_each(system->bios, add, &EventReader<SubmittedBio>::type);
    }

    std::map<std::uint32_t, TypeId> firstTypes;
    const auto find = [&] {
        const FieldByType devOf(trace, {"dev"});
        std::uint64_t latest = 0;
        trace.forEach(types, context.job, [&](EventIndex event) {
            if (const std::uint64_t dev = devOf(event).value_or(0); dev != 0 && dev != std::exchange(latest, dev))
                firstTypes.try_emplace(static_cast<std::uint32_t>(dev), trace.typeId(event));
        });
    };
    cached(context, "volumes", find, firstTypes);

    Volumes volumes;
    for (const auto& [dev, type] : firstTypes)
        volumes.byDev.emplace(dev, systemOfType[type]);
    return volumes;
}

const FileSystem* Volumes::on(std::uint32_t dev) const
{
    const auto found = byDev.find(dev);
    return found == byDev.end() ? nullptr : found->second;
}

Value Volumes::nameOn(std::uint32_t dev) const
{
    return on(dev) ? Value(on(dev)->name) : Value();
}

FileFields::FileFields(const Trace& trace) : dev_(trace, {"dev", "s_dev"}), ino_(trace, {"ino", "i_ino", "nid"}) {}

}  // namespace tracelane

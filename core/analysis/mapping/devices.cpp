#include "core/analysis/mapping/devices.h"

#include "core/analysis/common/cached.h"
#include "core/analysis/common/columns.h"
#include "core/analysis/common/pause.h"
#include "core/analysis/common/recorded.h"
#include "core/analysis/files/file_system.h"
#include "core/analysis/mapping/bios.h"
#include "core/analysis/mapping/tables.h"
#include "core/analysis/mapping/top_io.h"
#include "core/view/display.h"

#include <algorithm>
#include <fmt/format.h>
#include <set>

namespace tracelane {
namespace {

// What the bios of one device did below it.
struct Descent {
    std::set<std::uint32_t> devs;
    std::optional<std::uint64_t> offset;
    bool isOneStretch = true;
};

void addBioDevices(Devices& devices, Context& context)
{
    const Bios& bios = context.get<Bios>();
    std::map<std::uint32_t, Descent> descents;
    for (Row row = 0; row < bios.rows.size(); ++row) {
        checkStopAt(context.job, row);
        const Bio& bio = bios.rows[row];
        if (StoredDevice& device = devices.byDev[bio.dev]; bio.isPartition || bio.hasChildren)
            device.kind = bio.isPartition ? "partition" : "mapped";
        if (bio.parent == noRow || bio.sectors == 0)
            continue;
        const Bio& above = bios.rows[bio.parent];
        Descent& descent = descents[above.dev];
        const std::uint64_t offset = bio.sector - above.sector - bio.offsetInParent;
        descent.devs.insert(bio.dev);
        descent.isOneStretch &= descent.offset.value_or(offset) == offset && offset <= bio.sector;
        descent.offset = offset;
    }
    // Without remap events a partition is not seen, and what lies on it seems to lie on its disk.
    const bool seesPartitions = wasRecorded(context.trace, Bios::remapEvent);
    for (const auto& [dev, descent] : descents) {
        StoredDevice& device = devices.byDev[dev];
        if (descent.devs.size() == 1 && seesPartitions) {
            device.parentDev = *descent.devs.begin();
            if (descent.isOneStretch)
                device.offsetBytes = *descent.offset << bioSectorShift;
        }
    }
}

// The kernel gives SCSI disks their numbers by rule.
void nameScsiDisk(StoredDevice& device)
{
    constexpr std::uint32_t scsiMajor = 8;
    const std::uint32_t minor = device.dev & 0xfffff;
    if (device.dev >> 20 != scsiMajor || minor > 255)
        return;
    const std::uint32_t partition = minor % 16;
    device.name =
        fmt::format("sd{}{}", static_cast<char>('a' + minor / 16), partition ? std::to_string(partition) : "");
    device.kind = partition ? "partition" : "disk";
    if (partition)
        device.parentDev = device.dev - partition;
}

// A journal's thread is named after its device, as "jbd2/sda3-8", unless that was too long.
void nameAfterThreads(Devices& devices, Context& context)
{
    for (const Pause& pause : context.get<Pauses>().all) {
        if (pause.kind != PauseKind::JournalCommit || !devices.byDev[pause.dev].name.empty())
            continue;
        const std::string thread = context.trace.thread(pause.begin).name.value_or("");
        if (const std::size_t slash = thread.find('/'); slash != std::string::npos && thread.ends_with("-8"))
            devices.byDev[pause.dev].name = thread.substr(slash + 1, thread.size() - slash - 3);
    }
}

using DeviceRow = const StoredDevice*;

// Each device after its parent.
std::vector<DeviceRow> inTreeOrder(const Devices& devices)
{
    std::multimap<std::uint32_t, const StoredDevice*> children;
    for (const auto& [dev, device] : devices.byDev) {
        if (device.parentDev)
            children.emplace(*device.parentDev, &device);
    }
    std::vector<DeviceRow> rows;
    std::set<std::uint32_t> listed;
    for (const bool rootsOnly : {true, false}) {  // A damaged file can make a ring, which has no root.
        for (const auto& [dev, root] : devices.byDev) {
            if (rootsOnly && root.parentDev && devices.byDev.contains(*root.parentDev))
                continue;
            for (std::vector<DeviceRow> pending{&root}; !pending.empty();) {
                DeviceRow next = pending.back();
                pending.pop_back();
                if (!listed.insert(next->dev).second)
                    continue;
                rows.push_back(next);
                const auto [first, last] = children.equal_range(next->dev);
                for (auto child = last; child != first;)
                    pending.push_back((--child)->second);
            }
        }
    }
    return rows;
}

}  // namespace

Devices Devices::compute(Context& context)
{
    Devices devices;
    cached(context, "devices of bios", [&] { addBioDevices(devices, context); }, devices.byDev);
    for (const std::uint32_t dev : context.get<TopIo>().devs())
        devices.byDev[dev].kind = "disk";
    for (const auto& [dev, system] : context.get<Volumes>().byDev)
        devices.byDev[dev].fs = system->name;
    nameAfterThreads(devices, context);
    devices.byDev.erase(0);
    for (auto& [dev, device] : devices.byDev) {
        device.dev = dev;
        nameScsiDisk(device);
        if (isLoopDevice(dev))
            device.kind = "loop";
    }
    for (const StoredDevice& stored : context.trace.info().layout.devices)
        devices.byDev[stored.dev] = stored;
    return devices;
}

std::string Devices::describe(std::uint32_t dev) const
{
    const auto found = byDev.find(dev);
    if (found == byDev.end() || found->second.name.empty())
        return deviceText(dev);
    return fmt::format("{} ({})", printable(found->second.name), deviceText(dev));
}

Table makeDeviceTable(Context& context)
{
    const Trace& trace = context.trace;
    const bool isStored = !trace.info().layout.devices.empty();
    const bool seesTree = isStored || notRecorded(trace, {Bios::queueEvent, Bios::remapEvent}).empty();
    constexpr std::string_view forTree = "block:block_bio_queue and block:block_bio_remap";
    constexpr std::string_view forNames = "with tracelane-cli record, which stores names and mounts";
    const auto text = [](std::string StoredDevice::* member) {
        return [member](DeviceRow row) { return (row->*member).empty() ? Value() : Value(Bytes(row->*member)); };
    };

    RecordTable<DeviceRow> rows(inTreeOrder(context.get<Devices>()));
    rows.table.rowNoun = "device";
    addDeviceColumn(rows.table, rows.perRow([](DeviceRow row) { return row->dev; })).key();
    addColumn(rows, "name", "Name", Unit::Text, text(&StoredDevice::name)).partlyKnownUnless(isStored, forNames);
    addColumn(rows, "kind", "Kind", Unit::Text, text(&StoredDevice::kind)).help("disk, partition, mapped or loop");
    addColumn(rows, "parent_dev", "Lies on", Unit::Device,
              [](DeviceRow row) { return row->parentDev ? Value(statDevice(*row->parentDev)) : Value(); })
        .help("Empty for a disk, and for a device that lies on several")
        .partlyKnownUnless(seesTree, forTree);
    addColumn(rows, "offset_bytes", "Offset", Unit::Offset, [](DeviceRow row) { return row->offsetBytes; })
        .help("Where it starts on the device that it lies on. Empty if it is in several pieces")
        .partlyKnownUnless(seesTree, forTree);
    addColumn(rows, "fs", "File system", Unit::Text, text(&StoredDevice::fs));
    addColumn(rows, "mount", "Mounted on", Unit::Text, text(&StoredDevice::mount))
        .partlyKnownUnless(isStored, forNames);
    addColumn(rows, "target", "Target", Unit::Text, text(&StoredDevice::target))
        .help("What a mapped device does, such as linear or verity")
        .hidden(!isStored);
    return std::move(rows.table);
}

}  // namespace tracelane

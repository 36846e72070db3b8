#include "core/analysis/ufs/ufs_hosts.h"

#include "core/analysis/scsi/scsi_standard.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <fmt/format.h>

namespace tracelane {
namespace {

struct ScsiAddress {
    std::uint64_t host = 0;
    std::uint64_t lun = 0;
};

// "host:channel:id:lun". A PCI address also has colons, but only two.
std::optional<ScsiAddress> parseScsiAddress(Bytes name)
{
    std::array<std::uint64_t, 4> parts{};
    for (std::size_t part = 0; part < parts.size(); ++part) {
        const auto [stop, error] = std::from_chars(name.data(), name.data() + name.size(), parts[part]);
        name.remove_prefix(static_cast<std::size_t>(stop - name.data()));
        const bool isLast = part + 1 == parts.size();
        if (error != std::errc() || (isLast ? !name.empty() : !name.starts_with(':')))
            return std::nullopt;
        name.remove_prefix(isLast ? 0 : 1);
    }
    return ScsiAddress{parts[0], parts[3]};
}

std::string hostNameOf(const UfsHosts::Source& source)
{
    if (isUfsHostName(source.id.name))
        return std::string(source.id.name);
    return std::string(source.upiuHost && isUfsHostName(source.upiuHost->name) ? source.upiuHost->name : "");
}

// Equal for sources of one host, and empty where nothing tells.
std::string hostIdentityOf(const UfsHosts::Source& source)
{
    if (source.id.hba != 0)
        return fmt::format("at {:#x}", source.id.hba);
    if (const auto address = parseScsiAddress(source.id.name))
        return fmt::format("scsi {}", address->host);
    if (const std::string name = hostNameOf(source); !name.empty())
        return "named " + name;
    if (source.upiuHost && source.upiuHost->hba != 0)
        return fmt::format("at {:#x}", source.upiuHost->hba);
    return source.upiuHost && !source.upiuHost->name.empty() ? fmt::format("at {}", source.upiuHost->name) : "";
}

}  // namespace

bool isUfsHostName(Bytes name)
{
    return !name.empty() && !name.starts_with("0x") && !parseScsiAddress(name);
}

std::optional<UfsHosts::SourceIndex> UfsHosts::sourceOf(const UfsDeviceId& id)
{
    if (!sources_.empty() && sources_[latest_].id == id)
        return latest_;
    if (const auto found = sourceIndexes_.find(id); found != sourceIndexes_.end())
        return latest_ = found->second;
    if (sources_.size() == IoLog::unitLimit)
        return std::nullopt;

    const UfsDeviceId owner = id.hba != 0    ? UfsDeviceId{.hba = id.hba}
                              : id.sdev != 0 ? UfsDeviceId{.sdev = id.sdev}
                                             : id;
    const auto space = tagSpaces_.try_emplace(owner, static_cast<std::uint16_t>(tagSpaces_.size())).first;
    latest_ = static_cast<SourceIndex>(sources_.size());
    sources_.push_back(
        {.id = id, .tagSpace = space->second, .isUnit = id.sdev != 0 || (!id.name.empty() && !isUfsHostName(id.name))});
    sourceIndexes_.emplace(id, latest_);
    return latest_;
}

std::optional<UfsHosts::UnitIndex> UfsHosts::unitOf(SourceIndex index, std::optional<std::uint8_t> lun)
{
    Source& from = sources_[index];
    const auto key = from.isUnit ? std::nullopt : lun;
    auto found = from.units.find(key);
    if (found == from.units.end()) {
        if (units_.size() == IoLog::unitLimit)
            return std::nullopt;
        found = from.units.emplace(key, static_cast<UnitIndex>(units_.size())).first;
        const auto address = parseScsiAddress(from.id.name);
        units_.push_back({index, address ? std::optional(scsi::upiuLun(address->lun)) : std::nullopt});
    }
    if (!units_[found->second].lun)
        units_[found->second].lun = lun;
    return found->second;
}

UfsHosts::Resolved UfsHosts::resolve() const
{
    Resolved resolved;
    std::map<std::string, std::uint16_t> hosts;
    std::vector<std::uint16_t> hostOfSource;
    for (const Source& one : sources_) {
        const std::string identity = hostIdentityOf(one);
        if (identity.empty()) {
            resolved.assumedOneHost = true;
            hostOfSource.push_back(0);
            continue;
        }
        const std::uint16_t host = hosts.try_emplace(identity, static_cast<std::uint16_t>(hosts.size())).first->second;
        hostOfSource.push_back(host);
        resolved.names.resize(hosts.size());
        if (resolved.names[host].empty())
            resolved.names[host] = hostNameOf(one);
    }
    if (resolved.assumedOneHost && resolved.names.empty())
        resolved.names.emplace_back();

    for (std::size_t host = 0; host < resolved.names.size(); ++host) {
        if (resolved.names[host].empty()) {
            resolved.names[host] = fmt::format("host{}", host);
            resolved.inventedNames = true;
        }
    }
    for (const LogicalUnit& unit : units_)
        resolved.hostOfUnit.push_back(hostOfSource[unit.source]);
    return resolved;
}

}  // namespace tracelane

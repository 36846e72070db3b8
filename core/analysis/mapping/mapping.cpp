#include "core/analysis/mapping/bios.h"
#include "core/analysis/mapping/tables.h"

#include <algorithm>

namespace tracelane {
namespace {

Item findBio(Context& context, EventIndex event)
{
    constexpr std::ptrdiff_t mostInFlight = 1 << 16;
    const std::string& type = context.trace.type(event).name;
    if (type.find("block_bio_") == std::string::npos && type.find("block_getrq") == std::string::npos)
        return {};
    const BigVector<Bio>& rows = context.get<Bios>().rows;
    const auto after = std::make_reverse_iterator(std::ranges::upper_bound(rows, event, {}, &Bio::start));
    const auto last = after + std::min(mostInFlight, rows.rend() - after);
    const auto found = std::find_if(after, last, [event](const Bio& bio) {
        return bio.start == event || bio.allocated == event || bio.complete == event;
    });
    return found == last ? Item{}
                         : Item{context.table(Bios::tableName).get(), static_cast<Row>(rows.rend() - found - 1)};
}

}  // namespace

void mapping(Offers& offered)
{
    const std::string recordBios = "Record block:block_bio_*, block:block_getrq and block:block_rq_*.";
    offered.tables.push_back({.name = "devices",
                              .title = "Devices",
                              .help = "A row for each disk, partition and mapped device, each after the one it lies on",
                              .whyEmpty = recordBios,
                              .make = makeDeviceTable});
    offered.tables.push_back({.name = std::string(Bios::tableName),
                              .title = "Bios",
                              .help = "A row for each bio, at each device that it passes",
                              .whyEmpty = recordBios,
                              .make = makeBioTable});
    offered.tables.push_back({.name = "layer-summary",
                              .title = "Time by layer",
                              .help = "A row for each device and stage of a bio, such as D2C",
                              .whyEmpty = recordBios,
                              .source = std::string(Bios::tableName),
                              .summarise = summariseLayers});
    offered.lanes.emplace_back(makeMappedDeviceLanes);
    offered.owners.emplace_back(findBio);
}

}  // namespace tracelane

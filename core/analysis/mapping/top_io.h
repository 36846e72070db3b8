#pragma once

#include "core/analysis/analysis.h"
#include "core/analysis/device/io_log.h"

#include <map>

namespace tracelane {

// The topmost layer of I/O that was recorded, as one list: block requests, else the commands of every bus.
class TopIo {
public:
    struct Source {
        const IoLog* log = nullptr;
        std::string_view table;
        Row firstRow = 0;
        std::uint32_t firstUnit = 0;  // A unit is a disk, or a logical unit of a bus.
    };

    [[nodiscard]] static TopIo compute(Context& context);

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] bool areRequests() const { return areRequests_; }
    [[nodiscard]] std::string_view noun() const { return areRequests_ ? "request" : "command"; }
    [[nodiscard]] const std::vector<Source>& sources() const { return sources_; }

    [[nodiscard]] const Io& operator[](Row row) const { return sourceOf(row).log->rows[row - sourceOf(row).firstRow]; }
    [[nodiscard]] std::uint32_t unitOfRow(Row row) const { return sourceOf(row).firstUnit + (*this)[row].unit; }
    [[nodiscard]] std::uint32_t devOfRow(Row row) const { return areRequests_ ? devs_[(*this)[row].unit] : 0; }
    [[nodiscard]] const std::vector<std::uint32_t>& devs() const { return devs_; }  // Of requests, by unit.
    [[nodiscard]] std::optional<std::uint32_t> unitOf(std::uint32_t dev) const;

    [[nodiscard]] std::string_view tableOf(Row row) const { return sourceOf(row).table; }
    [[nodiscard]] Item itemOf(Context& context, Row row) const;
    [[nodiscard]] Row rowOf(Item item) const;  // noRow for an item of another table.

private:
    [[nodiscard]] const Source& sourceOf(Row row) const
    {
        const Source* source = &sources_.back();
        while (source->firstRow > row)
            --source;
        return *source;
    }

    std::vector<Source> sources_;
    std::vector<std::uint32_t> devs_;
    std::map<std::uint32_t, std::uint32_t> units_;
    std::size_t size_ = 0;
    bool areRequests_ = false;
};

// A loop device hands its requests to a file, so the same bytes reach a disk in other requests.
[[nodiscard]] constexpr bool isLoopDevice(std::uint32_t dev)
{
    return dev >> 20 == 7;
}

}  // namespace tracelane

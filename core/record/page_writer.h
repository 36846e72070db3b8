#pragma once

#include "core/tracepoint/event_format.h"

namespace tracelane::record {

struct PageLayout {
    std::uint32_t size = 4096;
    Abi abi;
};

// Packs one CPU's events into ring buffer pages. The kernel hands over many that are nearly empty.
class PageWriter {
public:
    explicit PageWriter(PageLayout layout) : layout_(layout) {}

    void addEvent(std::uint64_t time, Bytes payload);  // The payload is one that came from such a page.
    void addLoss(std::optional<std::uint64_t> count);  // Before the next event.

    // Whole pages. The last one may still gain events.
    [[nodiscard]] const std::string& pages() const { return pages_; }
    void dropAllButLastPage();

private:
    struct PendingLoss {
        std::optional<std::uint64_t> count;
    };

    void startPage(std::uint64_t time, std::size_t firstRecordBytes);

    PageLayout layout_;
    std::string pages_;
    std::size_t used_ = 0;  // Of the last page, after its header.
    std::uint64_t time_ = 0;
    std::optional<PendingLoss> lossBeforePage_;
    std::optional<PendingLoss> lossBeforeNext_;
};

}  // namespace tracelane::record

#include "core/record/page_writer.h"

#include "core/readers/tracedat/ring_page.h"

#include <utility>

namespace tracelane::record {

using tracedat::RingPage;

void PageWriter::addLoss(std::optional<std::uint64_t> count)
{
    if (lossBeforeNext_)
        count = count && lossBeforeNext_->count ? std::optional(*count + *lossBeforeNext_->count) : std::nullopt;
    lossBeforeNext_ = {count};
}

void PageWriter::startPage(std::uint64_t time, std::size_t firstRecordBytes)
{
    pages_.append(layout_.size, '\0');
    std::memcpy(&pages_[pages_.size() - layout_.size], &time, sizeof time);
    used_ = 0;
    time_ = time;
    lossBeforePage_ = std::exchange(lossBeforeNext_, std::nullopt);
    if (lossBeforePage_ && RingPage::headerSize(layout_.abi) + firstRecordBytes + layout_.abi.longSize > layout_.size)
        lossBeforePage_->count.reset();
}

void PageWriter::addEvent(std::uint64_t time, Bytes payload)
{
    constexpr std::size_t word = sizeof(std::uint32_t);
    constexpr std::uint64_t longestDelta = (std::uint64_t{1} << RingPage::deltaBits) - 1;
    constexpr int kindBits = 32 - RingPage::deltaBits;
    const std::size_t header = RingPage::headerSize(layout_.abi);
    const bool isShort = !payload.empty() && payload.size() / word < RingPage::padding;
    const std::size_t recordBytes = payload.size() + (isShort ? word : 2 * word);

    // There must be room for a long step in time before it, and for the count of lost events after it.
    const bool fits = header + used_ + 2 * word + recordBytes + layout_.abi.longSize <= layout_.size;
    const bool isInReach = time >= time_ && (time - time_) >> RingPage::deltaBits <= UINT32_MAX;
    if (pages_.empty() || lossBeforeNext_ || !fits || !isInReach)
        startPage(time, recordBytes);

    char* const page = &pages_[pages_.size() - layout_.size];
    const auto putWord = [&](std::uint64_t value) {
        std::memcpy(page + header + used_, &value, word);
        used_ += word;
    };
    std::uint64_t delta = time - std::exchange(time_, time);
    if (delta > longestDelta) {
        putWord((delta & longestDelta) << kindBits | RingPage::timeExtend);
        putWord(std::exchange(delta, 0) >> RingPage::deltaBits);
    }
    putWord(delta << kindBits | (isShort ? payload.size() / word : RingPage::longEvent));
    if (!isShort)
        putWord(payload.size() + word);
    used_ += payload.copy(page + header + used_, payload.size());

    std::uint64_t commit = used_ | (lossBeforePage_ ? RingPage::missedFlag : 0);
    if (lossBeforePage_ && lossBeforePage_->count) {
        commit |= RingPage::countStoredFlag;
        std::memcpy(page + header + used_, &*lossBeforePage_->count, layout_.abi.longSize);
    }
    std::memcpy(page + sizeof time, &commit, layout_.abi.longSize);
}

void PageWriter::dropAllButLastPage()
{
    if (!pages_.empty())
        pages_.erase(0, pages_.size() - layout_.size);
}

}  // namespace tracelane::record

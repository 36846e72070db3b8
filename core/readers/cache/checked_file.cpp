#include "core/readers/cache/checked_file.h"

#include <algorithm>

#define XXH_INLINE_ALL
#include <xxhash.h>

// The layout, in words of 8 bytes: the count of sections; each one's size, then its bytes; the checksum.
namespace tracelane {
namespace {

constexpr std::size_t wordBytes = sizeof(std::uint64_t);
constexpr std::size_t blockBytes = std::size_t{2}
                                   << 20;  // The checksum is of the blocks' own, so cores share the work.

std::size_t paddingAfter(std::size_t bytes)
{
    return (wordBytes - bytes % wordBytes) % wordBytes;
}

std::vector<Bytes> blocksOf(Bytes section)
{
    std::vector<Bytes> blocks;
    for (std::size_t at = 0; at == 0 || at < section.size(); at += blockBytes)
        blocks.push_back(section.substr(at, blockBytes));
    return blocks;
}

Bytes bytesOfWords(std::span<const std::uint64_t> words)
{
    return {reinterpret_cast<const char*>(words.data()), words.size_bytes()};
}

}  // namespace

std::uint64_t checksum(Bytes bytes)
{
    return XXH3_64bits(bytes.data(), bytes.size());
}

std::uint64_t checkedFileSize(std::span<const Bytes> sections)
{
    std::uint64_t size = 2 * wordBytes;
    for (const Bytes section : sections)
        size += wordBytes + section.size() + paddingAfter(section.size());
    return size;
}

bool writeCheckedFile(std::FILE* file, std::span<const Bytes> sections, const Job& job)
{
    const auto put = [file](Bytes bytes) {
        return bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
    };
    const auto putWord = [&put](std::uint64_t word) { return put(bytesOfWords({&word, 1})); };

    std::vector<std::uint64_t> sums;
    bool isWritten = putWord(sections.size());
    for (const Bytes section : sections) {
        isWritten = isWritten && putWord(section.size());
        for (const Bytes block : blocksOf(section)) {
            job.checkStop();
            sums.push_back(checksum(block));
            isWritten = isWritten && put(block);
        }
        isWritten = isWritten && put(std::string(paddingAfter(section.size()), '\0'));
    }
    return isWritten && putWord(checksum(bytesOfWords(sums)));
}

CheckedFile::CheckedFile(StoragePtr storage) : storage_(std::move(storage))
{
    constexpr std::uint64_t mostSections = 1 << 20;
    ByteReader reader(storage_->bytes());
    const auto takeWord = [&reader] {
        std::uint64_t word = 0;
        reader.take(wordBytes).copy(reinterpret_cast<char*>(&word), wordBytes);
        return word;
    };
    for (std::uint64_t left = std::min(takeWord(), mostSections); left > 0; --left) {
        sections_.push_back(reader.take(takeWord()));
        reader.take(paddingAfter(sections_.back().size()));
    }
    checksum_ = takeWord();
}

bool CheckedFile::isIntact(const Job& job) const
{
    std::vector<Bytes> blocks;
    for (const Bytes section : sections_)
        std::ranges::copy(blocksOf(section), std::back_inserter(blocks));
    std::vector<std::uint64_t> sums(blocks.size());
    parallelFor(blocks.size(), job, [&](std::size_t index) {
        job.report("Reading", static_cast<double>(index) / static_cast<double>(blocks.size()));
        sums[index] = checksum(blocks[index]);
    });
    return checksum(bytesOfWords(sums)) == checksum_ && !storage_->changed();
}

}  // namespace tracelane

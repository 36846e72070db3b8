#include "core/readers/unwrap.h"

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/io/archive.h"
#include "core/io/decompress.h"

#include <algorithm>
#include <array>
#include <fmt/format.h>
#include <utility>

namespace tracelane {
namespace {

using PlainSink = std::function<void(Bytes)>;

constexpr std::size_t unwrapPieceBytes = std::size_t{256} << 10;
constexpr std::string_view pullRemedy = "Copy it from the phone again with `adb pull`";

std::optional<Codec> codecOf(Bytes file)
{
    if (file.starts_with("\x1f\x8b"))
        return Codec::Gzip;
    const bool skippableFrame = file.size() >= 4 && (loadUnchecked<std::uint32_t>(file.data()) & ~0xfU) == 0x184d2a50;
    if (file.starts_with("\x28\xb5\x2f\xfd") || skippableFrame)
        return Codec::Zstd;
    return std::nullopt;
}

std::optional<ByteOrder> utf16OrderOf(Bytes file)
{
    if (file.starts_with("\xff\xfe"))
        return ByteOrder::Little;
    if (file.starts_with("\xfe\xff"))
        return ByteOrder::Big;
    return std::nullopt;
}

// A Perfetto trace has no magic number. It starts with a line feed, and soon has a control byte that no text has.
bool startsAsPerfetto(Bytes file)
{
    const Bytes start = file.substr(0, 20);
    const std::size_t first = start.find_first_not_of('\r');
    return first != Bytes::npos && start[first] == '\n' && std::ranges::any_of(start, [](char byte) {
               return byte > 0 && byte < ' ' && byte != '\x1b' && (byte < '\t' || byte > '\r');
           });
}

bool startsAsBinaryRecording(Bytes file)
{
    using namespace std::string_view_literals;
    constexpr std::array magics{"PERFILE2"sv, "2ELIFREP"sv, "\x17\x08\x44tracing"sv,
                                "\x1f"sv,     "\x07tae"sv,  "\0\0\0\0\0\0\0\0"sv};
    return startsAsPerfetto(file) || std::ranges::any_of(magics, [&](Bytes magic) { return file.starts_with(magic); });
}

[[noreturn]] void refuseReencoded(const std::string& name, std::string_view encoding)
{
    throw Error(name,
                fmt::format("it is a binary recording that was saved as {} text, as PowerShell's `>` does, and that "
                            "cannot be undone",
                            encoding),
                std::string(pullRemedy));
}

// No binary file has a carriage return before every one of its line feeds by chance.
bool hasOnlyCrLf(Bytes file)
{
    constexpr int enough = 64;
    file = file.substr(0, std::size_t{4} << 20);
    int lineFeeds = 0;
    for (auto at = file.find('\n', 1); at != Bytes::npos && lineFeeds < enough; at = file.find('\n', at + 1)) {
        if (file[at - 1] != '\r')
            return false;
        ++lineFeeds;
    }
    return lineFeeds >= 3;
}

void unpackInto(const PlainSink& sink, Codec codec, const std::string& name, Bytes packed, std::uint64_t maxBytes,
                const Job& job)
{
    Decompressor decompressor(codec, name, maxBytes);
    std::size_t surplus = 0;
    for (std::size_t at = 0; at < packed.size(); at += unwrapPieceBytes) {
        job.report("Unpacking", static_cast<double>(at) / static_cast<double>(packed.size()));
        const Bytes piece = packed.substr(at, unwrapPieceBytes);
        const Bytes rest = piece.substr(piece.size() - decompressor.feed(piece, sink));
        surplus += rest.find_first_not_of('\0') == Bytes::npos ? 0 : rest.size();
    }
    if (!decompressor.ended())
        throw Malformed("the compressed data is cut short");
    if (surplus != 0)
        throw Malformed(
            fmt::format("the compressed data is followed by {} of something else", counted(surplus, "byte")));
}

void convertInto(const PlainSink& sink, ByteOrder order, const std::string& name, Bytes text, const Job& job)
{
    const std::size_t total = text.size();
    text.remove_prefix(2);
    if (startsAsBinaryRecording(utf16ToUtf8(text.substr(0, 40), order)))
        refuseReencoded(name, "UTF-16");
    while (text.size() >= 2) {
        job.report("Unpacking", 1 - static_cast<double>(text.size()) / static_cast<double>(total));
        std::size_t size = std::min(text.size(), unwrapPieceBytes) & ~std::size_t{1};
        const bool endsInsidePair = (loadUnchecked<std::uint16_t>(text.data() + size - 2, order) & 0xfc00) == 0xd800;
        if (endsInsidePair && size > 2)
            size -= 2;
        sink(utf16ToUtf8(text.substr(0, size), order));
        text.remove_prefix(size);
    }
}

void unwrapOnce(const PlainSink& sink, const std::string& name, Bytes file, std::uint64_t maxBytes, const Job& job)
{
    if (const auto codec = codecOf(file)) {
        unpackInto(sink, *codec, name, file, maxBytes, job);
    } else if (const auto order = utf16OrderOf(file)) {
        convertInto(sink, *order, name, file, job);
    } else if (ArchiveReader stream(file, name, maxBytes, job); stream.next()) {
        stream.read(sink);
    }
}

}  // namespace

bool isWrapped(Bytes file)
{
    return codecOf(file) || isPackedStream(file) || utf16OrderOf(file);
}

StoragePtr unwrap(const std::string& name, StoragePtr storage, Problems& problems, const Job& job,
                  std::optional<std::uint64_t> maxBytes)
{
    const std::uint64_t limit = maxBytes.value_or(unpackLimit(storage->bytes().size()));
    for (int depth = 0; isWrapped(storage->bytes()); ++depth) {
        if (depth == limits::wrapperDepth) {
            throw Error(name,
                        fmt::format("it is compressed more than the limit of {} times over", limits::wrapperDepth),
                        "Unpack it yourself and open the result");
        }
        const Bytes file = storage->bytes();
        refuseMangled(name, file);
        Spool spool(name);
        try {
            unwrapOnce([&](Bytes plain) { spool.append(plain); }, name, file, limit, job);
        } catch (const Malformed& malformed) {
            if (spool.size() == 0)
                throw Error(name, malformed.what(), "Copy the file again");
            problems.push_back(
                {std::string(problem_kind::truncated), Severity::Warning, 1,
                 fmt::format("The file could be unpacked only in part: {}. Copy it again.", malformed.what())});
        }
        if (storage->changed())
            throw changedWhileReading(name);
        storage = spool.finish();
    }
    return storage;
}

std::string unwrapStart(Bytes start, const Job& job)
{
    constexpr std::size_t enoughBytes = std::size_t{1} << 20;
    std::string plain(start);
    for (int depth = 0; depth < limits::wrapperDepth && isWrapped(plain); ++depth) {
        const std::string packed = std::exchange(plain, {});
        try {
            unwrapOnce([&](Bytes more) { plain += more; }, "", packed, enoughBytes, {job.stop});
        } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): it ends at the cut, or with enough.
        }
    }
    return plain;
}

void refuseMangled(const std::string& name, Bytes file)
{
    if (file.starts_with("\xef\xbb\xbf") && startsAsBinaryRecording(file.substr(3)))
        refuseReencoded(name, "UTF-8");
    if ((startsAsBinaryRecording(file) || codecOf(file) || isPackedStream(file) || file.starts_with("PK\x03\x04")) &&
        hasOnlyCrLf(file)) {
        throw Error(name,
                    "it is a binary recording with a carriage return added before every line feed, as `adb shell cat` "
                    "does",
                    std::string(pullRemedy));
    }
}

}  // namespace tracelane

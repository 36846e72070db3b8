#include "core/query/sort_keys.h"

#include "core/query/row_chunks.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <memory_resource>
#include <queue>
#include <unordered_map>
#include <utility>

namespace tracelane {
namespace {

std::uint64_t orderOfReal(double value)
{
    const auto bits = std::bit_cast<std::uint64_t>(value + 0.0);  // The sum makes -0 equal to 0.
    return bits >> 63 ? ~bits : bits | std::uint64_t{1} << 63;
}

// One piece of the rows. The key of a text is at first its index in `textRanks`.
struct KeyPiece {
    std::span<SortKey> keys;
    std::pmr::monotonic_buffer_resource characters;
    std::vector<std::pair<std::string_view, std::uint64_t>> texts;  // Each once, sorted, with its index.
    std::vector<std::uint64_t> textRanks;
    bool hasReals = false;

    void read(const Column& column, const RowChunks& chunks, std::size_t chunk)
    {
        std::pmr::monotonic_buffer_resource nodes;
        std::pmr::unordered_map<std::string_view, std::uint64_t> indexes(&nodes);
        auto key = keys.begin();
        chunks.forEachCell(chunk, column.get, [&](Row row, const ValueView& value) {
            *key = {static_cast<std::uint64_t>(value.integer()), row, SortKey::Null};
            if (value.isInteger()) {
                key->kind = value.isSigned() && value.integer() < 0 ? SortKey::Negative : SortKey::Natural;
            } else if (value.isReal() && !std::isnan(value.real())) {
                *key = {orderOfReal(value.real()), row, SortKey::Real};
                hasReals = true;
            } else if (value.isText()) {
                auto known = indexes.find(value.text());
                if (known == indexes.end())
                    known = indexes.insert(texts.emplace_back(kept(value.text()), texts.size())).first;
                *key = {known->second, row, SortKey::Text};
            }
            ++key;
        });
        std::ranges::sort(texts);
        textRanks.resize(texts.size());
    }

    std::string_view kept(std::string_view text)
    {
        auto* const copy = static_cast<char*>(characters.allocate(text.size() + 1, 1));
        return {copy, text.copy(copy, text.size())};
    }

    void settle(bool numbersAreReal, bool descending)
    {
        for (SortKey& key : keys) {
            if (key.kind == SortKey::Text)
                key.order = textRanks[key.order];
            else if (numbersAreReal && key.kind == SortKey::Negative)
                key = {orderOfReal(static_cast<double>(static_cast<std::int64_t>(key.order))), key.row, SortKey::Real};
            else if (numbersAreReal && key.kind == SortKey::Natural)
                key = {orderOfReal(static_cast<double>(key.order)), key.row, SortKey::Real};
            if (descending && key.kind != SortKey::Null)
                key.order = ~key.order;
        }
    }
};

// Merges the pieces' sorted texts, so that each is fetched from memory once.
void rankTexts(std::vector<KeyPiece>& pieces, const Job& job)
{
    struct Head {
        std::string_view text;
        KeyPiece* piece;
        std::size_t at;
    };
    const auto isLater = [](const Head& left, const Head& right) { return left.text > right.text; };
    std::priority_queue<Head, std::vector<Head>, decltype(isLater)> heads;
    for (KeyPiece& piece : pieces) {
        if (!piece.texts.empty())
            heads.push({piece.texts[0].first, &piece, 0});
    }
    std::uint64_t rank = 0;
    for (std::string_view previous; !heads.empty();) {
        job.checkStop();
        const auto [text, piece, at] = heads.top();
        heads.pop();
        rank += std::exchange(previous, text) != text ? 1 : 0;
        piece->textRanks[piece->texts[at].second] = rank;
        if (at + 1 < piece->texts.size())
            heads.push({piece->texts[at + 1].first, piece, at + 1});
        if (at + 2 < piece->texts.size())
            __builtin_prefetch(piece->texts[at + 2].first.data());
    }
}

constexpr int radixBits = 11;
constexpr std::size_t radix = std::size_t{1} << radixBits;

// One stable pass of a radix sort, on every core.
template <typename Digit>
void sortByDigit(BigVector<SortKey>& keys, BigVector<SortKey>& spare, Digit digit, const Job& job)
{
    constexpr std::size_t keysEach = std::size_t{1} << 20;
    std::vector<std::vector<std::size_t>> places((keys.size() + keysEach - 1) / keysEach);
    const auto part = [&](std::size_t index) {
        return std::span(keys).subspan(index * keysEach, std::min(keysEach, keys.size() - index * keysEach));
    };
    parallelFor(places.size(), job, [&](std::size_t index) {
        places[index].resize(radix);
        for (const SortKey& key : part(index))
            ++places[index][digit(key)];
    });
    std::size_t next = 0;
    for (std::size_t value = 0; value < radix; ++value) {
        for (std::vector<std::size_t>& place : places)
            next += std::exchange(place[value], next);
    }
    spare.resize(keys.size());
    parallelFor(places.size(), job, [&](std::size_t index) {
        for (const SortKey& key : part(index))
            spare[places[index][digit(key)]++] = key;
    });
    keys.swap(spare);
}

// Keys of one value keep their order.
void reverseStably(BigVector<SortKey>& keys)
{
    std::ranges::reverse(keys);
    for (auto run = keys.begin(); run != keys.end();) {
        const auto end = std::find_if(run, keys.end(), [&](const SortKey& key) { return !key.sameValue(*run); });
        std::reverse(std::exchange(run, end), end);
    }
}

void sortKeys(BigVector<SortKey>& keys, bool descending, const Job& job)
{
    // Only bits that differ among keys of one kind need a pass, and none does if they are in order, as times are.
    std::array<std::optional<std::uint64_t>, SortKey::Null + 1> lastOfKind;
    std::uint64_t varying = 0;
    bool isInOrder = true;
    bool isReversed = true;
    for (const SortKey& key : keys) {
        const std::uint64_t last = std::exchange(lastOfKind[key.kind], key.order).value_or(key.order);
        varying |= key.order ^ last;
        isInOrder &= last <= key.order;
        isReversed &= last >= key.order;
    }
    const auto kinds = std::ranges::count_if(lastOfKind, [](const auto& last) { return last.has_value(); });
    if (isReversed && kinds == 1)
        return reverseStably(keys);

    BigVector<SortKey> spare;
    while (varying != 0 && !isInOrder) {
        const int shift = std::countr_zero(varying);
        job.report("Sorting", 0.5 + shift / 128.0);
        sortByDigit(keys, spare, [shift](const SortKey& key) { return key.order >> shift & (radix - 1); }, job);
        varying &= ~(std::uint64_t{radix - 1} << shift);
    }
    const auto placeOfKind = [descending](const SortKey& key) -> std::size_t {
        return descending && key.kind != SortKey::Null ? SortKey::Text - key.kind : key.kind;
    };
    if (kinds > 1)
        sortByDigit(keys, spare, placeOfKind, job);
}

}  // namespace

BigVector<SortKey> sortedKeys(const Column& column, const RowSet& rows, bool descending, const Job& job)
{
    BigVector<SortKey> keys(rows.size());
    const RowChunks chunks(rows);
    std::vector<KeyPiece> pieces(chunks.size());
    parallelFor(pieces.size(), job, [&](std::size_t chunk) {
        job.report("Sorting", 0.5 * static_cast<double>(chunk) / static_cast<double>(pieces.size()));
        const std::size_t first = rows.rank(chunks.first(chunk));
        pieces[chunk].keys = std::span(keys).subspan(first, rows.rank(chunks.last(chunk)) - first);
        pieces[chunk].read(column, chunks, chunk);
    });
    rankTexts(pieces, job);
    const bool hasReals = std::ranges::any_of(pieces, &KeyPiece::hasReals);
    parallelFor(pieces.size(), job, [&](std::size_t chunk) { pieces[chunk].settle(hasReals, descending); });
    pieces.clear();
    sortKeys(keys, descending, job);
    return keys;
}

}  // namespace tracelane

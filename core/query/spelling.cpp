#include "core/query/spelling.h"

#include "core/base/text.h"

#include <algorithm>
#include <numeric>
#include <vector>

namespace tracelane {
namespace {

// Edits to turn one into the other, where a swap of neighbours is one edit.
std::size_t editDistance(std::string_view from, std::string_view to)
{
    std::vector<std::size_t> twoBack(to.size() + 1);
    std::vector<std::size_t> previous(to.size() + 1);
    std::vector<std::size_t> current(to.size() + 1);
    std::iota(current.begin(), current.end(), 0);
    for (std::size_t i = 1; i <= from.size(); ++i) {
        twoBack.swap(previous);
        previous.swap(current);
        current[0] = i;
        for (std::size_t j = 1; j <= to.size(); ++j) {
            const std::size_t replaced = previous[j - 1] + (from[i - 1] == to[j - 1] ? 0 : 1);
            current[j] = std::min({previous[j] + 1, current[j - 1] + 1, replaced});
            if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1])
                current[j] = std::min(current[j], twoBack[j - 2] + 1);
        }
    }
    return current.back();
}

}  // namespace

std::string asciiLowerCase(std::string_view text)
{
    std::string lower(text);
    for (char& letter : lower)
        letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    return lower;
}

std::string suggestNearest(std::string_view word, std::span<const std::string> candidates)
{
    constexpr std::size_t longest = 64;
    const std::string wanted = asciiLowerCase(word.substr(0, longest));
    const std::string* best = nullptr;
    std::pair<std::size_t, std::size_t> bestCost;
    for (const std::string& candidate : candidates) {
        const std::string name = asciiLowerCase(std::string_view(candidate).substr(0, longest));
        const std::size_t distance = editDistance(wanted, name);

        // "size" means size_bytes rather than some short name that is three edits away.
        const bool isPart = wanted.size() > 2 && name.find(wanted) != std::string::npos;
        const std::pair cost(isPart ? std::min<std::size_t>(distance, 2) : distance, isPart ? distance : longest);
        if (!best || cost < bestCost) {
            best = &candidate;
            bestCost = cost;
        }
    }
    if (!best)
        return "";
    const bool isClose = bestCost.first <= std::max<std::size_t>(2, wanted.size() / 2);
    return isClose ? " Did you mean " + printable(*best) + "?" : " The nearest is " + printable(*best) + ".";
}

}  // namespace tracelane

#include "core/query/value_matcher.h"

#include "core/view/display.h"

#include <algorithm>
#include <cmath>

namespace tracelane {
namespace {

bool isDeviceUnit(Unit unit)
{
    return unit == Unit::Device || unit == Unit::KernelDevice;
}

// "254:53", or "254,53" as the kernel prints it.
std::optional<std::uint64_t> parseKernelDevice(std::string_view text)
{
    const std::size_t split = text.find_first_of(":,");
    if (split == std::string_view::npos)
        return std::nullopt;
    const auto high = parseDigits(text.substr(0, split));
    const auto low = parseDigits(text.substr(split + 1));
    if (!high || !low || *high >= 1U << 12 || *low >= 1U << 20)
        return std::nullopt;
    return *high << 20 | *low;
}

// "SYNC|META", in any order.
std::optional<std::uint64_t> parseFlagNames(std::string_view text, const SymbolTable& symbols)
{
    const std::string_view separator = symbols.separator.empty() ? std::string_view("|") : symbols.separator;
    std::uint64_t bits = 0;
    for (std::size_t at = 0; at <= text.size();) {
        const std::size_t end = std::min(text.find(separator, at), text.size());
        const auto flag = symbols.valueOf(text.substr(at, end - at));
        if (!flag)
            return std::nullopt;
        bits |= *flag;
        at = end + separator.size();
    }
    return bits;
}

}  // namespace

std::vector<std::int64_t> valuesNamedBy(const FilterLiteral& literal, Unit unit, const SymbolTable* symbols)
{
    if (const auto device = isDeviceUnit(unit) ? parseKernelDevice(literal.text) : std::nullopt)
        return {static_cast<std::int64_t>(unit == Unit::Device ? statDevice(*device) : *device)};
    if (!symbols || (literal.number && !literal.isQuoted))
        return {};

    std::vector<std::int64_t> values;
    for (const SymbolTable::Entry& entry : symbols->entries) {
        if (entry.name == literal.text)
            values.push_back(static_cast<std::int64_t>(entry.value));
    }
    if (const auto flags = values.empty() && symbols->isFlags ? parseFlagNames(literal.text, *symbols) : std::nullopt)
        values.push_back(static_cast<std::int64_t>(*flags));
    return values;
}

ValueMatcher::ValueMatcher(const FilterComparison& comparison, Unit unit, const SymbolTable* symbols)
    : op_(comparison.op), unit_(unit), symbols_(symbols), pattern_(comparison.pattern ? &*comparison.pattern : nullptr),
      ifLess_(op_ == FilterOperator::NotEqual || op_ == FilterOperator::Less || op_ == FilterOperator::LessOrEqual),
      ifEqual_(op_ == FilterOperator::Equal || op_ == FilterOperator::LessOrEqual ||
               op_ == FilterOperator::GreaterOrEqual),
      ifGreater_(op_ == FilterOperator::NotEqual || op_ == FilterOperator::Greater ||
                 op_ == FilterOperator::GreaterOrEqual)
{
    for (const FilterLiteral& literal : comparison.literals) {
        const std::vector<std::int64_t> named = valuesNamedBy(literal, unit, symbols);
        named_.insert(named_.end(), named.begin(), named.end());
        texts_.push_back(literal.text);
        if (!literal.number || !named.empty())
            continue;
        numbers_.push_back(literal.number->value);

        // Where a value is held as its name, its number still finds it.
        if (symbols && isEquality() && numbers_.back().isInteger()) {
            if (std::string name = symbols->nameOf(static_cast<std::uint64_t>(numbers_.back().integer()));
                !name.empty())
                texts_.push_back(std::move(name));
        }
    }
    std::sort(numbers_.begin(), numbers_.end());
    std::ranges::sort(named_);
    std::ranges::sort(texts_);

    if (!pattern_ && numbers_.size() + named_.size() == 1) {
        const Value only = named_.empty() ? numbers_[0] : Value(named_[0]);
        operand_ = only.integer();
        isOneSmallInteger_ = only.isSigned() || (only.isUnsigned() && operand_ >= 0);
    }
}

bool ValueMatcher::passesText(Bytes text) const
{
    if (pattern_)
        return pattern_->matches(text);
    if (isEquality())
        return std::binary_search(texts_.begin(), texts_.end(), text) == ifEqual_;
    // A word among a column's numbers, such as "n/a", is neither less nor more than one.
    const bool wantsNumber = unit_ != Unit::Text && !numbers_.empty();
    return !wantsNumber && accepts(text <=> Bytes(texts_[0]));
}

bool ValueMatcher::passesNumber(const Value& number) const
{
    if (number.isReal() && std::isnan(number.real()))
        return false;
    if (pattern_)
        return pattern_->matches(display(number, isDeviceUnit(unit_) ? unit_ : Unit::Number, symbols_));
    if (isEquality()) {
        const bool isNamed = number.isInteger() && std::ranges::binary_search(named_, number.integer());
        return (isNamed || std::binary_search(numbers_.begin(), numbers_.end(), number)) == ifEqual_;
    }
    if (numbers_.empty() && named_.empty())
        return false;
    const Value operand = named_.empty()        ? numbers_[0]
                          : number.isUnsigned() ? Value(static_cast<std::uint64_t>(named_[0]))
                                                : Value(named_[0]);
    return op_ == FilterOperator::AnyBit ? (number.integer() & operand.integer()) != 0 : accepts(number <=> operand);
}

}  // namespace tracelane

#pragma once

#include "core/query/filter_syntax.h"

namespace tracelane {

// The integers that a literal names in a column of this kind: a device's number, or a symbol's values.
[[nodiscard]] std::vector<std::int64_t> valuesNamedBy(const FilterLiteral& literal, Unit unit,
                                                      const SymbolTable* symbols);

// A comparison, with its literals resolved for one column or field. The comparison and symbols must outlive it.
class ValueMatcher {
public:
    ValueMatcher(const FilterComparison& comparison, Unit unit, const SymbolTable* symbols);

    [[nodiscard]] bool passesText(Bytes text) const;

    // Null never does.
    [[nodiscard]] bool passes(const ValueView& value) const
    {
        const std::int64_t bits = value.integer();
        if (isOneSmallInteger_ && (value.isSigned() || (value.isUnsigned() && bits >= 0)))
            return op_ == FilterOperator::AnyBit ? (bits & operand_) != 0 : accepts(bits <=> operand_);
        return value.isText() ? passesText(value.text()) : !value.isNull() && passesNumber(Value(value));
    }

private:
    [[nodiscard]] bool passesNumber(const Value& number) const;
    [[nodiscard]] bool isEquality() const { return op_ == FilterOperator::Equal || op_ == FilterOperator::NotEqual; }

    [[nodiscard]] bool accepts(std::weak_ordering order) const
    {
        return order < 0 ? ifLess_ : order == 0 ? ifEqual_ : ifGreater_;
    }

    FilterOperator op_;
    Unit unit_;
    const SymbolTable* symbols_;
    const Pattern* pattern_;
    bool ifLess_;
    bool ifEqual_;
    bool ifGreater_;

    // Each sorted.
    std::vector<Value> numbers_;
    std::vector<std::int64_t> named_;  // Compared by their bits, since a symbol table knows no sign.
    std::vector<std::string> texts_;

    bool isOneSmallInteger_ = false;
    std::int64_t operand_ = 0;
};

}  // namespace tracelane

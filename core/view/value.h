#pragma once

#include "core/trace/time.h"

#include <compare>
#include <concepts>
#include <memory>
#include <optional>
#include <string>

namespace tracelane {

// How a value is shown to people. CSV and JSON hold the plain value whatever the unit.
enum class Unit : std::uint8_t {
    Number,  // An identifier or a plain number: no digit grouping, and a sum means nothing.
    Count,
    Hex,
    Text,
    Time,      // Nanoseconds on the trace's clock.
    Duration,  // Nanoseconds.
    Size,      // Bytes.
    Offset,    // Bytes, shown in full.
    BytesPerSecond,
    PerSecond,
    Hertz,
    Percent,
    Ratio,
    Device,        // A dev_t as stat gives it; shown as 254:53.
    KernelDevice,  // A dev_t as events hold it; shown the same.
};

// One cell, whose text lies elsewhere, as that of a string_view does. Unknown is null, never 0. Text is bytes.
class ValueView {
public:
    ValueView() = default;
    template <std::integral T>
    ValueView(T number) : bits_(static_cast<std::int64_t>(number)), kind_(std::signed_integral<T> ? Signed : Unsigned)
    {
    }
    ValueView(double number) : real_(number), kind_(Real) {}
    ValueView(const char* text) : ValueView(std::string_view(text)) {}
    ValueView(std::string_view text) : text_(text.data()), size_(static_cast<std::uint32_t>(text.size())), kind_(Text)
    {
    }
    template <typename T>
    ValueView(const std::optional<T>& maybe) : ValueView(maybe ? ValueView(*maybe) : ValueView())
    {
    }

    [[nodiscard]] bool isNull() const { return kind_ == Null; }
    [[nodiscard]] bool isSigned() const { return kind_ == Signed; }
    [[nodiscard]] bool isUnsigned() const { return kind_ == Unsigned; }
    [[nodiscard]] bool isInteger() const { return isSigned() || isUnsigned(); }
    [[nodiscard]] bool isReal() const { return kind_ == Real; }
    [[nodiscard]] bool isNumber() const { return isInteger() || isReal(); }
    [[nodiscard]] bool isText() const { return kind_ == Text; }

    // Each gives 0, or no text, for a value of another kind. integer() keeps the bits of an unsigned one.
    [[nodiscard]] std::int64_t integer() const { return isInteger() ? bits_ : 0; }
    [[nodiscard]] double real() const
    {
        return isReal()       ? real_
               : isUnsigned() ? static_cast<double>(static_cast<std::uint64_t>(bits_))
                              : static_cast<double>(integer());
    }
    [[nodiscard]] std::string_view text() const { return isText() ? std::string_view(text_, size_) : ""; }

    // Null, then numbers by value whatever their type, then text by bytes.
    friend std::weak_ordering operator<=>(const ValueView& left, const ValueView& right);
    friend bool operator==(const ValueView& left, const ValueView& right) { return (left <=> right) == 0; }

private:
    enum Kind : std::uint32_t { Null, Signed, Unsigned, Real, Text };

    union {
        std::int64_t bits_ = 0;
        double real_;
        const char* text_;
    };
    std::uint32_t size_ = 0;
    Kind kind_ = Null;
};

// A cell that keeps a std::string that it is given. Other text must live as long as its table.
class Value : public ValueView {
public:
    Value() = default;
    template <std::integral T>
    Value(T number) : ValueView(number)
    {
    }
    Value(double number) : ValueView(number) {}
    Value(const char* text) : ValueView(text) {}
    Value(std::string_view text) : ValueView(text) {}
    Value(std::string text) : kept_(std::make_shared<const std::string>(std::move(text)))
    {
        ValueView::operator=(std::string_view(*kept_));
    }
    template <typename T>
    Value(const std::optional<T>& maybe) : Value(maybe ? Value(*maybe) : Value())
    {
    }

    // Refers to the text instead of copying it.
    explicit Value(ValueView cell) : ValueView(cell) {}
    [[nodiscard]] static Value view(const std::optional<std::string>& text)
    {
        return text ? Value(std::string_view(*text)) : Value();
    }
    [[nodiscard]] static Value copy(ValueView cell)
    {
        return cell.isText() ? Value(std::string(cell.text())) : Value(cell);
    }

    friend bool operator==(const Value& left, const Value& right) { return (left <=> right) == 0; }
    friend std::weak_ordering operator<=>(const Value& left, const Value& right)
    {
        return static_cast<const ValueView&>(left) <=> static_cast<const ValueView&>(right);
    }

    [[nodiscard]] bool keepsText() const { return kept_ != nullptr; }

private:
    std::shared_ptr<const std::string> kept_;
};

}  // namespace tracelane

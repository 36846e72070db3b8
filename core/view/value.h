#pragma once

#include "core/trace/time.h"

#include <compare>
#include <optional>
#include <string>
#include <variant>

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

// One cell. Unknown is null, never 0. Text is bytes; a view must live as long as its table.
class Value {
public:
    Value() = default;
    template <std::signed_integral T>
    Value(T number) : data_(std::int64_t{number})
    {
    }
    template <std::unsigned_integral T>
    Value(T number) : data_(std::uint64_t{number})
    {
    }
    Value(double number) : data_(number) {}
    Value(const char* text) : data_(std::string_view(text)) {}
    Value(std::string_view text) : data_(text) {}
    Value(std::string text) : data_(std::move(text)) {}
    template <typename T>
    Value(const std::optional<T>& maybe) : Value(maybe ? Value(*maybe) : Value())
    {
    }

    // Refers to the string instead of copying it.
    [[nodiscard]] static Value view(const std::optional<std::string>& text)
    {
        return text ? Value(std::string_view(*text)) : Value();
    }

    [[nodiscard]] bool isNull() const { return data_.index() == 0; }
    [[nodiscard]] bool isSigned() const { return data_.index() == 1; }
    [[nodiscard]] bool isUnsigned() const { return data_.index() == 2; }
    [[nodiscard]] bool isInteger() const { return isSigned() || isUnsigned(); }
    [[nodiscard]] bool isReal() const { return data_.index() == 3; }
    [[nodiscard]] bool isNumber() const { return isInteger() || isReal(); }
    [[nodiscard]] bool isText() const { return data_.index() >= 4; }

    // Each gives 0, or no text, for a value of another kind. integer() keeps the bits of an unsigned one.
    [[nodiscard]] std::int64_t integer() const
    {
        return isSigned() ? std::get<1>(data_) : isUnsigned() ? static_cast<std::int64_t>(std::get<2>(data_)) : 0;
    }
    [[nodiscard]] double real() const
    {
        return isReal()       ? std::get<3>(data_)
               : isUnsigned() ? static_cast<double>(std::get<2>(data_))
                              : static_cast<double>(integer());
    }
    [[nodiscard]] std::string_view text() const
    {
        return data_.index() == 4 ? std::get<4>(data_) : isText() ? std::get<5>(data_) : std::string_view();
    }

    // Null, then numbers by value whatever their type, then text by bytes.
    friend std::weak_ordering operator<=>(const Value& left, const Value& right);
    friend bool operator==(const Value& left, const Value& right) { return (left <=> right) == 0; }

private:
    std::variant<std::monostate, std::int64_t, std::uint64_t, double, std::string_view, std::string> data_;
};

}  // namespace tracelane

#pragma once

#include "core/tracepoint/c_type.h"
#include "core/tracepoint/event_format.h"
#include "core/tracepoint/kernel_symbols.h"

namespace tracelane::print {

// The event being printed.
struct Context {
    Bytes payload;
    Abi abi;
    const KernelSymbols* symbols = nullptr;
};

// An optional integer. GCC passes std::optional through memory, which doubles the cost of printing an event.
class Number {
public:
    Number() = default;
    Number(std::nullopt_t) {}
    Number(std::uint64_t value) : value_(value), isKnown_(1) {}

    explicit operator bool() const { return isKnown_ != 0; }
    [[nodiscard]] std::uint64_t operator*() const { return value_; }  // 0 if it is not known.

private:
    std::uint64_t value_ = 0;
    std::uint64_t isKnown_ = 0;
};

struct Type {
    IntegerType integer;  // For a pointer, unsigned long.
    bool isPointer = false;
    std::optional<IntegerType> pointee;  // Unset for a pointer to a struct, whose size no recording holds.
};

enum class Op : std::uint8_t {
    Constant,
    String,
    FieldValue,
    FieldAddress,  // An array, or `&` of an integer.
    FieldLength,
    Element,  // The integer that operand 0 points at.
    Advance,  // Operand 0, an address in the payload, plus operand 1 in bytes.
    Cast,
    Not,
    SwapBytes,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    BitAnd,
    BitOr,
    BitXor,
    Equal,
    NotEqual,
    Less,
    Greater,
    LessOrEqual,
    GreaterOrEqual,
    And,
    Or,
    Conditional,
    Names,  // __print_symbolic or __print_flags of operand 0. Further operands are keys that could not be resolved.
    Call,   // Of a function that gives text.

    // These have no value offline.
    UnknownName,
    UnknownCall,
    UnknownElement,  // Of one of the kernel's own arrays.
    Dereference,     // Of operand 0, an address in the kernel.
    Unparsed,
};

struct Expression;

// Returns false, having appended nothing, if it cannot tell what the kernel would print.
using TextFunction = bool (*)(std::string& out, std::span<const Expression> arguments, const Context& context);

// One argument of a `print fmt`, or a part of one. Each way to evaluate it gives nothing if it does not apply.
struct Expression {
    Op op = Op::Unparsed;
    Type type;
    std::uint64_t value = 0;  // A Constant's value, or a field's index in its format.
    std::shared_ptr<const Field> field;
    std::vector<Expression> operands;
    std::string text;  // A String's characters, or a name.
    std::shared_ptr<const SymbolTable> names;
    TextFunction function = nullptr;
    int height = 1;

    [[nodiscard]] Number number(const Context& context) const
    {
        if (op == Op::Constant)
            return value;
        return op == Op::FieldValue ? fieldValue(context) : compute(context);
    }

    // The bytes that it points at, up to the end of their field.
    [[nodiscard]] std::optional<Bytes> memory(const Context& context) const;

    bool appendString(std::string& out, const Context& context) const;  // As %s does.

    // What stands in for a missing value: "function(1, 2)", "array[3]" or "?".
    void appendPlaceholder(std::string& out, const Context& context) const;

private:
    [[nodiscard]] Number fieldValue(const Context& context) const;
    [[nodiscard]] Number compute(const Context& context) const;
};

// The type that C computes in, given its two operands.
[[nodiscard]] IntegerType commonType(IntegerType left, IntegerType right = {});

[[nodiscard]] std::uint64_t loadUnsigned(Bytes bytes, ByteOrder order);  // Of up to 8 bytes.

}  // namespace tracelane::print

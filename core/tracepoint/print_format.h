#pragma once

#include "core/tracepoint/print/shortcut.h"

namespace tracelane {

// A compiled `print fmt`.
class PrintFormat {
public:
    // A reason why an argument may print differently from the kernel's own text.
    struct Obstacle {
        enum class Kind : std::uint8_t { Constant, Function, Dereference, Syntax };

        Kind kind = Kind::Syntax;
        std::string name;
    };

    // `text` is what follows "print fmt:". Gives the format's fields their symbolic names.
    // Throws Malformed if it does not start with a string or its brackets do not pair up.
    PrintFormat(std::string_view text, EventFormat& format);
    PrintFormat(const PrintFormat&) = delete;
    PrintFormat& operator=(const PrintFormat&) = delete;

    void append(std::string& out, Bytes payload, const KernelSymbols& symbols) const;

    [[nodiscard]] std::vector<Obstacle> obstacles() const;

private:
    struct Step {
        Snippet literal;  // Comes first.
        print::Conversion conversion;
        std::size_t firstArgument = 0;  // Those for '*' precede the value.
        print::Shortcut shortcut;
    };

    void appendWithStars(std::string& out, const Step& step, const print::Context& context) const;

    Abi abi_;
    std::string pattern_;  // The steps point into it.
    std::vector<Step> steps_;
    std::string lastLiteral_;
    std::vector<print::Expression> arguments_;
};

}  // namespace tracelane

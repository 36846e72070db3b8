#pragma once

#include "core/base/bytes.h"

#include <memory>

namespace re2 {
class RE2;
}

namespace tracelane {

// A glob or a regular expression, matched in linear time. Cheap to copy, and safe from any thread.
class Pattern {
public:
    // Both throw std::invalid_argument.
    [[nodiscard]] static Pattern glob(std::string_view text);   // * ? [a-z] [!a-z], over the whole text.
    [[nodiscard]] static Pattern regex(std::string_view text);  // RE2's syntax, anywhere in the text.

    [[nodiscard]] bool matches(Bytes text) const;

private:
    explicit Pattern(std::shared_ptr<const re2::RE2> compiled);

    std::shared_ptr<const re2::RE2> compiled_;
};

}  // namespace tracelane

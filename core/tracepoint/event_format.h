#pragma once

#include "core/tracepoint/field.h"

#include <memory>

namespace tracelane {

class PrintFormat;

// The kernel that wrote the payloads.
struct Abi {
    ByteOrder order = ByteOrder::Little;
    std::uint8_t longSize = 8;
};

// A tracepoint's layout: parsed from its format file, or made up by a reader whose source has none.
struct EventFormat {
    std::string system;  // May be empty: text traces do not name it.
    std::string name;
    std::uint64_t id = 0;
    std::vector<Field> fields;  // In the format's order, common fields first. Names can repeat.
    Abi abi;
    std::string source;                          // The format file's text, if there was one.
    std::shared_ptr<const PrintFormat> printer;  // Null without a `print fmt` that parses.

    [[nodiscard]] std::string fullName() const;  // "system:name", or the name alone.

    // Null if there is none, or none of that kind. Of two with one name, the last.
    [[nodiscard]] const Field* field(std::string_view fieldName) const;
    [[nodiscard]] const Field* integerField(std::string_view fieldName) const;
    [[nodiscard]] const Field* textField(std::string_view fieldName) const;
};

// As the mainline kernel's ufshcd_command prints them.
[[nodiscard]] SymbolTable ufsOpcodeNames();

// Parses a format file, compiles its `print fmt`, and gives each field the symbolic names that this holds for it.
// Throws Malformed if it has no name or ID, or is past limits::formatBytes.
[[nodiscard]] EventFormat parseEventFormat(std::string_view system, std::string_view text, Abi abi);

}  // namespace tracelane

#pragma once

#include "core/tracepoint/field.h"

// What the UFS and UniPro standards call their numbers.
namespace tracelane::ufs_names {

[[nodiscard]] const SymbolTable& transactions();
[[nodiscard]] const SymbolTable& wellKnownLuns();
[[nodiscard]] const SymbolTable& responses();
[[nodiscard]] const SymbolTable& queryOpcodes();
[[nodiscard]] const SymbolTable& idns(std::uint8_t queryOpcode);  // Of descriptors, attributes or flags.
[[nodiscard]] const SymbolTable& attributeValues(std::uint8_t idn);
[[nodiscard]] const SymbolTable& taskFunctions();
[[nodiscard]] const SymbolTable& taskResponses();
[[nodiscard]] const SymbolTable& uicCommands();
[[nodiscard]] const SymbolTable& uicAttributes();
[[nodiscard]] const SymbolTable& powerModes();
[[nodiscard]] const SymbolTable& exceptions();

[[nodiscard]] std::string nameOrHex(const SymbolTable& names, std::uint64_t value);

}  // namespace tracelane::ufs_names

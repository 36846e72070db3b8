#pragma once

#include "core/tracepoint/field.h"

// A wording is how one kernel, or one tool, prints an event: literal text with fields in braces. A blank stands for any
// number of them.
//
//   {name}                  text, up to the literal that follows      {}             the same, not kept
//   {name:u32} {name:s64}   an integer of 8, 16, 32 or 64 bits        {name:x32}     one printed in hex
//   {name:x8:opcode}        an integer whose values have names        {name:dev}     major,minor
//   {name:enum:clock}       printed by name; an unknown word goes to the field NAME_text, or to a fourth part
//   {name:bytes}            spaced hex                                {name:ioprio}  class,hint,level
//   {name:state}            a task's state letters                    {name:task}    a name that ends at ":TID ["
//   {name:word:op}          as enum, and NAME_text always has the word    {name:o16}  an integer printed in octal
//   {name:list32}           hex numbers, as an array                  {name:pointer} hex, or "(null)" for no value
//   {name:symbol}           a kernel function, as "f+0x1c/0x40 [module]"
//   `...`                   a part that some kernels leave out
namespace tracelane {

enum class Notation : std::uint8_t {
    None,
    Text,
    Task,
    Symbol,
    Decimal,
    Hex,
    Octal,
    Pointer,
    Device,
    Enum,
    EnumAndWord,
    HexBytes,
    HexList,
    IoPriority,
    TaskState,
};

// A literal, then perhaps a value.
struct WordingPart {
    std::string_view literal;
    Notation notation = Notation::None;
    Field field;               // No name if the value is not kept.
    std::string fallbackName;  // The text field for a word that `field` has no number for.
    bool startsOptional = false;
    bool endsOptional = false;
};

[[nodiscard]] std::vector<WordingPart> parseWording(std::string_view wording);

// The wordings of an event, by its name without the system, in the order to try them. Empty for an unknown event.
[[nodiscard]] std::vector<std::string_view> wordingsOf(std::string_view event);

// Empty if unknown.
[[nodiscard]] std::string_view systemOf(std::string_view event);

// Whether a field called "dev" in this system's events is sure to be a dev_t.
[[nodiscard]] inline bool isStorageSystem(std::string_view system)
{
    return system == "f2fs" || system == "block" || system == "ext4" || system == "jbd2" || system == "erofs" ||
           system == "iomap";
}

// The value names that wordings refer to, such as "opcode".
[[nodiscard]] SymbolTable valueNames(std::string_view table);

}  // namespace tracelane

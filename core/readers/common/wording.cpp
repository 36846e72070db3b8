#include "core/readers/common/wording.h"

#include "core/readers/common/line_parsing.h"

#include <map>

namespace tracelane {

namespace {

void describeValue(std::string_view spec, WordingPart& part)
{
    struct Shape {
        Notation notation;
        Field::Kind kind;
        std::uint32_t size;
    };
    static const std::map<std::string_view, Shape> shapes{
        {"", {Notation::Text, Field::Kind::Text, 0}},
        {"task", {Notation::Task, Field::Kind::Text, 0}},
        {"symbol", {Notation::Symbol, Field::Kind::Text, 0}},
        {"list32", {Notation::HexList, Field::Kind::Array, 4}},
        {"list64", {Notation::HexList, Field::Kind::Array, 8}},
        {"pointer", {Notation::Pointer, Field::Kind::Integer, 8}},
        {"word", {Notation::EnumAndWord, Field::Kind::Integer, 4}},
        {"bytes", {Notation::HexBytes, Field::Kind::Array, 0}},
        {"dev", {Notation::Device, Field::Kind::Integer, 4}},
        {"enum", {Notation::Enum, Field::Kind::Integer, 4}},
        {"ioprio", {Notation::IoPriority, Field::Kind::Integer, 2}},
        {"state", {Notation::TaskState, Field::Kind::Integer, 8}},
    };

    Field& field = part.field;
    field.name = scan::takeUntil(spec, ':');
    const std::string_view type = scan::takeUntil(spec, ':');
    if (const auto shape = shapes.find(type); shape != shapes.end()) {
        part.notation = shape->second.notation;
        field.kind = shape->second.kind;
        field.size = shape->second.size;
    } else {
        part.notation = type.front() == 'x' ? Notation::Hex : type.front() == 'o' ? Notation::Octal : Notation::Decimal;
        field.size = scan::toNumber<std::uint32_t>(type.substr(1)).value() / 8;
        field.isSigned = type.front() == 's';
    }
    if (part.notation == Notation::HexList)
        field.elementSize = static_cast<std::uint8_t>(field.size);
    field.isDevice = part.notation == Notation::Device;

    const std::string_view table = part.notation == Notation::TaskState ? type : scan::takeUntil(spec, ':');
    if (!table.empty())
        field.symbols = valueNames(table);
    if (part.notation == Notation::Enum || part.notation == Notation::EnumAndWord ||
        part.notation == Notation::TaskState)
        part.fallbackName = spec.empty() ? field.name + "_text" : std::string(spec);
}

}  // namespace

std::vector<WordingPart> parseWording(std::string_view wording)
{
    std::vector<WordingPart> parts;
    for (bool optional = false; !wording.empty(); optional = !optional) {
        std::string_view stretch = scan::takeUntil(wording, '`');
        for (bool first = true; !stretch.empty(); first = false) {
            WordingPart& part = parts.emplace_back();
            part.literal = scan::takeUntil(stretch, '{');
            if (!stretch.empty())
                describeValue(scan::takeUntil(stretch, '}'), part);
            part.startsOptional = optional && first;
            part.endsOptional = optional && stretch.empty();
        }
    }
    return parts;
}

}  // namespace tracelane

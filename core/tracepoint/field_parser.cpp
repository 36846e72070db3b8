#include "core/tracepoint/field_parser.h"

#include "core/base/text_scan.h"
#include "core/tracepoint/c_type.h"

#include <algorithm>

namespace tracelane {

namespace {

// "__data_loc const char[] name" and "u32 tags[4]", taken apart.
struct Declaration {
    std::vector<std::string_view> typeWords;
    std::string_view name;
    Field::Location location = Field::Location::Inline;
    bool hasBounds = false;
    std::uint64_t count = 1;  // 0 if a bound is not a plain number.
};

std::string_view takeThrough(std::string_view& text, std::string_view end)
{
    const std::string_view taken = text.substr(0, text.find(end));
    text.remove_prefix(taken.size());
    scan::takePrefix(text, end);
    return taken;
}

void addBound(Declaration& declaration, std::string_view bound)
{
    const auto number = scan::takeNumber<std::uint32_t>(bound);
    declaration.hasBounds = true;
    declaration.count *= number && bound.empty() ? *number : 0;
    if (declaration.count > UINT32_MAX)
        declaration.count = 0;
}

Declaration parseDeclaration(std::string_view text)
{
    Declaration declaration;
    auto& words = declaration.typeWords;
    while (!text.empty()) {
        if (scan::takePrefix(text, "["))
            addBound(declaration, takeThrough(text, "]"));
        else if (scan::takePrefix(text, "__attribute__(("))
            takeThrough(text, "))");
        else if (scan::takePrefix(text, "*"))
            words.emplace_back("*");
        else if (scan::isWordCharacter(text.front()))
            words.push_back(scan::takeWhile(text, scan::isWordCharacter));
        else
            text.remove_prefix(1);
    }
    if (words.empty())
        return declaration;
    declaration.name = words.back();
    words.pop_back();
    if (!words.empty() && (words.front() == "__data_loc" || words.front() == "__rel_loc")) {
        declaration.location = words.front() == "__data_loc" ? Field::Location::DataLoc : Field::Location::RelLoc;
        words.erase(words.begin());
    }
    std::erase_if(words, [](std::string_view word) { return word == "const" || word == "volatile"; });
    return declaration;
}

std::string withoutName(std::string_view declaration, std::string_view name)
{
    const std::size_t at =
        declaration.rfind(name, declaration.ends_with(']') ? declaration.find('[') : declaration.size());
    if (at == std::string_view::npos)
        return std::string(declaration);
    return std::string(scan::trimmed(declaration.substr(0, at))).append(declaration.substr(at + name.size()));
}

bool isIntegerSize(std::uint64_t size)
{
    return size == 1 || size == 2 || size == 4 || size == 8;
}

void classify(Field& field, const Declaration& declaration, Abi abi)
{
    const auto isType = [&](std::string_view name) {
        return declaration.typeWords.size() == 1 && declaration.typeWords.front() == name;
    };
    const bool isInline = declaration.location == Field::Location::Inline;
    field.location = isInline && field.size == 0 ? Field::Location::Tail : declaration.location;
    if (isInline && !declaration.hasBounds && isIntegerSize(field.size)) {
        field.isDevice = isType("dev_t");
    } else if (isType("char")) {
        field.kind = Field::Kind::Text;
    } else {
        const std::uint64_t count = isInline && declaration.hasBounds ? declaration.count : 0;
        const bool countFits = count != 0 && field.size % count == 0 && isIntegerSize(field.size / count);
        field.kind = Field::Kind::Array;
        field.elementSize = countFits ? static_cast<std::uint8_t>(field.size / count)
                                      : elementSizeOf(declaration.typeWords, abi.longSize);
    }
}

std::optional<std::uint32_t> takeProperty(std::string_view& line, std::string_view label)
{
    scan::skipSpace(line);
    if (!scan::takePrefix(line, label))
        return std::nullopt;
    const auto value = scan::takeNumber<std::uint32_t>(line);
    return scan::takePrefix(line, ";") ? value : std::nullopt;
}

std::optional<Field> parseFieldLine(std::string_view line, Abi abi)
{
    scan::skipSpace(line);
    if (!scan::takePrefix(line, "field:") && !scan::takePrefix(line, "field special:"))
        return std::nullopt;
    const std::size_t end = line.rfind(';', line.rfind("offset:"));
    if (end == std::string_view::npos)
        return std::nullopt;
    const std::string_view text = scan::trimmed(line.substr(0, end));
    line.remove_prefix(end + 1);
    const auto offset = takeProperty(line, "offset:");
    const auto size = takeProperty(line, "size:");
    if (!offset || !size)
        return std::nullopt;

    const Declaration declaration = parseDeclaration(text);
    Field field{.name = std::string(declaration.name),
                .cType = withoutName(text, declaration.name),
                .offset = *offset,
                .size = *size,
                .isSigned = takeProperty(line, "signed:") == 1U,
                .order = abi.order};
    classify(field, declaration, abi);
    return field;
}

}  // namespace

std::vector<Field> parseFields(std::string_view text, Abi abi)
{
    std::vector<Field> fields;
    while (!text.empty()) {
        if (auto field = parseFieldLine(scan::takeLine(text), abi))
            fields.push_back(std::move(*field));
    }
    return fields;
}

}  // namespace tracelane

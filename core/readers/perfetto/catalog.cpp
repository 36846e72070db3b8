#include "core/readers/perfetto/catalog.h"

#include "core/base/limits.h"
#include "core/readers/common/line_parsing.h"
#include "core/readers/common/wording.h"
#include "core/readers/perfetto/field_numbers.h"
#include "core/readers/perfetto/wire.h"

#include <fmt/format.h>

namespace tracelane::perfetto {
namespace {

// The rest of an event's line in ftrace_fields.txt; empty if it has none.
std::string_view tableLine(std::uint32_t number)
{
    static constexpr char source[] = {
#include "generated/ftrace_fields.txt.inc"
    };
    static const auto lines = [] {
        std::map<std::uint32_t, std::string_view> parsed;
        for (std::string_view text(source, sizeof source); !text.empty();) {
            std::string_view line = scan::takeLine(text);
            if (const auto event = scan::takeNumber<std::uint32_t>(line))
                parsed[*event] = scan::trimmed(line);
        }
        return parsed;
    }();
    const auto found = lines.find(number);
    return found == lines.end() ? std::string_view() : found->second;
}

// A Perfetto trace has no `print fmt`, so values get the names that they have in a text trace.
SymbolTable namesInText(std::string_view event, std::string_view field)
{
    for (const std::string_view wording : wordingsOf(event)) {
        for (const WordingPart& part : parseWording(wording)) {
            if (part.field.name == field)
                return part.field.symbols;
        }
    }
    return {};
}

const NamedBinding* findField(const PackedType& type, std::string_view name)
{
    const auto found = std::ranges::find(type.fields, name, &NamedBinding::name);
    return found == type.fields.end() ? nullptr : &*found;
}

// A symbol takes two fields.
bool isFull(const PackedType& type)
{
    return type.layout.format().fields.size() + 2 > packedFieldLimit;
}

// `wireType` is as in ftrace_fields.txt. A field that is already there stays as it is.
Binding bindField(PackedType& type, std::string_view name, std::string_view wireType, bool isFromTable)
{
    if (const NamedBinding* known = findField(type, name))
        return known->binding;
    if (isFull(type))
        return {};

    const EventFormat& format = type.layout.format();
    Field field{.name = std::string(name)};
    Binding binding{Binding::Kind::Number};
    if (wireType == "text" || wireType == "bytes") {
        binding.kind = Binding::Kind::String;
        field.kind = wireType == "text" ? Field::Kind::Text : Field::Kind::Array;
    } else if (wireType == "u64s") {
        binding.kind = Binding::Kind::Numbers;
        field.kind = Field::Kind::Array;
        field.elementSize = sizeof(std::uint64_t);
    } else {
        field.size = wireType.ends_with("32") ? 4 : 8;
        field.isSigned = wireType.starts_with('s');
        field.symbols = namesInText(format.name, name);
    }
    if (wireType == "u64") {
        const bool isStorage = isStorageSystem(format.system);
        if (name == "s_dev" || name == "sb_dev" || (name == "target" && isStorage) ||
            ((name == "dev" || name == "old_dev") && (isStorage || isFromTable))) {
            binding.kind = Binding::Kind::Device;
            field.isDevice = true;
        } else if (name == "caller" || name == "function" || name == "func") {
            binding.kind = Binding::Kind::Symbol;
            binding.symbolName = type.layout.add({.name = field.name + "_text", .kind = Field::Kind::Text});
        }
    }
    binding.slot = type.layout.add(std::move(field));
    type.naming = namingFieldsOf(format);
    type.fields.push_back({std::string(name), binding});
    return binding;
}

void bindNumber(EventSchema& schema, std::uint64_t number, const Binding& binding)
{
    constexpr std::uint64_t highestNumber = 2 * packedFieldLimit;
    if (number > highestNumber)
        return;
    schema.byNumber.resize(std::max<std::size_t>(schema.byNumber.size(), number + 1));
    schema.byNumber[number] = binding;
}

}  // namespace

const NamedBinding* genericField(PackedType& type, Bytes name, std::uint32_t valueKind, Learning learning)
{
    if (const NamedBinding* known = findField(type, name); known || isFull(type))
        return known;
    beginToLearn(learning);
    bindField(type, name,
              valueKind == GenericValueField::text       ? "text"
              : valueKind == GenericValueField::withSign ? "s64"
                                                         : "u64",
              false);
    return &type.fields.back();
}

// Numbers that a descriptor gives hold only within its sequence.
std::uint64_t Catalog::keyOf(std::uint32_t sequence, std::uint32_t number)
{
    constexpr std::uint32_t firstDescribed = 65536;
    return number < firstDescribed ? number : std::uint64_t{sequence} << 32 | number;
}

PackedType& Catalog::typeNamed(std::string_view system, std::string_view name)
{
    PayloadLayout layout(system, name.empty() ? "unnamed" : name);
    PackedType*& type = byFullName_[layout.format().fullName()];
    if (!type)
        type = &types_.emplace_back(PackedType{std::move(layout), builder_.reserveType()});
    return *type;
}

EventSchema& Catalog::newSchema(std::uint32_t sequence, std::uint32_t number)
{
    EventSchema& schema = schemas_[keyOf(sequence, number)];
    if (schemas_.size() > limits::eventTypes)
        throw Malformed(fmt::format("it has more than the limit of {} event types", limits::eventTypes));
    return schema;
}

void Catalog::learnDescriptor(std::uint32_t sequence, Bytes descriptor)
{
    static const std::map<std::uint64_t, std::string_view> wireTypes{{3, "s64"},  {4, "u64"},    {5, "s32"},
                                                                     {9, "text"}, {12, "bytes"}, {13, "u32"}};
    const Message outer(descriptor);
    const Bytes message = outer[DescriptorField::message].bytes;
    const auto number = static_cast<std::uint32_t>(outer[DescriptorField::number].number);
    PackedType& type =
        typeNamed(outer[DescriptorField::system].bytes, Message(message)[DescribedMessageField::name].bytes);
    EventSchema schema{&type};
    forEachOf(message, DescribedMessageField::fields, [&](Bytes bytes) {
        const Message field(bytes);
        if (const auto wireType = wireTypes.find(field[DescribedValueField::type].number); wireType != wireTypes.end())
            bindNumber(schema, field[DescribedValueField::number].number,
                       bindField(type, field[DescribedValueField::name].bytes, wireType->second, false));
    });
    newSchema(sequence, number) = std::move(schema);
}

const EventSchema& Catalog::schema(std::uint32_t sequence, std::uint32_t number, Learning learning)
{
    if (const auto known = schemas_.find(keyOf(sequence, number)); known != schemas_.end())
        return known->second;
    beginToLearn(learning);

    std::string_view line = tableLine(number);
    const bool isKnown = !line.empty();
    const std::string_view system = scan::takeToken(line);
    PackedType& type =
        isKnown ? typeNamed(system, scan::takeToken(line)) : typeNamed("unknown", fmt::format("id_{}", number));
    EventSchema schema{.type = &type, .isKnown = isKnown};
    while (!line.empty()) {
        std::string_view field = scan::takeToken(line);
        const std::uint64_t fieldNumber = scan::toNumber(scan::takeUntil(field, ':')).value();
        const std::string_view name = scan::takeUntil(field, ':');
        bindNumber(schema, fieldNumber, bindField(type, name, field, true));
    }
    if (number == wakingEvent)
        bindNumber(schema, WakingField::flags, bindField(type, "common_flags", "u32", true));
    return newSchema(sequence, number) = std::move(schema);
}

PackedType& Catalog::genericType(Bytes name, Learning learning)
{
    if (const auto known = generic_.find(name); known != generic_.end())
        return *known->second;
    beginToLearn(learning);
    return *generic_.emplace(name, &typeNamed(systemOf(name), name)).first->second;
}

void Catalog::switchOn(Bytes event)
{
    const std::size_t slash = event.find('/');
    const Bytes name = event.substr(slash + 1);
    const Bytes system = slash == Bytes::npos ? systemOf(name) : event.substr(0, slash);
    if (const auto generic = generic_.find(name); generic != generic_.end())
        generic->second->switchedOn = true;
    else if (!system.empty())
        typeNamed(system, name).switchedOn = true;
}

}  // namespace tracelane::perfetto

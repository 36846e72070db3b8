#include "core/readers/text/line_types.h"

#include "core/readers/text/event_name.h"
#include "core/readers/text/notation.h"

#include <fmt/format.h>
#include <limits>

namespace tracelane {

namespace {

// "8,16", "(8,16)" or "8:16", whatever follows it, unless that makes it an address such as "0:0:0:1".
std::optional<std::uint64_t> printedDevice(Bytes text)
{
    scan::takePrefix(text, "(");
    const auto device = takeDevice(text);
    return text.starts_with(':') || text.starts_with('.') ? std::nullopt : device;
}

std::optional<PrintedInteger> toFieldInteger(const Field& field, Bytes text, bool isHex)
{
    // A file's mode is the one number that the kernel prints in octal.
    if (text.size() > 1 && text.front() == '0' && field.name == "mode") {
        if (const auto octal = scan::toNumber(text, 8))
            return PrintedInteger{*octal};
    }
    PrintedInteger value;
    return takeInteger(text, isHex, value) && text.empty() ? std::optional(value) : std::nullopt;
}

}  // namespace

LineType::LineType(std::string_view system, std::string_view name, TypeId id)
    : layout_(system, name, flagsOffset + flagsSize - referenceOffset), id_(id)
{
    for (const std::string_view wording : wordingsOf(name))
        wordings_.emplace_back(wording, layout_);
    derive_ = makeDerivation(layout_);
    // The tracer's own events are function names and prose.
    if (system == "ftrace" || name == unnamedEvent)
        pairStyles_ = PairStyles::Equals;
    mayLackFields_ = system == "ftrace" || system == "syscalls";
    if (system == "syscalls") {
        pairStyles_ = PairStyles::EveryColon;
        numbersAreHex_ = true;
    }
    for (std::size_t field = 0; field < layout_.format().fields.size(); ++field)
        wordedFields_.set(field);
    namingFields_ = namingFieldsOf(layout_.format());
}

EventType LineType::eventType(const FieldUse& use, bool withFlags) const
{
    EventType type = layout_.eventType(use);
    type.textReference = referenceOffset;
    if (withFlags) {
        type.format.fields.insert(
            type.format.fields.begin(),
            {.name = "common_flags_text", .offset = flagsOffset, .size = flagsSize, .kind = Field::Kind::Text});
    }
    return type;
}

LineType::Fit LineType::parse(Bytes text, LineScratch& line, FieldUse& use)
{
    const bool isRaw = scan::takePrefix(text, "[FAILED TO PARSE]");
    const bool fits = !isRaw && std::ranges::any_of(wordings_, [&](const WordingMatcher& wording) {
        return wording.match(text, line);
    });
    if (fits && derive_)
        derive_(line);
    if (text.empty() && (fits || wordings_.empty()))
        return Fit::Understood;
    return addPairs(text, fits, isRaw, line, use);
}

LineType::Fit LineType::addPairs(Bytes text, bool fits, bool isRaw, LineScratch& line, FieldUse& use)
{
    splitKeyValues(text, fits ? PairStyles::EveryColon : pairStyles_, line.pairs);
    // Keeps a line with very many keys from costing their square.
    const std::size_t kept = std::min(line.pairs.size(), 2 * packedFieldLimit);
    line.droppedValues += line.pairs.size() - kept;
    line.likelyField = 0;
    for (std::size_t at = 0; at < kept; ++at)
        addPair(line.pairs[at], line, use);
    const int count = line.values.present.count();
    if (fits || wordings_.empty())
        return fits || count != 0 || mayLackFields_ ? Fit::Understood : Fit::NoFields;

    // `trace-cmd report -R` prints the fields under their own names.
    const int worded = (line.values.present & wordedFields_).count();
    const bool looksRaw =
        worded > 0 && 2 * worded >= count && scan::contains(text, "=") && !scan::contains(text, " = ");
    return isRaw || looksRaw ? Fit::RawFields : Fit::UnknownWording;
}

// A key that repeats becomes KEY_2, KEY_3; a value that its field cannot hold goes to KEY_text.
void LineType::addPair(KeyValue pair, LineScratch& line, FieldUse& use)
{
    constexpr int mostRepeats = 16;
    const Bytes key = pair.key;
    std::string otherName;
    for (int attempt = 1; attempt <= mostRepeats; ++attempt) {
        const auto slot = slotFor(pair, line);
        if (!slot)
            break;
        const bool taken = line.values.present.has(slot->index);
        if (!taken && convert(*slot, pair.value, line, use)) {
            line.likelyField = slot->index + 1U;
            return;
        }
        otherName = taken ? fmt::format("{}_{}", key, attempt + 1) : fmt::format("{}_text", key);
        pair.key = otherName;
    }
    ++line.droppedValues;
}

std::optional<PackedSlot> LineType::slotFor(KeyValue pair, LineScratch& line)
{
    if (const auto known = layout_.find(pair.key, line.likelyField))
        return known;
    if (layout_.full())
        return std::nullopt;
    beginToLearn(line.learning);

    if (pair.key == "dev" && (isStorageSystem(layout_.format().system) || printedDevice(pair.value)))
        return layout_.add({.name = "dev", .size = sizeof(std::uint32_t), .isDevice = true});
    return layout_.addNumberOrText(pair.key);
}

bool LineType::convertBytes(PackedSlot slot, Bytes text, LineScratch& line)
{
    // trace-cmd prints bytes that look like text as text, and so loses those after the first zero.
    const bool bracketed = scan::takePrefix(text, "ARRAY[");
    const Bytes bytes = takeHexBytes(text, line.room);
    if (bracketed ? text != "]" : !text.empty() || bytes.size() < 2)
        return false;
    line.values.set(slot, 0, bytes);
    return true;
}

bool LineType::convert(PackedSlot slot, Bytes text, LineScratch& line, FieldUse& use) const
{
    const Field& field = layout_.format().fields[slot.index];
    if (field.kind == Field::Kind::Array)
        return convertBytes(slot, text, line);

    const auto number = toFieldInteger(field, text, numbersAreHex_);
    if (field.kind == Field::Kind::Text) {
        use.countValue(slot.index, number || isDecimal(text));
        if (!number)
            use.notInteger.set(slot.index);
        else if (number->bits >> 63 != 0)
            (number->negative ? use.negative : use.huge).set(slot.index);
        line.values.set(slot, number ? number->bits : 0, text);
        return true;
    }

    if (number && !number->fits(slot.numberSize))
        return false;
    const auto value = number           ? std::optional(number->bits)
                       : field.isDevice ? printedDevice(text)
                                        : toNamedValue(text, field.symbols);
    const bool isDisk = value && !number && field.isDevice && isStorageSystem(layout_.format().system);
    if (value)
        line.values.set(slot, isDisk ? line.diskDevice(*value) : *value);
    return value.has_value();
}

InstanceId LineTypes::instance(Bytes name, Learning learning)
{
    const auto known = std::ranges::find(instances_, name);
    if (known != instances_.end() || instances_.size() > std::numeric_limits<InstanceId>::max())
        return known == instances_.end() ? 0 : static_cast<InstanceId>(known - instances_.begin());
    beginToLearn(learning);
    instances_.push_back(name);
    return static_cast<InstanceId>(instances_.size() - 1);
}

LineType& LineTypes::get(Bytes event, Learning learning)
{
    if (const auto known = byName_.find(event); known != byName_.end())
        return *known->second;
    beginToLearn(learning);

    const std::size_t colon = event.find(':');
    const bool namesSystem = colon != Bytes::npos && colon != 0;
    const Bytes name = namesSystem ? event.substr(colon + 1) : plainEventName(event);
    const Bytes system = namesSystem ? event.substr(0, colon) : systemOf(name);
    LineType*& type = byName_[system.empty() ? std::string(name) : fmt::format("{}:{}", system, name)];
    if (!type)
        type = &types_.emplace_back(system, name, builder_.reserveType());
    byName_.emplace(event, type);
    return *type;
}

}  // namespace tracelane

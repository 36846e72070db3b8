#include "core/readers/text/wording_matcher.h"

#include "core/readers/text/notation.h"

namespace tracelane {

namespace {

PackedSlot findOrAddField(PayloadLayout& layout, const Field& field)
{
    const auto known = layout.find(field.name);
    return known ? *known : layout.add(field);
}

// In "kworker/5:2:1497 [120]" the name ends at the colon before the tid.
std::size_t taskNameLength(Bytes text)
{
    for (std::size_t colon = text.find(':'); colon != Bytes::npos; colon = text.find(':', colon + 1)) {
        Bytes after = text.substr(colon + 1);
        if (scan::takeNumber<std::uint64_t>(after) && after.starts_with(" ["))
            return colon;
    }
    return Bytes::npos;
}

// As find, for a part that is a few bytes in.
std::size_t findNearby(Bytes text, Bytes part)
{
    const char first = part.front();
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] == first && scan::startsWith({text.data() + at, text.size() - at}, part))
            return at;
    }
    return Bytes::npos;
}

}  // namespace

std::uint64_t LineValues::diskDevice(std::uint64_t printed)
{
    const auto mended = mendedDiskDevice(printed);
    mendedDevices += mended ? 1 : 0;
    return mended.value_or(printed);
}

WordingMatcher::WordingMatcher(std::string_view wording, PayloadLayout& layout)
{
    const std::vector<WordingPart> parts = parseWording(wording);
    steps_.resize(parts.size());
    std::size_t optionalStart = 0;
    for (std::size_t at = 0; at < parts.size(); ++at) {
        const WordingPart& part = parts[at];
        Step& step = steps_[at];
        step.literal = part.literal;
        step.notation = part.notation;
        step.elementSize = part.field.elementSize;
        step.names = part.field.symbols;
        step.keepsValue = !part.field.name.empty();
        step.isDisk = isStorageSystem(layout.format().system);
        if (step.keepsValue)
            step.slot = findOrAddField(layout, part.field);
        if (!part.fallbackName.empty())
            step.fallback = findOrAddField(layout, {.name = part.fallbackName, .kind = Field::Kind::Text});
        if (at + 1 < parts.size()) {
            step.terminator = parts[at + 1].literal;
            // So that the name in a closing "[{comm}]" can hold a bracket.
            step.endsAtLastTerminator = at + 2 == parts.size() && step.terminator == "]";
        }
        if (part.startsOptional)
            optionalStart = at;
        if (part.endsOptional)
            steps_[optionalStart].optionalSteps = at + 1 - optionalStart;
    }
}

// Flattened: a step is a few instructions, fewer than a call to it.
[[gnu::flatten]] bool WordingMatcher::match(Bytes& text, LineValues& line) const
{
    struct Checkpoint {
        Bytes rest;
        std::size_t valueCount = 0;
    };
    Bytes rest = text;
    const auto save = [&] { return Checkpoint{rest, line.values.size()}; };
    const auto restore = [&](const Checkpoint& checkpoint) {
        rest = checkpoint.rest;
        line.values.resize(checkpoint.valueCount);
    };

    const Checkpoint start = save();
    Checkpoint beforeOptional;
    const Step* optionalEnd = steps_.data();
    for (const Step *step = steps_.data(), *end = step + steps_.size(); step != end;) {
        if (step->optionalSteps != 0) {
            beforeOptional = save();
            optionalEnd = step + step->optionalSteps;
        }
        if (matchStep(*step, rest, line)) {
            ++step;
        } else if (step < optionalEnd) {
            restore(beforeOptional);
            step = optionalEnd;
        } else {
            restore(start);
            return false;
        }
    }
    text = rest;
    return true;
}

inline bool WordingMatcher::matchStep(const Step& step, Bytes& text, LineValues& line)
{
    if (!scan::takePrefix(text, step.literal) && !takeLoosely(text, step.literal))
        return false;
    switch (step.notation) {
    case Notation::None:
        return true;
    case Notation::Decimal:
    case Notation::Hex: {
        // Qualcomm's kernels pad their numbers.
        text = scan::trimLeft(text);
        PrintedInteger value;
        if (!takeInteger(text, step.notation == Notation::Hex, value) || !value.fits(step.slot.numberSize))
            return false;
        line.values.emplace_back(step.slot, value.bits);
        return true;
    }
    case Notation::Device: {
        const auto value = takeDevice(text);
        line.values.emplace_back(step.slot, step.isDisk && value ? line.diskDevice(*value) : value.value_or(0));
        return value.has_value();
    }
    case Notation::IoPriority: {
        const auto value = takeIoPriority(text);
        line.values.emplace_back(step.slot, value.value_or(0));
        return value.has_value();
    }
    case Notation::HexBytes:
        line.values.emplace_back(step.slot, 0U, takeHexBytes(text, line.room));
        return true;
    case Notation::HexList:
    case Notation::Octal:
    case Notation::Pointer:
    case Notation::Symbol:
        return matchRareValue(step, text, line);
    default:
        return matchWords(step, text, line);
    }
}

bool WordingMatcher::matchRareValue(const Step& step, Bytes& text, LineValues& line)
{
    text = scan::trimLeft(text);
    PackedValue value{step.slot};
    if (step.notation == Notation::HexList) {
        value.bytes = takeHexList(text, step.elementSize, line.room);
    } else if (step.notation == Notation::Symbol) {
        value.bytes = takeSymbol(text);
        if (value.bytes.empty() && !scan::takePrefix(text, "(null)"))
            return false;
    } else if (step.notation == Notation::Pointer && text.starts_with('(')) {
        scan::takeUntil(text, ')');
        return true;
    } else {
        scan::takePrefix(text, "0x");
        const auto number = scan::takeNumber<std::uint64_t>(text, step.notation == Notation::Octal ? 8 : 16);
        if (!number)
            return false;
        value.number = *number;
    }
    if (step.keepsValue)
        line.values.push_back(value);
    return true;
}

bool WordingMatcher::matchWords(const Step& step, Bytes& text, LineValues& line)
{
    const std::size_t length = step.notation == Notation::Task ? taskNameLength(text)
                               : step.terminator.empty()       ? text.size()
                               : step.endsAtLastTerminator     ? text.rfind(step.terminator)
                                                               : findNearby(text, step.terminator);
    if (length == Bytes::npos)
        return false;
    const Bytes words = text.substr(0, length);
    text.remove_prefix(length);

    if (step.notation == Notation::Enum || step.notation == Notation::EnumAndWord) {
        const Bytes word = scan::trimmed(words);
        const auto value = toNamedValue(word, step.names);
        if (value)
            line.values.push_back({step.slot, *value});
        if (!value || step.notation == Notation::EnumAndWord)
            line.values.push_back({step.fallback, 0, word});
    } else if (step.notation == Notation::TaskState) {
        const TaskState state = toTaskState(words, step.names);
        line.values.push_back({step.slot, state.bits});
        if (!state.complete)
            line.values.push_back({step.fallback, 0, words});
    } else if (step.keepsValue) {
        line.values.emplace_back(step.slot, 0U, words);
    }
    return true;
}

}  // namespace tracelane

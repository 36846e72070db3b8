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

// Lends a copy of the text, so that the caller's own can stay in registers.
template <typename Take>
[[gnu::always_inline]] inline bool takeAside(Bytes& text, Take take)
{
    Bytes copy = text;
    const bool isTaken = take(copy);
    text = copy;
    return isTaken;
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
        step.literal = Literal(part.literal);
        step.notation = part.notation;
        step.elementSize = part.field.elementSize;
        step.names = part.field.symbols;
        step.keepsValue = !part.field.name.empty();
        step.isDisk = isStorageSystem(layout.format().system);
        if (step.keepsValue)
            step.slot = findOrAddField(layout, part.field);
        step.largest = step.slot.numberSize < 8 ? (std::uint64_t{1} << 8 * step.slot.numberSize) - 1 : UINT64_MAX;
        if (!part.fallbackName.empty())
            step.fallback = findOrAddField(layout, {.name = part.fallbackName, .kind = Field::Kind::Text});
        if (at + 1 < parts.size()) {
            step.terminator = Literal(parts[at + 1].literal);
            // So that the name in a closing "[{comm}]" can hold a bracket.
            step.endsAtLastTerminator = at + 2 == parts.size() && step.terminator.text() == "]";
        }
        if (part.startsOptional)
            optionalStart = at;
        if (part.endsOptional)
            steps_[optionalStart].optionalSteps = at + 1 - optionalStart;
    }
}

bool WordingMatcher::match(Bytes& text, LineValues& line) const
{
    struct Checkpoint {
        Bytes rest;
        FieldMask present;
    };
    Bytes rest = text;
    const auto save = [&] { return Checkpoint{rest, line.values.present}; };
    const auto restore = [&](const Checkpoint& checkpoint) {
        rest = checkpoint.rest;
        line.values.present = checkpoint.present;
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

// Most values are short decimal numbers and plain texts, which take fewer instructions than a call.
[[gnu::always_inline]] inline bool WordingMatcher::matchStep(const Step& step, Bytes& text, LineValues& line)
{
    if (step.literal.starts(text)) [[likely]]
        text.remove_prefix(step.literal.text().size());
    else if (!takeAside(text, [&](Bytes& rest) { return takeLoosely(rest, step.literal.text()); }))
        return false;

    if (step.notation == Notation::Decimal) {
        const DigitWord word(text.data());
        const std::size_t digits = word.leadingDigits();
        if (digits != 0 && digits < 8 && digits <= text.size() && text.data()[1] != 'x')
            [[likely]] {  // NOLINT(readability-simplify-subscript-expr): it may be padding.
            const std::uint64_t number = word.number(digits);
            if (number > step.largest)
                return false;
            line.values.set(step.slot, number);
            text.remove_prefix(digits);
            return true;
        }
    } else if (step.notation == Notation::Text) {
        const auto words = takeWords(step, text);
        if (words && step.keepsValue)
            line.values.set(step.slot, 0, *words);
        return words.has_value();
    } else if (step.notation == Notation::None) {
        return true;
    }
    return takeAside(text, [&](Bytes& rest) { return matchValue(step, rest, line); });
}

[[gnu::always_inline]] inline std::optional<Bytes> WordingMatcher::takeWords(const Step& step, Bytes& text)
{
    const std::size_t length = step.terminator.text().empty() ? text.size()
                               : step.endsAtLastTerminator    ? text.rfind(']')
                                                              : step.terminator.findIn(text);
    if (length == Bytes::npos)
        return std::nullopt;
    const Bytes words(text.data(), length);
    text.remove_prefix(length);
    return words;
}

// Flattened, since an optional that is returned through memory stalls the processor.
[[gnu::noinline, gnu::flatten]] bool WordingMatcher::matchValue(const Step& step, Bytes& text, LineValues& line)
{
    const Notation notation = step.notation;
    if (notation == Notation::Decimal || notation == Notation::Hex) {
        // Qualcomm's kernels pad their numbers.
        text = scan::trimLeft(text);
        PrintedInteger value;
        if (!takeInteger(text, notation == Notation::Hex, value) || !value.fits(step.slot.numberSize))
            return false;
        line.values.set(step.slot, value.bits);
        return true;
    }
    if (notation == Notation::Enum || notation == Notation::EnumAndWord || notation == Notation::TaskState)
        return matchNamedValue(step, text, line);
    if (notation == Notation::HexBytes) {
        line.values.set(step.slot, 0, takeHexBytes(text, line.room));
        return true;
    }
    if (notation != Notation::Device && notation != Notation::IoPriority)
        return matchRareValue(step, text, line);
    const auto value = notation == Notation::Device ? takeDevice(text) : takeIoPriority(text);
    if (value)
        line.values.set(step.slot, notation == Notation::Device && step.isDisk ? line.diskDevice(*value) : *value);
    return value.has_value();
}

[[gnu::noinline]] bool WordingMatcher::matchRareValue(const Step& step, Bytes& text, LineValues& line)
{
    if (step.notation == Notation::Task) {
        const std::size_t length = taskNameLength(text);
        if (length == Bytes::npos)
            return false;
        line.values.set(step.slot, 0, text.substr(0, length));
        text.remove_prefix(length);
        return true;
    }
    text = scan::trimLeft(text);
    PackedValue value;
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
        line.values.set(step.slot, value.number, value.bytes);
    return true;
}

bool WordingMatcher::matchNamedValue(const Step& step, Bytes& text, LineValues& line)
{
    const auto words = takeWords(step, text);
    if (!words)
        return false;
    if (step.notation == Notation::TaskState) {
        const TaskState state = toTaskState(*words, step.names);
        line.values.set(step.slot, state.bits);
        if (!state.complete)
            line.values.set(step.fallback, 0, *words);
    } else {
        const Bytes word = scan::trimmed(*words);
        const auto value = toNamedValue(word, step.names);
        if (value)
            line.values.set(step.slot, *value);
        if (!value || step.notation == Notation::EnumAndWord)
            line.values.set(step.fallback, 0, word);
    }
    return true;
}

}  // namespace tracelane

#include "core/readers/perfetto/bundle_reader.h"

#include <array>
#include <bit>

namespace tracelane::perfetto {
namespace {

// Perfetto stores a dev_t as stat gives it.
std::uint64_t toKernelDevice(std::uint64_t device)
{
    const std::uint64_t major = device >> 8 & 0xfff;
    const std::uint64_t minor = (device & 0xff) | (device >> 12 & 0xfff00);
    return major << 20 | minor;
}

}  // namespace

void BundleTally::merge(const BundleTally& more)
{
    damagedEvents += more.damagedEvents;
    unknownEvents += more.unknownEvents;
    unknownFields += more.unknownFields;
    shortenedValues += more.shortenedValues;
    mergeUses(uses, more.uses);
}

BundleReader::BundleReader(Catalog& catalog, Learning learning, std::uint64_t clockOffset, ThreadRegistry& threads)
    : catalog_(catalog), learning_(learning), clockOffset_(clockOffset), threads_(threads), names_(threads)
{
}

void BundleReader::read(const Bundle& bundle)
{
    bundle_ = &bundle;
    forEachField(bundle.bytes, [this](const WireField& field) {
        try {
            if (field.id == BundleField::event)
                readEvent(field.bytes);
            else if (field.id == BundleField::compactSched)
                readCompactSched(field.bytes);
        } catch (const protozero::exception&) {
            ++tally.damagedEvents;
            values_.clear();
            numbers_.clear();
        }
    });
    tally.shortenedValues = batch.shortenedValues;
}

void BundleReader::readEvent(Bytes bytes)
{
    const EventEnvelope event(bytes);
    if (event.number == 0) {
        ++tally.damagedEvents;
    } else if (event.number == genericEvent) {
        readGenericEvent(event);
    } else {
        const EventSchema& schema = schemaOf(event.number);
        tally.unknownEvents += schema.isKnown ? 0 : 1;
        for (Bytes rest = event.body; schema.isKnown && !rest.empty();)
            addNumbered(schema, takeField(rest));
        addEvent(*schema.type, event.time, event.tid);
    }
}

void BundleReader::readGenericEvent(const EventEnvelope& event)
{
    const Bytes name = firstOf(event.body, GenericField::name);
    PackedType& type = genericTypes_.get(name, [&]() -> PackedType& { return catalog_.genericType(name, learning_); });
    std::size_t likely = 0;
    for (Bytes rest = event.body; !rest.empty();) {
        const WireField entry = takeField(rest);
        if (entry.id != GenericField::values)
            continue;
        const GenericValue generic(entry.bytes);
        if (generic.value.id == 0)
            continue;
        const bool isLikely = likely < type.fields.size() && scan::isSame(type.fields[likely].name, generic.name);
        const NamedBinding* field =
            isLikely ? &type.fields[likely] : genericField(type, generic.name, generic.value.id, learning_);
        if (field)
            addValue(field->binding, generic.value);
        else
            ++tally.unknownFields;
        ++likely;
    }
    addEvent(type, event.time, event.tid);
}

// Gives each event the fields, by number, that it would have as a plain one.
void BundleReader::readCompactSched(Bytes message)
{
    const auto addTask = [this](const EventSchema& schema, std::uint32_t firstField, const RunningTask& task) {
        addNumbered(schema, {firstField, true, 0, task.name});
        addNumbered(schema, {firstField + 1, false, task.tid});
        addNumbered(schema, {firstField + 2, false, task.priority});
    };
    CompactSched compact(message);
    std::optional<RunningTask> running = bundle_->running;
    auto change = compact.takeSwitch();
    auto waking = compact.takeWaking();
    while (change || waking) {
        const std::int32_t tid = running ? static_cast<std::int32_t>(running->tid) : -1;
        if (waking && (!change || waking->time <= change->time)) {
            const EventSchema& schema = schemaOf(wakingEvent);
            addTask(schema, WakingField::task, waking->task);
            addNumbered(schema, {WakingField::targetCpu, false, waking->targetCpu});
            if (waking->flags)
                addNumbered(schema, {WakingField::flags, false, *waking->flags});
            addEvent(*schema.type, waking->time, tid);
            waking = compact.takeWaking();
        } else {
            const EventSchema& schema = schemaOf(switchEvent);
            if (running)
                addTask(schema, SwitchField::previousTask, *running);
            addNumbered(schema, {SwitchField::previousState, false, change->previousState});
            addTask(schema, SwitchField::nextTask, change->next);
            addEvent(*schema.type, change->time, tid);
            running = change->next;
            change = compact.takeSwitch();
        }
    }
}

const EventSchema& BundleReader::schemaOf(std::uint32_t number)
{
    if (number >= schemas_.size())
        return catalog_.schema(bundle_->sequence, number, learning_);
    if (!schemas_[number])
        schemas_[number] = &catalog_.schema(bundle_->sequence, number, learning_);
    return *schemas_[number];
}

[[gnu::always_inline]] inline void BundleReader::addNumbered(const EventSchema& schema, WireField field)
{
    if (field.id < schema.byNumber.size())
        addValue(schema.byNumber[field.id], field);
    else
        ++tally.unknownFields;
}

[[gnu::always_inline]] inline void BundleReader::addValue(const Binding& binding, WireField field)
{
    if (binding.kind == (field.isBytes ? Binding::Kind::String : Binding::Kind::Number)) [[likely]]
        values_.set(binding.slot, field.number, field.bytes);
    else
        addRareValue(binding, field.isBytes, field.number);
}

void BundleReader::addRareValue(const Binding& binding, bool isBytes, std::uint64_t number)
{
    using Kind = Binding::Kind;
    if (isBytes || binding.kind == Kind::None || binding.kind == Kind::String) {
        ++tally.unknownFields;
    } else if (binding.kind == Kind::Numbers) {
        const auto bytes = std::bit_cast<std::array<char, sizeof number>>(number);
        numbers_.append(bytes.data(), bytes.size());
        numbersSlot_ = binding.slot;
    } else if (binding.kind == Kind::Device) {
        values_.set(binding.slot, toKernelDevice(number));
    } else {
        values_.set(binding.slot, number);
        if (const auto symbol = bundle_->symbols->find(number); symbol != bundle_->symbols->end())
            values_.set(binding.symbolName, 0, symbol->second);
    }
}

void BundleReader::addEvent(const PackedType& type, std::uint64_t time, std::int32_t tid)
{
    if (!numbers_.empty())
        values_.set(numbersSlot_, 0, numbers_);
    if (tally.uses.size() <= type.id)
        tally.uses.resize(type.id + 1U);
    const EventRecord event{.time = static_cast<TimeNs>(time + clockOffset_),
                            .type = type.id,
                            .cpu = bundle_->cpu,
                            .thread = threads_.intern({}, tid)};
    const std::span<char> payload = batch.add(event, type.layout, values_, tally.uses[type.id]);
    if (!type.naming.empty())
        names_.observe(type.naming, {payload.data(), payload.size()}, event.time);
    values_.clear();
    numbers_.clear();
}

}  // namespace tracelane::perfetto

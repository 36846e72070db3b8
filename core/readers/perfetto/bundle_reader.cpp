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

BundleReader::BundleReader(const Catalog& catalog, std::uint64_t clockOffset, ThreadRegistry& threads)
    : catalog_(catalog), clockOffset_(clockOffset), threads_(threads), names_(threads)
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
}

void BundleReader::readEvent(Bytes bytes)
{
    const EventEnvelope event(bytes);
    if (event.number == 0) {
        ++tally.damagedEvents;
    } else if (event.number == genericEvent) {
        readGenericEvent(event);
    } else {
        const EventSchema& schema = catalog_.schema(bundle_->sequence, event.number);
        if (schema.isKnown)
            forEachField(event.body, [&](const WireField& field) { addNumbered(schema, field); });
        else
            ++tally.unknownEvents;
        addEvent(*schema.type, event.time, event.tid);
    }
}

void BundleReader::readGenericEvent(const EventEnvelope& event)
{
    const PackedType& type = catalog_.genericType(Message(event.body)[GenericField::name].bytes);
    forEachOf(event.body, GenericField::values, [&](Bytes bytes) {
        const GenericValue generic(bytes);
        const auto binding = type.byName.find(generic.name);
        if (generic.value.id != 0)
            addValue(binding == type.byName.end() ? Binding() : binding->second, generic.value);
    });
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
            const EventSchema& schema = catalog_.schema(bundle_->sequence, wakingEvent);
            addTask(schema, WakingField::task, waking->task);
            addNumbered(schema, {WakingField::targetCpu, false, waking->targetCpu});
            if (waking->flags)
                addNumbered(schema, {WakingField::flags, false, *waking->flags});
            addEvent(*schema.type, waking->time, tid);
            waking = compact.takeWaking();
        } else {
            const EventSchema& schema = catalog_.schema(bundle_->sequence, switchEvent);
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

void BundleReader::addNumbered(const EventSchema& schema, const WireField& field)
{
    addValue(field.id < schema.byNumber.size() ? schema.byNumber[field.id] : Binding(), field);
}

void BundleReader::addValue(const Binding& binding, const WireField& field)
{
    using Kind = Binding::Kind;
    if (binding.kind == Kind::None || field.isBytes != (binding.kind == Kind::String)) {
        ++tally.unknownFields;
    } else if (binding.kind == Kind::Numbers) {
        const auto bytes = std::bit_cast<std::array<char, sizeof field.number>>(field.number);
        numbers_.append(bytes.data(), bytes.size());
        numbersSlot_ = binding.slot;
    } else {
        values_.push_back(
            {binding.slot, binding.kind == Kind::Device ? toKernelDevice(field.number) : field.number, field.bytes});
        if (binding.kind != Kind::Symbol)
            return;
        if (const auto symbol = bundle_->symbols->find(field.number); symbol != bundle_->symbols->end())
            values_.push_back({binding.symbolName, 0, symbol->second});
    }
}

void BundleReader::addEvent(const PackedType& type, std::uint64_t time, std::int32_t tid)
{
    if (!numbers_.empty())
        values_.push_back({numbersSlot_, 0, numbers_});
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

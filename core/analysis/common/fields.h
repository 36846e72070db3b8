#pragma once

#include "core/trace/trace.h"

// Handles for fields that an event type, or any one event of it, may lack.
namespace tracelane {

// Null unless the trace has events of that type.
[[nodiscard]] inline const EventType* recordedType(const Trace& trace, std::string_view name)
{
    const EventType* type = trace.findType(name);
    return type && type->count > 0 ? type : nullptr;
}

[[nodiscard]] inline bool isOfType(const Trace& trace, EventIndex event, const EventType* type)
{
    return type && trace.typeId(event) == type->id;
}

class NumberField {
public:
    NumberField() = default;
    NumberField(const EventType* type, std::string_view name) : field_(type ? type->format.integerField(name) : nullptr)
    {
    }

    // The first of these names that it has, for a field that kernels have renamed.
    NumberField(const EventType* type, std::initializer_list<std::string_view> names)
    {
        for (const std::string_view name : names)
            field_ = field_ ? field_ : NumberField(type, name).field_;
    }

    [[nodiscard, gnu::always_inline]] std::optional<std::int64_t> withSign(Bytes payload) const
    {
        return field_ ? field_->integer(payload) : std::nullopt;
    }

    [[nodiscard, gnu::always_inline]] std::optional<std::uint64_t> operator()(Bytes payload) const
    {
        const auto value = withSign(payload);
        return value ? std::optional(static_cast<std::uint64_t>(*value)) : std::nullopt;
    }

    [[nodiscard]] const Field* field() const { return field_; }

private:
    const Field* field_ = nullptr;
};

// A number that events of many types have, under the first of these names.
class FieldByType {
public:
    FieldByType(const Trace& trace, std::initializer_list<std::string_view> names) : trace_(&trace)
    {
        for (const EventType& type : trace.types())
            fields_.emplace_back(&type, names);
    }

    [[nodiscard]] std::optional<std::uint64_t> operator()(EventIndex event) const
    {
        return event == noEvent ? std::nullopt : fields_[trace_->typeId(event)](trace_->payload(event));
    }
    [[nodiscard]] const NumberField& of(TypeId type) const { return fields_[type]; }

private:
    const Trace* trace_;
    std::vector<NumberField> fields_;
};

class TextField {
public:
    TextField() = default;
    TextField(const EventType* type, std::string_view name) : field_(type ? type->format.textField(name) : nullptr) {}

    // Empty if absent.
    [[nodiscard, gnu::always_inline]] Bytes operator()(Bytes payload) const
    {
        return field_ ? field_->text(payload).value_or(Bytes()) : Bytes();
    }

private:
    const Field* field_ = nullptr;
};

}  // namespace tracelane

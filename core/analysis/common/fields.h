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

#pragma once

#include "core/analysis/common/fields.h"

namespace tracelane {

// A byte array. Perfetto keeps only what comes before its first zero.
class ByteArrayField {
public:
    ByteArrayField(const Trace& trace, const EventType* type, std::string_view name)
        : field_(type ? type->format.field(name) : nullptr),
          isCut_(field_ && field_->kind == Field::Kind::Text && !trace.info().hasRawPayloads)
    {
        if (field_ && (field_->kind == Field::Kind::Integer || field_->elementSize != 1))
            field_ = nullptr;
    }

    struct Known {
        Bytes bytes;
        bool zeroFollows = false;

        [[nodiscard]] std::optional<std::uint8_t> operator[](std::size_t index) const
        {
            if (index < bytes.size())
                return static_cast<std::uint8_t>(bytes[index]);
            return zeroFollows && index == bytes.size() ? std::optional<std::uint8_t>(0) : std::nullopt;
        }
    };

    [[nodiscard]] Known operator()(Bytes payload) const
    {
        const auto bytes = !field_ ? std::nullopt : isCut_ ? field_->text(payload) : field_->data(payload);
        return bytes ? Known{*bytes, isCut_} : Known{};
    }

    [[nodiscard]] const Field* field() const { return field_; }

private:
    const Field* field_;
    bool isCut_;
};

}  // namespace tracelane

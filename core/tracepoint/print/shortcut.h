#pragma once

#include "core/base/line_buffer.h"
#include "core/tracepoint/print/conversion.h"

namespace tracelane::print {

// The commonest arguments, printed without walking their expression: a field or some of its bits, as a number, a name,
// a string or hex. The text is the same as Conversion::append gives.
class Shortcut {
public:
    Shortcut() = default;
    Shortcut(const Conversion& conversion, const Expression& argument);  // It refers to the argument's field.

    // False, having put nothing, if this argument or this payload needs the long way.
    bool put(LineBuffer& line, Bytes payload) const
    {
        if (kind_ == Kind::None)
            return false;
        if (kind_ == Kind::Text || kind_ == Kind::SpacedHex)
            return putBytes(line, payload);
        const auto integer = bits_.field->integer(payload);
        if (!integer)
            return false;
        const std::uint64_t value = static_cast<std::uint64_t>(*integer) >> bits_.shift & bits_.mask;
        if (kind_ == Kind::Name)
            return putName(line, value);
        if (kind_ == Kind::Hex)
            line.putHex(type_.convert(value));
        else
            line.putInteger(static_cast<std::int64_t>(type_.convert(value)), type_.isSigned);
        return true;
    }

    // field >> shift & mask, which is a value of this type.
    struct FieldBits {
        const Field* field = nullptr;
        IntegerType type;
        unsigned shift = 0;
        std::uint64_t mask = UINT64_MAX;
    };

private:
    enum class Kind : std::uint8_t { None, Decimal, Hex, Name, Text, SpacedHex };

    void planString(const Expression& argument);

    bool putBytes(LineBuffer& line, Bytes payload) const
    {
        const auto where = bits_.field->range(payload);
        if (!where)
            return false;
        const Bytes bytes(payload.data() + where->offset, where->size);
        if (kind_ == Kind::Text)
            line.put(upToNul(bytes));
        else
            line.putSpacedHex(bytes);
        return true;
    }

    bool putName(LineBuffer& line, std::uint64_t value) const
    {
        for (const auto& [key, name] : names_) {
            if (key == value) {
                line.put(name);
                return !name.text().empty();
            }
        }
        return false;
    }

    Kind kind_ = Kind::None;
    IntegerType type_;
    FieldBits bits_;
    std::vector<std::pair<std::uint64_t, Snippet>> names_;
};

}  // namespace tracelane::print

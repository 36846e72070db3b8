#include "core/tracepoint/event_text.h"

#include "core/base/digits.h"
#include "core/tracepoint/print_format.h"

namespace tracelane {

namespace {

void appendFieldInteger(std::string& out, const Field& field, std::int64_t value)
{
    if (field.isSigned)
        appendDigits(out, value);
    else
        appendDigits(out, static_cast<std::uint64_t>(value));
}

void appendFieldPairs(std::string& out, const EventFormat& format, Bytes payload)
{
    const std::size_t start = out.size();
    for (const Field& field : format.fields) {
        if (field.isCommon() || !field.range(payload))
            continue;
        if (out.size() > start)
            out += ' ';
        out += field.name;
        out += '=';
        appendFieldValue(out, field, payload);
    }
}

}  // namespace

void appendEventText(std::string& out, const EventFormat& format, Bytes payload, const KernelSymbols& symbols)
{
    if (format.printer && !payload.empty())
        format.printer->append(out, payload, symbols);
    else
        appendFieldPairs(out, format, payload);
}

bool appendFieldValue(std::string& out, const Field& field, Bytes payload)
{
    if (field.kind == Field::Kind::Integer) {
        const auto value = field.integer(payload);
        if (value)
            appendFieldInteger(out, field, *value);
        return value.has_value();
    }
    const auto data = field.data(payload);
    if (!data)
        return false;
    if (field.kind == Field::Kind::Text) {
        out += upToNul(*data);
    } else if (field.elementSize == 1) {
        appendHexPairs(out, *data, " ");
    } else {
        for (std::size_t index = 0; index < field.elementCount(*data); ++index) {
            if (index > 0)
                out += ' ';
            appendFieldInteger(out, field, field.element(*data, index));
        }
    }
    return true;
}

}  // namespace tracelane

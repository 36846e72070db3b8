#include "core/export/cells.h"
#include "core/export/row_writer.h"

#include <utility>

namespace tracelane {
namespace {

void putJsonField(LineBuffer& line, const Field& field, Bytes payload)
{
    if (field.kind == Field::Kind::Integer && field.isPresent(payload))
        return line.putInteger(*field.integer(payload), field.isSigned);
    const auto data = field.data(payload);
    if (!data)
        return line.put("null");
    if (field.kind == Field::Kind::Text)
        return putJsonString(line, upToNul(*data));
    line.put('[');
    for (std::size_t index = 0, count = field.elementCount(*data); index < count; ++index) {
        if (index > 0)
            line.put(',');
        line.putInteger(field.element(*data, index), field.isSigned);
    }
    line.put(']');
}

void putJsonMember(LineBuffer& line, Bytes key, const Value& value)
{
    line.put(key);
    putJsonValue(line, value);
}

void putJsonStack(LineBuffer& line, const std::vector<StackFrame>& frames)
{
    const auto textOrNull = [](const std::string& text) { return text.empty() ? Value() : Value(Bytes(text)); };
    line.put(R"(,"stack":[)");
    for (const StackFrame& frame : frames) {
        putJsonMember(line, &frame == frames.data() ? R"({"address":)" : R"(,{"address":)", frame.address);
        putJsonMember(line, R"(,"symbol":)", textOrNull(frame.symbol));
        putJsonMember(line, R"(,"offset":)", frame.symbol.empty() ? Value() : Value(frame.symbolOffset));
        putJsonMember(line, R"(,"module":)", textOrNull(frame.module));
        line.put('}');
    }
    line.put(']');
}

class EventJsonWriter {
public:
    EventJsonWriter(const Trace& trace, bool stacks) : trace_(trace), stacks_(stacks)
    {
        for (const Thread& thread : trace.threads()) {
            threads_.push_back(snippetOf([&](LineBuffer& line) {
                putJsonMember(line, R"(,"pid":)", thread.pid);
                putJsonMember(line, R"(,"tid":)", thread.tid);
                putJsonMember(line, R"(,"comm":)", Value::view(thread.name));
            }));
        }
        for (const EventType& type : trace.types()) {
            TypePlan& plan = types_.emplace_back();
            appendJsonString(plan.opening += R"(,"event":)", type.name);
            plan.opening += R"(,"fields":{)";
            for (const Field* field : exportedFields(type.format))
                plan.fields.emplace_back(jsonKey("", field->name), field);
        }
    }

    void operator()(LineBuffer& line, Row event) const
    {
        const TypePlan& plan = types_[trace_.typeId(event)];
        line.put(R"({"ts":)");
        line.putInteger(trace_.time(event), true);
        line.put(R"(,"cpu":)");
        if (trace_.cpu(event) == noCpu)
            line.put("null");
        else
            line.putDecimal(trace_.cpu(event));
        line.put(threads_[trace_.threadId(event)]);
        line.put(plan.opening);
        if (const Bytes payload = trace_.payload(event); !payload.empty())
            putFields(line, plan, payload);
        line.put('}');
        if (stacks_)
            putJsonStack(line, trace_.stack(event));
        line.put("}\n");
    }

private:
    struct TypePlan {
        std::string opening;
        std::vector<std::pair<Snippet, const Field*>> fields;
    };

    // A field that a text line did not mention is left out; one that lies outside the payload is null.
    static void putFields(LineBuffer& line, const TypePlan& plan, Bytes payload)
    {
        bool isFirst = true;
        for (const auto& [key, field] : plan.fields) {
            if (field->presenceBit != Field::alwaysPresent && !field->isPresent(payload))
                continue;
            if (!std::exchange(isFirst, false))
                line.put(',');
            line.put(key);
            putJsonField(line, *field, payload);
        }
    }

    const Trace& trace_;
    bool stacks_;
    std::vector<Snippet> threads_;
    std::vector<TypePlan> types_;
};

}  // namespace

RowWriter eventJsonWriter(const Trace& trace, const ExportOptions& options)
{
    return {"", eventByEvent(trace, EventJsonWriter(trace, options.stacks))};
}

}  // namespace tracelane

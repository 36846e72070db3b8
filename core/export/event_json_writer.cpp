#include "core/export/cells.h"
#include "core/export/row_writer.h"

namespace tracelane {
namespace {

void appendJsonField(std::string& out, const Field& field, Bytes payload)
{
    const auto data = field.data(payload);
    if (!data) {
        out += "null";
    } else if (field.kind == Field::Kind::Integer) {
        appendInteger(out, *field.integer(payload), field.isSigned);
    } else if (field.kind == Field::Kind::Text) {
        appendJsonString(out, upToNul(*data));
    } else {
        out += '[';
        for (std::size_t index = 0, count = field.elementCount(*data); index < count; ++index) {
            if (index > 0)
                out += ',';
            appendInteger(out, field.element(*data, index), field.isSigned);
        }
        out += ']';
    }
}

void appendJsonStack(std::string& out, const std::vector<StackFrame>& frames)
{
    const auto textOrNull = [](const std::string& text) { return text.empty() ? Value() : Value(Bytes(text)); };
    out += R"(,"stack":[)";
    for (const StackFrame& frame : frames) {
        out += &frame == frames.data() ? R"({"address":)" : R"(,{"address":)";
        appendDigits(out, frame.address);
        appendJsonValue(out += R"(,"symbol":)", textOrNull(frame.symbol));
        appendJsonValue(out += R"(,"offset":)", frame.symbol.empty() ? Value() : Value(frame.symbolOffset));
        appendJsonValue(out += R"(,"module":)", textOrNull(frame.module));
        out += '}';
    }
    out += ']';
}

class EventJsonWriter {
public:
    EventJsonWriter(const Trace& trace, bool stacks) : trace_(trace), stacks_(stacks)
    {
        for (const Thread& thread : trace.threads()) {
            std::string& text = threads_.emplace_back();
            appendJsonValue(text += R"(,"pid":)", thread.pid);
            appendJsonValue(text += R"(,"tid":)", thread.tid);
            appendJsonValue(text += R"(,"comm":)", Value::view(thread.name));
        }
        for (const EventType& type : trace.types()) {
            TypePlan& plan = types_.emplace_back();
            appendJsonString(plan.opening += R"(,"event":)", type.name);
            plan.opening += R"(,"fields":{)";
            for (const Field* field : exportedFields(type.format)) {
                std::string& key = plan.fields.emplace_back(",", field).first;
                appendJsonString(key, field->name);
                key += ':';
            }
        }
    }

    void operator()(std::string& out, Row event) const
    {
        const TypePlan& plan = types_[trace_.typeId(event)];
        appendDigits(out += R"({"ts":)", trace_.time(event));
        if (trace_.cpu(event) == noCpu)
            out += R"(,"cpu":null)";
        else
            appendDigits(out += R"(,"cpu":)", trace_.cpu(event));
        out += threads_[trace_.threadId(event)];
        out += plan.opening;
        if (const Bytes payload = trace_.payload(event); !payload.empty())
            appendFields(out, plan, payload);
        out += '}';
        if (stacks_)
            appendJsonStack(out, trace_.stack(event));
        out += "}\n";
    }

private:
    struct TypePlan {
        std::string opening;
        std::vector<std::pair<std::string, const Field*>> fields;  // Each key starts with a comma.
    };

    // A field that a text line did not mention is left out; one that lies outside the payload is null.
    static void appendFields(std::string& out, const TypePlan& plan, Bytes payload)
    {
        std::size_t skipped = 1;
        for (const auto& [key, field] : plan.fields) {
            if (field->presenceBit != Field::alwaysPresent && !field->isPresent(payload))
                continue;
            out += Bytes(key).substr(skipped);
            skipped = 0;
            appendJsonField(out, *field, payload);
        }
    }

    const Trace& trace_;
    bool stacks_;
    std::vector<std::string> threads_;
    std::vector<TypePlan> types_;
};

}  // namespace

RowWriter eventJsonWriter(const Trace& trace, const ExportOptions& options)
{
    return {"", EventJsonWriter(trace, options.stacks)};
}

}  // namespace tracelane

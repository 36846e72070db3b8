#include "core/analysis/f2fs/file_names.h"

#include "core/analysis/common/fields.h"

#include <algorithm>

namespace tracelane {

FileNames FileNames::compute(Context& context)
{
    const Trace& trace = context.trace;
    FileNames names;
    names.trace_ = &trace;

    std::vector<const EventType*> types;
    std::vector<std::pair<NumberField, TextField>> fields(trace.types().size());
    for (const EventType& type : trace.types()) {
        if (type.count > 0 && type.format.integerField("ino") && type.format.textField("pathbuf")) {
            types.push_back(&type);
            fields[type.id] = {{&type, "ino"}, {&type, "pathbuf"}};
        }
    }
    if (types.empty())
        return names;

    trace.forEach(types, context.job, [&](EventIndex event) {
        const auto& [inoField, pathField] = fields[trace.typeId(event)];
        const auto ino = inoField(trace.payload(event));
        const Bytes path = pathField(trace.payload(event));
        if (!ino || path.empty())
            return;
        std::vector<Use>& uses = names.uses_[{*ino, trace.thread(event).tid}];
        if (!uses.empty() && uses.back().path == path)
            return;
        uses.push_back({event, path});
        if (auto& only = names.onlyPath_.try_emplace(*ino, path).first->second; only != path)
            only.reset();
    });
    return names;
}

std::optional<Bytes> FileNames::find(std::optional<std::uint64_t> ino, EventIndex event) const
{
    const auto only = ino ? onlyPath_.find(*ino) : onlyPath_.end();
    if (only == onlyPath_.end())
        return std::nullopt;
    const auto uses = uses_.find({*ino, trace_->thread(event).tid});
    if (only->second || uses == uses_.end())
        return only->second;
    const auto after = std::ranges::upper_bound(uses->second, event, {}, &Use::since);
    return after == uses->second.begin() ? std::nullopt : std::optional(std::prev(after)->path);
}

}  // namespace tracelane

#include "core/analysis/follow/origins.h"

namespace tracelane {

FileSystemWork FileSystemWork::compute(Context& context)
{
    return FileSystemWork(context);
}

FileSystemWork::FileSystemWork(Context& context)
    : trace_(context.trace), systems_(context.get<FileSystems>()), pauses_(context.get<Pauses>()), commits_(trace_),
      collections_(trace_)
{
    for (Row row = 0; row < pauses_.all.size(); ++row) {
        const Pause& pause = pauses_.all[row];
        if (pause.kind == PauseKind::GarbageCollection)
            collections_.add(pause.begin, pause.end, row);
        else if (pause.kind == PauseKind::Checkpoint || pause.kind == PauseKind::JournalCommit)
            commits_.add(pause.begin, pause.end, row);
    }
    for (const Thread& thread : trace_.threads())
        roles_.push_back(thread.tid == 0 ? Role{.isForOthers = true} : roleNamed(thread.name.value_or("")));
}

FileSystemWork::Role FileSystemWork::roleNamed(Bytes name) const
{
    for (const FileSystem* system : systems_.all) {
        for (const auto& [prefix, purpose] : system->workers) {
            if (name.starts_with(prefix))
                return {purpose, purpose == Purpose::Unknown};
        }
    }
    return {.isForOthers = isKernelWorker(name)};
}

FileSystemWork::Role FileSystemWork::roleAt(EventIndex event) const
{
    const Thread& thread = trace_.thread(event);
    return thread.name || thread.tid == 0 ? roles_[trace_.threadId(event)]
                                          : roleNamed(threadNameAt(trace_, event).value_or(""));
}

// An app's thread can be made to collect garbage or to write a checkpoint, and a collection can end in a checkpoint.
Purpose FileSystemWork::purposeAt(EventIndex event) const
{
    if (const Row commit = commits_.around(event); commit != noRow)
        return pauses_.all[commit].kind == PauseKind::Checkpoint ? Purpose::Checkpoint : Purpose::Journal;
    return collections_.around(event) != noRow ? Purpose::Gc : roleAt(event).purpose;
}

bool FileSystemWork::isForOthers(EventIndex event) const
{
    return roleAt(event).isForOthers;
}

std::optional<Bytes> threadNameAt(const Trace& trace, EventIndex event)
{
    if (const auto& name = trace.thread(event).name)
        return *name;
    const Bytes comm = TextField(&trace.type(event), "comm")(trace.payload(event));
    return comm.empty() ? std::nullopt : std::optional(comm);
}

}  // namespace tracelane

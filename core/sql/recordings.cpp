#include "core/sql/recordings.h"

#include <algorithm>

namespace tracelane {

const SqlTable* OpenRecording::find(std::string_view name) const
{
    const auto found = std::ranges::find(tables, name, &SqlTable::name);
    return found == tables.end() ? nullptr : &*found;
}

Recordings::Recordings(std::vector<File> files, std::function<DocumentPtr(std::size_t)> open,
                       std::function<void(std::size_t, const Document&)> leave)
    : files_(std::move(files)), open_(std::move(open)), leave_(std::move(leave)), states_(files_.size())
{
    for (const File& file : files_)
        indexes_.emplace(file.name, indexes_.size());
}

Recordings::Recordings(const DocumentPtr& only)
    : Recordings({{only->trace().info().fileName}}, [only](std::size_t) { return only; }, nullptr)
{
}

std::size_t Recordings::indexOf(std::string_view name) const
{
    const auto found = indexes_.find(name);
    return found == indexes_.end() ? size() : found->second;
}

std::shared_ptr<OpenRecording> Recordings::at(std::size_t index)
{
    State& state = states_[index];
    if (state.isUnreadable || !state.open.expired())
        return state.open.lock();
    leaveLatest();
    const DocumentPtr document = open_(index);
    state.isUnreadable = !document;
    if (!document)
        return nullptr;
    latest_ = std::make_shared<OpenRecording>(OpenRecording{document, sqlTables(*document)});
    latestIndex_ = index;
    state.open = latest_;
    state.kept = files_[index].canBeReadAgain ? nullptr : latest_;
    return latest_;
}

void Recordings::checkUnchanged() const
{
    for (const State& state : states_) {
        if (const auto recording = state.open.lock())
            recording->document->trace().checkUnchanged();
    }
}

void Recordings::leaveLatest()
{
    checkUnchanged();
    if (latest_ && leave_)
        leave_(latestIndex_, *latest_->document);
    latest_.reset();
}

}  // namespace tracelane

#pragma once

#include "core/sql/row_finder.h"
#include "core/sql/schema.h"

namespace tracelane {

// A recording while it is in memory, with what a query has worked out about it.
struct OpenRecording {
    DocumentPtr document;
    std::vector<SqlTable> tables;
    std::map<const void*, std::shared_ptr<RowFinder>> finders;  // By the use of a table that they serve.

    [[nodiscard]] const SqlTable* find(std::string_view name) const;
};

// What one query runs over. A recording is opened when its rows are needed, and let go before the next is opened.
class Recordings {
public:
    struct File {
        std::string name;            // No two are the same.
        bool canBeReadAgain = true;  // Else it stays in memory.
    };

    // `open` gives null for a recording that cannot be read, which is then passed over. `leave` sees each before it
    // goes.
    Recordings(std::vector<File> files, std::function<DocumentPtr(std::size_t)> open,
               std::function<void(std::size_t, const Document&)> leave);
    explicit Recordings(const DocumentPtr& only);

    [[nodiscard]] std::size_t size() const { return files_.size(); }
    [[nodiscard]] const std::string& name(std::size_t index) const { return files_[index].name; }
    [[nodiscard]] std::size_t indexOf(std::string_view name) const;  // size() if there is none.

    // Null if it cannot be read. Throws Error if the one that is let go has changed on disk.
    [[nodiscard]] std::shared_ptr<OpenRecording> at(std::size_t index);

    void checkUnchanged() const;  // Throws Error.
    void leaveLatest();

private:
    struct State {
        std::weak_ptr<OpenRecording> open;
        std::shared_ptr<OpenRecording> kept;
        bool isUnreadable = false;
    };

    std::vector<File> files_;
    std::function<DocumentPtr(std::size_t)> open_;
    std::function<void(std::size_t, const Document&)> leave_;
    std::vector<State> states_;
    std::map<std::string, std::size_t, std::less<>> indexes_;
    std::shared_ptr<OpenRecording> latest_;
    std::size_t latestIndex_ = 0;
};

}  // namespace tracelane

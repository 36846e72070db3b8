#pragma once

#include <stdexcept>
#include <string>

namespace tracelane {

// A failure of input or output. what() reads "FILE: cause. Remedy." and is safe to print on a terminal.
class Error : public std::runtime_error {
public:
    // The cause starts in lower case and the remedy with a capital; neither has a full stop.
    Error(std::string file, std::string cause, std::string remedy);

    [[nodiscard]] const std::string& file() const { return file_; }
    [[nodiscard]] const std::string& cause() const { return cause_; }
    [[nodiscard]] const std::string& remedy() const { return remedy_; }

private:
    std::string file_;
    std::string cause_;
    std::string remedy_;
};

[[nodiscard]] Error changedWhileReading(std::string file);

}  // namespace tracelane

#pragma once

#include "app/cli/console.h"
#include "core/io/output.h"

#include <memory>
#include <vector>

namespace tracelane::cli {

// Where results go: a file, whole or not at all, or standard output if the target is empty or "-".
class Destination final : public Output {
public:
    // Throws Error at once, before any long work, if the target is an input or cannot be written.
    Destination(std::filesystem::path target, std::vector<std::filesystem::path> inputs, Console& console);

    // The work then goes on when the reader of a pipe has gone, for a command whose exit status is its result.
    void outlastReader(bool outlasts) { outlastsReader_ = outlasts; }

    void write(Bytes bytes) override;
    void commit() override;

private:
    Output& opened();
    void use(const std::function<void(Output&)>& action);

    std::filesystem::path target_;
    std::vector<std::filesystem::path> inputs_;
    Console& console_;
    bool isTerminal_;
    bool outlastsReader_ = false;
    std::unique_ptr<Output> output_;
};

}  // namespace tracelane::cli

#pragma once

#include "app/cli/command.h"
#include "core/document/gate.h"

namespace tracelane::cli {

// The option --fail-if.
class FailIf {
public:
    [[nodiscard]] Parameter parameter();
    [[nodiscard]] const Filter& condition() const { return condition_; }

    // Both do nothing without a condition, and throw UsageError for one that does not fit. `file` may be empty.
    void judge(const Rows& rows, const std::string& file, const Job& job);
    void judge(const Comparison& comparison, const Job& job);

    // Says what was found, once the results are out.
    [[nodiscard]] ExitStatus finish(Console& console) const;

private:
    void note(const std::function<GateResult()>& apply, const std::string& file,
              const std::function<std::string(Row)>& titleOf);

    Filter condition_;
    std::vector<std::string> failures_;
    std::vector<std::string> warnings_;
};

}  // namespace tracelane::cli

#pragma once

#include "core/trace/thread_registry.h"

namespace tracelane {

// A tid and its name in a scheduler or task event, for recordings whose events do not name their own thread.
struct NamingFields {
    Field tid;
    Field name;
};

[[nodiscard]] std::vector<NamingFields> namingFieldsOf(const EventFormat& format);

// Passes the names in one stretch of events to the registry, leaving out repeats.
class TaskNames {
public:
    // Threads in `fixedNames` keep the name that they have.
    explicit TaskNames(ThreadRegistry& registry, const std::map<std::int32_t, std::string>* fixedNames = nullptr)
        : registry_(registry), fixedNames_(fixedNames)
    {
    }

    void observe(const std::vector<NamingFields>& fields, Bytes payload, TimeNs time);

private:
    struct Known {
        std::int32_t tid = 0;
        std::string field;  // With whatever follows the name's end, which is quicker to compare than to find.
    };

    ThreadRegistry& registry_;
    const std::map<std::int32_t, std::string>* fixedNames_;
    std::vector<Known> recent_;
};

}  // namespace tracelane

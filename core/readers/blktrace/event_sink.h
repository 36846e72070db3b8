#pragma once

#include "core/readers/blktrace/translator.h"
#include "core/readers/reader.h"

#include <unordered_map>

namespace tracelane::blktrace {

// Fills a builder with the events that actions stand for, and finds what is missing by their sequence numbers.
class EventSink {
public:
    EventSink(const ReaderInput& input, TraceBuilder& builder, Translator surveyed);

    // Both in time order. An action without a comm takes its thread's name.
    void nameThread(std::int32_t tid, TimeNs time, Bytes name);
    void add(Action action);

    // A record that has its place in a sequence, but does not say in which device's.
    void countUnsequenced(std::uint32_t cpu) { ++unsequenced_[cpu]; }

    [[nodiscard]] bool empty() const { return count_ == 0; }
    [[nodiscard]] StoragePtr finish();

private:
    struct Sequence {
        std::uint32_t last = 0;
        std::uint64_t unsequenced = 0;  // Those of its CPU up to then.
    };

    void checkSequence(const Action& action);
    void flush();

    TraceBuilder& builder_;
    Translator translator_;
    Spool spool_;
    ThreadCache threads_;
    std::vector<std::optional<TypeId>> types_;  // By tracepoint.
    std::unordered_map<std::int32_t, std::string> names_;
    std::unordered_map<std::uint64_t, Sequence> sequences_;  // By device and CPU.
    std::unordered_map<std::uint32_t, std::uint64_t> unsequenced_;
    std::vector<Loss> gaps_;
    std::string payloads_;
    std::vector<EventRecord> events_;
    std::uint64_t count_ = 0;
    std::uint64_t untranslated_ = 0;
};

}  // namespace tracelane::blktrace

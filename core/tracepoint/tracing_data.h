#pragma once

#include "core/tracepoint/event_format.h"
#include "core/tracepoint/kernel_symbols.h"

namespace tracelane {

// The formats and symbols that perf.data and trace.dat carry, in blocks of the same layout.
struct TracingData {
    Abi abi;
    std::uint32_t pageSize = 4096;
    std::vector<Field> pageHeader;  // From header_page: timestamp, commit, data.
    std::vector<EventFormat> formats;
    std::size_t unreadableFormats = 0;
    KernelSymbols symbols;
    std::map<std::int32_t, std::string> savedNames;  // By tid; possibly stale.

    // Each reads one block and throws Malformed. Set abi first; readHeaders corrects its longSize.
    void readHeaders(ByteReader& reader);
    void readFtraceFormats(ByteReader& reader);
    void readEventFormats(ByteReader& reader);
    void readKallsyms(ByteReader& reader);
    void readPrintkFormats(ByteReader& reader);
    void readSavedNames(ByteReader& reader);
};

// perf's TRACING_DATA, from its magic on. Throws Malformed.
[[nodiscard]] TracingData parseTracingData(Bytes bytes);

}  // namespace tracelane

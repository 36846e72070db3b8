#pragma once

#include "core/readers/cache/index_cache.h"
#include "core/readers/reader.h"
#include "tests/support/files.h"

#include <fstream>
#include <thread>

namespace tracelane::test {

// A cache of its own that keeps everything, however small.
class CacheFixture : public ::testing::Test {
protected:
    // A file that has just been written has no identity yet.
    static CacheKey keyOf(const std::filesystem::path& path)
    {
        while (true) {
            if (StoragePtr file = openFile(path); !file->identity().empty())
                return {path.string(), path, "", std::move(file)};
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
        }
    }

    // All is written once the trace is released.
    [[nodiscard]] TracePtr readAndKeep(const std::filesystem::path& path, bool startsWriting = true) const
    {
        const CacheKey key = keyOf(path);
        auto trace = std::const_pointer_cast<Trace>(readTrace(key.name, key.file));
        cache.keep(key, *trace);
        if (startsWriting)
            trace->cache()->startWriting();
        return trace;
    }

    [[nodiscard]] TracePtr find(const std::filesystem::path& path) const { return cache.find(keyOf(path), {}); }

    [[nodiscard]] std::filesystem::path copyOfSample(const std::string& name) const
    {
        return folder.write(name, readFile(sourcePath("resources/samples/bench-6.1.data")));
    }

    static void flipByte(const std::filesystem::path& path, std::uint64_t offset)
    {
        std::fstream file(path, std::ios::in | std::ios::out | std::ios::binary);
        const auto byte = static_cast<char>(file.seekg(static_cast<std::streamoff>(offset)).get() ^ 1);
        file.seekp(static_cast<std::streamoff>(offset)).put(byte);
    }

    TemporaryFolder folder;
    IndexCache cache{.folder = folder.path() / "indexes", .leastEvents = 0, .leastWork = {}};
};

}  // namespace tracelane::test

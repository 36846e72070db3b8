#pragma once

#include "tests/support/files.h"

#include <map>
#include <optional>

namespace tracelane::test {

// While it lives, the stand-in for adb has one phone: a folder with a tracefs, a sysfs and a /proc, and two CPUs.
// Its /data is a real folder, on the mapped device userdata.
class StandInPhone {
public:
    struct Event {
        std::uint64_t time = 0;
        std::int32_t tid = 0;
        std::string name;                      // One of those in stand_in_phone.cpp.
        std::vector<std::uint64_t> numbers{};  // Its first fields.
        std::string text{};                    // Its last field, if that is text.
    };

    static constexpr std::string_view key = "00112233445566778899aabbccddeeff";  // In userdata's table.

    StandInPhone();
    StandInPhone(const StandInPhone&) = delete;
    StandInPhone& operator=(const StandInPhone&) = delete;
    ~StandInPhone();

    [[nodiscard]] std::filesystem::path path(const std::string& relative) const { return folder_.path() / relative; }
    void put(const std::string& relative, std::string_view text) const;
    void removeEvent(const std::string& name) const;

    [[nodiscard]] std::uint32_t dataDevice() const;
    [[nodiscard]] std::uint64_t addFile(const std::string& name) const;  // Under /data. Gives its inode.

    // Puts each event on a page of its own in that CPU's buffer, once the earlier ones have been read.
    void produce(std::size_t cpu, const std::vector<Event>& events, std::uint64_t lostBefore = 0);

    [[nodiscard]] std::map<std::string, std::string> settings() const;  // Every file and folder of /sys and /proc.
    [[nodiscard]] std::string removedInstanceFile(const std::string& relative) const;  // As the recording left it.

private:
    void addTracefs() const;
    void addStorage() const;

    TemporaryFolder folder_;
    std::vector<std::uint64_t> produced_{0, 0};
    std::vector<std::uint64_t> lost_{0, 0};
};

}  // namespace tracelane::test

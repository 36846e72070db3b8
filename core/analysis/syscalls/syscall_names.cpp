#include "core/analysis/syscalls/syscall_names.h"

#include <algorithm>
#include <bitset>
#include <sstream>

namespace tracelane {

std::string_view syscallName(SyscallAbi abi, std::uint64_t number)
{
    static constexpr char source[] = {
#include "generated/syscall_numbers.txt.inc"
    };
    static const auto namesByAbi = [] {
        std::array<std::vector<std::string>, syscallAbis.size()> parsed;
        std::istringstream lines(std::string(source, sizeof source));
        for (std::string line; std::getline(lines, line);) {
            std::istringstream words(line);
            std::string name;
            words >> name;
            for (std::vector<std::string>& names : parsed) {
                if (std::string word; name != "#" && words >> word && word != "-") {
                    const std::size_t at = std::stoul(word);
                    names.resize(std::max(names.size(), at + 1));
                    names[at] = name;
                }
            }
        }
        return parsed;
    }();
    const std::vector<std::string>& names = namesByAbi.at(static_cast<std::size_t>(abi));
    return number < names.size() ? std::string_view(names[number]) : std::string_view();
}

std::vector<SyscallAbi> possibleAbis(const TraceInfo& info)
{
    const auto stated = std::ranges::find(info.details, "Architecture", &std::pair<std::string, std::string>::first);
    const std::string_view machine = stated == info.details.end() ? std::string_view() : stated->second;
    if (machine.empty())
        return {syscallAbis.begin(), syscallAbis.end()};
    if (machine == "x86_64" || machine == "amd64")
        return {SyscallAbi::Amd64};
    // A 64-bit kernel runs 32-bit apps, and calls itself armv8l to a 32-bit recorder.
    if (machine == "aarch64" || machine == "arm64" || machine.starts_with("armv8"))
        return {SyscallAbi::Arm64, SyscallAbi::Arm};
    return machine.starts_with("arm") ? std::vector{SyscallAbi::Arm} : std::vector<SyscallAbi>();
}

bool isCommonSyscall(SyscallAbi abi, std::uint64_t number)
{
    static constexpr std::array<std::string_view, 30> common{
        "read",     "write",  "pread64", "pwrite64",      "writev",         "fsync",      "fdatasync",   "openat",
        "close",    "ioctl",  "futex",   "mmap",          "mmap2",          "munmap",     "mprotect",    "madvise",
        "ppoll",    "poll",   "fstat",   "fstat64",       "newfstatat",     "epoll_wait", "epoll_pwait", "recvmsg",
        "recvfrom", "sendto", "sendmsg", "clock_gettime", "rt_sigprocmask", "nanosleep"};
    static const auto byAbi = [] {
        std::array<std::bitset<1024>, syscallAbis.size()> marked;
        for (std::size_t which = 0; which < marked.size(); ++which) {
            for (std::size_t at = 0; at < marked[which].size(); ++at)
                marked[which][at] =
                    std::ranges::find(common, syscallName(static_cast<SyscallAbi>(which), at)) != common.end();
        }
        return marked;
    }();
    const auto& marked = byAbi.at(static_cast<std::size_t>(abi));
    return number < marked.size() && marked[number];
}

}  // namespace tracelane

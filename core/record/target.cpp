#include "core/record/target.h"

#include "core/base/error.h"
#include "core/base/text_scan.h"

#include <cerrno>
#include <fmt/ranges.h>
#include <thread>

namespace tracelane::record {
namespace {

// Long enough to start adb's server, or to answer the question that su asks on the phone's screen.
constexpr std::chrono::seconds adbPatience{30};

// Windows' `adb shell` rewrites line ends. Its `exec-out` does not, but is slower and takes no input.
#ifdef _WIN32
constexpr bool isShellBinarySafe = false;
#else
constexpr bool isShellBinarySafe = true;
#endif

Process startProgram(const std::vector<std::string>& words, Capture capture)
{
    Process process = platform::ChildProcess::start(words, capture);
    if (process)
        return process;
    const std::string cause = errno == ENOENT
                                  ? "it is not installed, or not in PATH"
                                  : fmt::format("it cannot be started ({})", std::generic_category().message(errno));
    throw Error(words.front(), cause,
                words.front() == "adb" ? "Install it with `apt install adb`, or from Android's platform tools"
                                       : "To record a phone, add --adb");
}

std::string outputOf(const Process& process, const Job& job)
{
    process->closeInput();
    std::string text;
    readUntil(*process, text, adbPatience, job, [] { return false; });
    return text;
}

std::string runAdb(std::vector<std::string> words, const Job& job)
{
    words.insert(words.begin(), "adb");
    return outputOf(startProgram(words, Capture::OutputAndErrors), job);
}

void checkReady(const Phone& phone)
{
    if (phone.state == "unauthorized") {
        throw Error(phone.serial, "it has not authorised this computer",
                    "Unlock the phone and accept \"Allow USB debugging\"");
    }
    if (phone.state == "no") {  // "no permissions"
        throw Error(phone.serial, "you may not use its USB device",
                    "Join the group plugdev, install android-sdk-platform-tools-common, and plug the phone in again");
    }
    if (phone.state != "device" && phone.state != "recovery") {
        throw Error(phone.serial, fmt::format("adb says that it is {}", phone.state),
                    "Let it finish starting, or plug it in again");
    }
}

}  // namespace

std::vector<Phone> listPhones(const Job& job)
{
    const std::string text = runAdb({"devices", "-l"}, job);
    const std::size_t heading = text.find("List of devices");
    if (heading == std::string::npos) {
        throw Error("adb", fmt::format("it does not list devices ({})", scan::trimmed(text).substr(0, 300)),
                    "See that `adb devices` works");
    }
    Bytes lines = Bytes(text).substr(heading);
    scan::takeLine(lines);
    std::vector<Phone> phones;
    while (!lines.empty()) {
        Bytes line = scan::takeLine(lines);
        Phone phone{.serial = std::string(scan::takeToken(line)), .state = std::string(scan::takeToken(line))};
        for (Bytes word = scan::takeToken(line); !word.empty(); word = scan::takeToken(line)) {
            if (scan::takePrefix(word, "model:"))
                phone.model = word;
        }
        std::ranges::replace(phone.model, '_', ' ');
        if (!phone.state.empty() && phone.serial != "*" && phone.serial != "adb")  // Those start adb's own remarks.
            phones.push_back(std::move(phone));
    }
    return phones;
}

Phone choosePhone(const std::vector<Phone>& phones, const std::string& serial)
{
    if (phones.empty()) {
        throw Error("adb", "no phone is connected",
                    "Plug one in, and switch on USB debugging in its developer options");
    }
    std::vector<std::string> serials;
    serials.reserve(phones.size());
    for (const Phone& phone : phones)
        serials.push_back(phone.serial);
    const std::string choice = fmt::format("Name one after --adb: {}", fmt::join(serials, ", "));
    if (serial.empty() && phones.size() > 1)
        throw Error("adb", "several phones are connected", choice);
    const auto phone = serial.empty() ? phones.begin() : std::ranges::find(phones, serial, &Phone::serial);
    if (phone == phones.end())
        throw Error(serial, "no phone with that serial is connected", choice);
    checkReady(*phone);
    return *phone;
}

std::string shellWords(const std::vector<std::string>& words)
{
    std::string line;
    for (const std::string& word : words) {
        line += line.empty() ? "'" : " '";
        for (const char c : word)
            line += c == '\'' ? Bytes("'\\''") : Bytes(&c, 1);
        line += '\'';
    }
    return line;
}

bool readUntil(platform::ChildProcess& process, std::string& text, Clock::duration patience, const Job& job,
               const std::function<bool()>& isEnough)
{
    auto lastNews = Clock::now();
    while (!isEnough()) {
        job.checkStop();
        const std::size_t before = text.size();
        if (!process.read(text))
            return false;
        if (text.size() > before)
            lastNews = Clock::now();
        else if (Clock::now() - lastNews > patience)
            return false;
        else
            std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
    return true;
}

Target::Target(const std::optional<std::string>& serial, const Job& job)
{
    if (!serial) {
        if (!hasRoot(job))
            throw Error(name_, "tracing needs root", "Run it with sudo, or add --adb to record a phone");
        return;
    }
    const char* const usual = std::getenv("ANDROID_SERIAL");
    name_ = serial_ = choosePhone(listPhones(job), serial->empty() && usual ? usual : *serial).serial;
    try {
        becomeRoot(job);
    } catch (...) {
        takeBackAdbRoot();
        throw;
    }
}

Target::~Target()
{
    try {
        takeBackAdbRoot();
    } catch (const std::exception&) {
        return;  // Another failure may be on its way to the user, and must get there.
    }
}

void Target::takeBackAdbRoot()
{
    if (!hasRestartedAdbd_)
        return;
    if (const Process adb = platform::ChildProcess::start({"adb", "-s", serial_, "unroot"}, Capture::OutputAndErrors))
        outputOf(adb, {});
}

void Target::becomeRoot(const Job& job)
{
    if (hasRoot(job))
        return;
    hasRestartedAdbd_ = runAdb({"-s", serial_, "root"}, {}).find("restarting") != std::string::npos;
    // The old adbd may still answer for a moment.
    for (int tries = hasRestartedAdbd_ ? 3 : 0; tries > 0; --tries) {
        runAdb({"-s", serial_, "wait-for-device"}, job);
        if (hasRoot(job))
            return;
        std::this_thread::sleep_for(std::chrono::seconds(1));
    }
    for (const Elevation elevation : {Elevation::AndroidSu, Elevation::CommonSu}) {
        elevation_ = elevation;
        if (hasRoot(job))
            return;
    }
    throw Error(name_, "tracing needs root, and neither `adb root` nor `su` gives it",
                "Use a userdebug build, or let Shell have root in the phone's root manager");
}

bool Target::hasRoot(const Job& job) const
{
    return scan::trimmed(outputOf(startAsRoot({"id", "-u"}, Capture::Output), job)) == "0";
}

Process Target::start(const std::vector<std::string>& words, Capture capture) const
{
    if (!isPhone())
        return startProgram(words, capture);
    const std::string line = "exec " + shellWords(words);
    if (!isShellBinarySafe && capture == Capture::Output)
        return startProgram({"adb", "-s", serial_, "exec-out", line + " 2>/dev/null"}, capture);
    return startProgram({"adb", "-s", serial_, "shell", "-T", line}, capture);
}

Process Target::startAsRoot(const std::vector<std::string>& words, Capture capture) const
{
    switch (elevation_) {
    case Elevation::AndroidSu:
        return start({"su", "0", "sh", "-c", "exec " + shellWords(words)}, capture);
    case Elevation::CommonSu:
        return start({"su", "-c", "exec " + shellWords(words)}, capture);
    case Elevation::None:
        break;
    }
    return start(words, capture);
}

Process Target::startUsersCommand(const std::vector<std::string>& words) const
{
    // The shell leads a process group, so the command's children end with it.
    std::vector<std::string> wrapped{
        "sh", "-c",
        R"(exec 3<&0; { read -r _ <&3; kill -TERM -$$; } >/dev/null 2>&1 & (exec "$@") 3<&- </dev/null; s=$?; kill $!; exit $s)",
        "sh"};
    wrapped.insert(wrapped.end(), words.begin(), words.end());
    return start(wrapped, Capture::Nothing);
}

}  // namespace tracelane::record

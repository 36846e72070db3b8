#ifdef _WIN32

#include "core/base/text.h"
#include "core/io/child_process.h"

#include <array>
#include <cerrno>
#include <utility>

#define WIN32_LEAN_AND_MEAN
#define NOGDI
#include <windows.h>

namespace tracelane::platform {
namespace {

struct HandleCloser {
    void operator()(HANDLE handle) const { CloseHandle(handle); }
};

using OwnedHandle = std::unique_ptr<void, HandleCloser>;

// Null for a standard handle that we lack, as the window does.
OwnedHandle inheritableCopy(HANDLE handle)
{
    HANDLE copy = nullptr;
    if (handle != INVALID_HANDLE_VALUE)
        DuplicateHandle(GetCurrentProcess(), handle, GetCurrentProcess(), &copy, 0, TRUE, DUPLICATE_SAME_ACCESS);
    return OwnedHandle(copy);
}

// Without such a list a child inherits all our open files, and adb's server would keep them locked after we end.
class InheritedHandles {
public:
    explicit InheritedHandles(std::vector<HANDLE> handles) : handles_(std::move(handles))
    {
        std::erase(handles_, nullptr);
        SIZE_T size = 0;
        InitializeProcThreadAttributeList(nullptr, 1, 0, &size);
        room_ = std::make_unique<std::byte[]>(size);
        InitializeProcThreadAttributeList(attributes(), 1, 0, &size);
        UpdateProcThreadAttribute(attributes(), 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, handles_.data(),
                                  handles_.size() * sizeof(HANDLE), nullptr, nullptr);
    }

    ~InheritedHandles() { DeleteProcThreadAttributeList(attributes()); }

    [[nodiscard]] LPPROC_THREAD_ATTRIBUTE_LIST attributes() const
    {
        return reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(room_.get());
    }

private:
    std::vector<HANDLE> handles_;
    std::unique_ptr<std::byte[]> room_;
};

// As the C runtime takes a command line apart: backslashes are special only before a quote.
std::string windowsCommandLine(const std::vector<std::string>& arguments)
{
    std::string line;
    for (const std::string& argument : arguments) {
        line += line.empty() ? "\"" : " \"";
        std::size_t backslashes = 0;
        for (const char c : argument) {
            if (c == '"')
                line.append(backslashes + 1, '\\');
            backslashes = c == '\\' ? backslashes + 1 : 0;
            line += c;
        }
        line.append(backslashes, '\\') += '"';
    }
    return line;
}

class WindowsChild final : public ChildProcess {
public:
    ~WindowsChild() override
    {
        if (process_)
            TerminateProcess(process_.get(), 1);
    }

    bool spawn(const std::vector<std::string>& arguments, Capture capture)
    {
        const auto makePipe = [](OwnedHandle& reading, OwnedHandle& writing) {
            constexpr DWORD pipeBytes = 1U << 20;
            std::array<HANDLE, 2> ends{};
            const bool isMade = CreatePipe(ends.data(), &ends[1], nullptr, pipeBytes) != 0;
            reading.reset(ends[0]);
            writing.reset(ends[1]);
            return isMade;
        };
        OwnedHandle theirInput;
        OwnedHandle theirOutput;
        errno = EMFILE;
        if (!makePipe(theirInput, input_) || !makePipe(output_, theirOutput))
            return false;

        const bool sharesOutput = capture == Capture::Nothing;
        const OwnedHandle input = inheritableCopy(theirInput.get());
        const OwnedHandle output = inheritableCopy(sharesOutput ? GetStdHandle(STD_OUTPUT_HANDLE) : theirOutput.get());
        const OwnedHandle errors =
            capture == Capture::Output
                ? nullptr
                : inheritableCopy(sharesOutput ? GetStdHandle(STD_ERROR_HANDLE) : theirOutput.get());
        const InheritedHandles inherited({input.get(), output.get(), errors.get()});

        STARTUPINFOEXW startup{};
        startup.StartupInfo.cb = sizeof startup;
        startup.StartupInfo.dwFlags = STARTF_USESTDHANDLES;
        startup.StartupInfo.hStdInput = input.get();
        startup.StartupInfo.hStdOutput = output.get();
        startup.StartupInfo.hStdError = errors.get();
        startup.lpAttributeList = inherited.attributes();

        // Look beside this program and in PATH, but not in the current folder, which a double click makes the
        // recording's.
        SetEnvironmentVariableW(L"NoDefaultCurrentDirectoryInExePath", L"1");
        const bool sharesConsole = sharesOutput && GetConsoleCP() != 0;
        const DWORD flags =
            EXTENDED_STARTUPINFO_PRESENT | CREATE_NEW_PROCESS_GROUP | (sharesConsole ? 0 : CREATE_NO_WINDOW);
        std::wstring line = pathFromText(windowsCommandLine(arguments)).wstring();
        PROCESS_INFORMATION started{};
        if (!CreateProcessW(nullptr, line.data(), nullptr, nullptr, TRUE, flags, nullptr, nullptr, &startup.StartupInfo,
                            &started)) {
            errno = GetLastError() == ERROR_FILE_NOT_FOUND ? ENOENT : EACCES;
            return false;
        }
        CloseHandle(started.hThread);
        process_.reset(started.hProcess);
        return true;
    }

    bool read(std::string& text) override
    {
        DWORD size = 0;
        // A server that the child started may hold the pipe open for good.
        const bool hasEnded = exitStatus().has_value();
        if (!PeekNamedPipe(output_.get(), nullptr, 0, nullptr, &size, nullptr))
            return false;
        if (size == 0)
            return !hasEnded;
        const std::size_t start = text.size();
        text.resize(start + size);
        const bool isRead = ReadFile(output_.get(), &text[start], size, &size, nullptr) != 0;
        text.resize(start + size);
        return isRead;
    }

    void write(Bytes bytes) override
    {
        DWORD size = 0;
        if (input_)
            WriteFile(input_.get(), bytes.data(), static_cast<DWORD>(bytes.size()), &size, nullptr);
    }

    void closeInput() override { input_.reset(); }

    std::optional<int> exitStatus() override
    {
        DWORD status = 0;
        if (WaitForSingleObject(process_.get(), 0) == WAIT_TIMEOUT)
            return std::nullopt;
        GetExitCodeProcess(process_.get(), &status);
        return static_cast<int>(status);
    }

private:
    OwnedHandle process_;
    OwnedHandle input_;
    OwnedHandle output_;
};

}  // namespace

std::unique_ptr<ChildProcess> ChildProcess::start(const std::vector<std::string>& arguments, Capture capture)
{
    auto child = std::make_unique<WindowsChild>();
    return child->spawn(arguments, capture) ? std::move(child) : nullptr;
}

}  // namespace tracelane::platform

#endif

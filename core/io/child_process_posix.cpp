#ifndef _WIN32

#include "core/io/child_process.h"

#include <array>
#include <cerrno>
#include <csignal>
#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>
#include <utility>

namespace tracelane::platform {
namespace {

// Our end and the child's end of one of its streams.
struct StreamEnds {
    StreamEnds() = default;
    StreamEnds(const StreamEnds&) = delete;
    StreamEnds& operator=(const StreamEnds&) = delete;
    ~StreamEnds()
    {
        closeEnd(ours);
        closeEnd(theirs);
    }

    void closeEnd(std::size_t end)
    {
        if (descriptors[end] >= 0)
            close(std::exchange(descriptors[end], -1));
    }

    static constexpr std::size_t ours = 0;
    static constexpr std::size_t theirs = 1;
    std::array<int, 2> descriptors{-1, -1};
};

class PosixChild final : public ChildProcess {
public:
    ~PosixChild() override
    {
        if (pid_ == 0 || exitStatus())
            return;
        // A shell gets to run its traps, and is collected whenever that ends.
        kill(-pid_, SIGTERM);
        std::thread([pid = pid_] { waitpid(pid, nullptr, 0); }).detach();
    }

    bool spawn(std::vector<std::string> arguments, Capture capture)
    {
        // The input is a socket, since only that can be written without the risk of SIGPIPE.
        if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, input_.descriptors.data()) != 0 ||
            pipe2(output_.descriptors.data(), O_CLOEXEC) != 0)
            return false;
        fcntl(output_.descriptors[StreamEnds::ours], F_SETFL, O_NONBLOCK);

        posix_spawn_file_actions_t actions;
        posix_spawn_file_actions_init(&actions);
        posix_spawn_file_actions_adddup2(&actions, input_.descriptors[StreamEnds::theirs], STDIN_FILENO);
        if (capture != Capture::Nothing)
            posix_spawn_file_actions_adddup2(&actions, output_.descriptors[StreamEnds::theirs], STDOUT_FILENO);
        if (capture == Capture::OutputAndErrors)
            posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
        if (capture == Capture::Output)
            posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);

        // A shell cannot trap a signal that it inherits as ignored.
        sigset_t everySignal;
        sigfillset(&everySignal);
        posix_spawnattr_t attributes;
        posix_spawnattr_init(&attributes);
        posix_spawnattr_setsigdefault(&attributes, &everySignal);
        posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF);

        std::vector<char*> words;
        words.reserve(arguments.size() + 1);
        for (std::string& argument : arguments)
            words.push_back(argument.data());
        words.push_back(nullptr);
        pid_t pid = 0;
        const int failure = posix_spawnp(&pid, words[0], &actions, &attributes, words.data(), environ);
        posix_spawnattr_destroy(&attributes);
        posix_spawn_file_actions_destroy(&actions);
        input_.closeEnd(StreamEnds::theirs);
        output_.closeEnd(StreamEnds::theirs);
        pid_ = failure == 0 ? pid : 0;
        errno = failure;
        return failure == 0;
    }

    bool read(std::string& text) override
    {
        const ssize_t size = ::read(output_.descriptors[StreamEnds::ours], buffer_.data(), buffer_.size());
        if (size > 0)
            text.append(buffer_.data(), static_cast<std::size_t>(size));
        return size > 0 || (size < 0 && (errno == EAGAIN || errno == EINTR));
    }

    void write(Bytes bytes) override
    {
        while (!bytes.empty()) {
            const ssize_t size = send(input_.descriptors[StreamEnds::ours], bytes.data(), bytes.size(), MSG_NOSIGNAL);
            if (size >= 0)
                bytes.remove_prefix(static_cast<std::size_t>(size));
            else if (errno != EINTR)
                return;
        }
    }

    void closeInput() override { input_.closeEnd(StreamEnds::ours); }

    std::optional<int> exitStatus() override
    {
        constexpr int bySignal = 128;
        if (int status = 0; !status_ && waitpid(pid_, &status, WNOHANG) != 0)
            status_ = WIFSIGNALED(status) ? bySignal + WTERMSIG(status) : WEXITSTATUS(status);
        return status_;
    }

private:
    pid_t pid_ = 0;
    StreamEnds input_;
    StreamEnds output_;
    std::optional<int> status_;
    std::array<char, 65536> buffer_{};
};

}  // namespace

std::unique_ptr<ChildProcess> ChildProcess::start(const std::vector<std::string>& arguments, Capture capture)
{
    auto child = std::make_unique<PosixChild>();
    return child->spawn(arguments, capture) ? std::move(child) : nullptr;
}

}  // namespace tracelane::platform

#endif

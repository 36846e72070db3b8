#include "app/cli/destination.h"

#include "core/base/text.h"
#include "core/io/platform.h"

namespace tracelane::cli {
namespace {

bool isDeviceOrPipe(const std::filesystem::path& path)
{
    std::error_code missing;
    return std::filesystem::is_other(path, missing);
}

// CSV holds text as it was recorded, escape sequences and all.
std::string withoutControls(Bytes text)
{
    std::string safe;
    for (std::size_t end = 0; (end = text.find_first_of("\t\r\n")) != Bytes::npos; text.remove_prefix(end + 1)) {
        appendPrintable(safe, text.substr(0, end));
        safe += text[end] == '\r' ? "" : text.substr(end, 1);
    }
    appendPrintable(safe, text);
    return safe;
}

}  // namespace

// The file is opened only when there is something to write, so that no draft lies about meanwhile.
Destination::Destination(std::filesystem::path target, std::vector<std::filesystem::path> inputs, Console& console)
    : target_(target == "-" ? std::filesystem::path() : std::move(target)), inputs_(std::move(inputs)),
      console_(console), isTerminal_(target_.empty() && platform::isTerminal(stdout))
{
    if (!target_.empty() && !isDeviceOrPipe(target_))
        const FileOutput trial(target_, inputs_);
}

void Destination::write(Bytes bytes)
{
    use([&](Output& output) { output.write(isTerminal_ ? Bytes(withoutControls(bytes)) : bytes); });
}

void Destination::commit()
{
    console_.job().checkStop();
    use(&Output::commit);
}

void Destination::use(const std::function<void(Output&)>& action)
{
    try {
        action(opened());
    } catch (const OutputClosed&) {
        if (!outlastsReader_)
            throw;
    }
}

Output& Destination::opened()
{
    if (output_)
        return *output_;
    bool isStream = true;
    if (target_.empty()) {
        output_ = std::make_unique<StandardOutput>();
    } else {
        auto file = std::make_unique<FileOutput>(target_, inputs_);
        isTerminal_ = file->isTerminal();
        isStream = file->isWrittenThrough();
        output_ = std::move(file);
    }
    std::error_code unknown;
    if (isStream && !std::filesystem::is_regular_file("/dev/stdout", unknown))
        console_.endProgress();  // A pipe too may end on this terminal, in a pager.
    return *output_;
}

}  // namespace tracelane::cli

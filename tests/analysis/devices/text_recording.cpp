#include "tests/analysis/devices/text_recording.h"

#include <algorithm>
#include <fmt/format.h>

namespace tracelane::test {

void TextRecording::add(std::int64_t micros, const std::string& thread, const std::string& event)
{
    lines_.emplace(micros, fmt::format("{:>22} [000] ....   {}.{:06}: {}\n", thread, 100 + micros / 1'000'000,
                                       micros % 1'000'000, event));
}

DocumentPtr TextRecording::open() const
{
    std::string text = "# tracer: nop\n#\n";
    for (const auto& [time, line] : lines_)
        text += line;
    return openText(text);
}

DocumentPtr openText(const std::string& text)
{
    static const TemporaryFolder folder;
    static int files = 0;
    return openRecording(folder.write(fmt::format("{}.txt", ++files), text));
}

DocumentPtr openData(const std::string& name)
{
    return openRecording(sourcePath("tests/data/" + name));
}

DocumentPtr openDataWithout(const std::string& name, const Lines& words)
{
    std::string text;
    for (const std::string& line : splitLines(readMaybeGzipped(sourcePath("tests/data/" + name)))) {
        const auto isInLine = [&](const std::string& word) { return line.find(word) != std::string::npos; };
        if (!line.starts_with("# entries") && std::ranges::none_of(words, isInLine))
            text += line + "\n";
    }
    return openText(text);
}

Column columnOf(const DocumentPtr& document, const std::string& table, const std::string& name)
{
    return document->table(table)->findColumn(name).value();
}

}  // namespace tracelane::test

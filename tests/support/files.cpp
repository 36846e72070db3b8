#include "tests/support/files.h"

#include <array>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <sys/wait.h>
#include <utility>
#include <zlib.h>
#include <zstd.h>

namespace tracelane::test {
namespace {

// Whatever a test presses or runs, it reaches no real phone, adb server or tracefs.
[[maybe_unused]] const bool isKeptFromDevices = [] {
    const char* const path = std::getenv("PATH");
    const std::string standInFirst =
        TRACELANE_SOURCE_DIR "/tests/support/stand_in/computer:" + std::string(path ? path : "");
    return setenv("PATH", standInFirst.c_str(), 1) == 0 && setenv("TRACELANE_SYSROOT", "/nonexistent", 1) == 0;
}();

}  // namespace
namespace {

std::string deflated(std::string_view bytes, int windowBits)
{
    z_stream stream{};
    deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, windowBits, 8, Z_DEFAULT_STRATEGY);
    std::string input(bytes);
    std::string packed(deflateBound(&stream, input.size()), '\0');
    stream.next_in = reinterpret_cast<Bytef*>(input.data());
    stream.avail_in = static_cast<uInt>(input.size());
    stream.next_out = reinterpret_cast<Bytef*>(packed.data());
    stream.avail_out = static_cast<uInt>(packed.size());
    deflate(&stream, Z_FINISH);
    packed.resize(stream.total_out);
    deflateEnd(&stream);
    return packed;
}

}  // namespace

std::filesystem::path sourcePath(const std::string& relative)
{
    return std::filesystem::path(TRACELANE_SOURCE_DIR) / relative;
}

std::filesystem::path programPath(const std::string& name)
{
    return std::filesystem::path(TRACELANE_BINARY_DIR) / name;
}

bool haveCorpus()
{
    const char* folder = std::getenv("TRACELANE_CORPUS");
    return folder && *folder;
}

std::filesystem::path corpusPath(const std::string& relative)
{
    const char* folder = std::getenv("TRACELANE_CORPUS");
    return sourcePath(folder ? folder : "") / relative;
}

std::string readFile(const std::filesystem::path& path)
{
    const std::ifstream in(path, std::ios::binary);
    if (!in)
        throw std::runtime_error("cannot read " + path.string());
    std::ostringstream content;
    content << in.rdbuf();
    return std::move(content).str();
}

std::string readMaybeGzipped(const std::filesystem::path& path)
{
    gzFile file = gzopen(path.c_str(), "rb");
    if (!file)
        throw std::runtime_error("cannot read " + path.string());
    std::string content;
    std::array<char, 65536> piece{};
    for (int size = 0; (size = gzread(file, piece.data(), piece.size())) > 0;)
        content.append(piece.data(), static_cast<std::size_t>(size));
    gzclose(file);
    return content;
}

void writeFile(const std::filesystem::path& path, std::string_view bytes)
{
    std::filesystem::create_directories(path.parent_path());
    std::ofstream out(path, std::ios::binary);
    if (!(out << bytes << std::flush))
        throw std::runtime_error("cannot write " + path.string());
}

std::vector<std::string> splitLines(std::string_view text)
{
    std::vector<std::string> lines;
    while (!text.empty()) {
        lines.emplace_back(text.substr(0, text.find('\n')));
        text.remove_prefix(std::min(text.size(), lines.back().size() + 1));
    }
    return lines;
}

std::vector<std::vector<std::string>> parseCsv(std::string_view text)
{
    std::vector<std::vector<std::string>> rows;
    std::vector<std::string> row{""};
    bool quoted = false;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char byte = text[at];
        if (quoted && text.substr(at, 2) == "\"\"")
            row.back() += text[++at];
        else if (byte == '"')
            quoted = !quoted;
        else if (!quoted && byte == ',')
            row.emplace_back();
        else if (!quoted && byte == '\n')
            rows.push_back(std::exchange(row, {""}));
        else if (quoted || byte != '\r')
            row.back() += byte;
    }
    if (row != std::vector<std::string>{""})
        rows.push_back(row);
    return rows;
}

std::string gzipped(std::string_view bytes)
{
    return deflated(bytes, MAX_WBITS + 16);
}

std::string zlibPacked(std::string_view bytes)
{
    return deflated(bytes, MAX_WBITS);
}

std::string zstdPacked(std::string_view bytes)
{
    std::string packed(ZSTD_compressBound(bytes.size()), '\0');
    packed.resize(ZSTD_compress(packed.data(), packed.size(), bytes.data(), bytes.size(), 1));
    return packed;
}

TemporaryFolder::TemporaryFolder()
{
    std::string name = (std::filesystem::temp_directory_path() / "tracelane-test-XXXXXX").string();
    if (!mkdtemp(name.data()))
        throw std::runtime_error("cannot make " + name);
    path_ = name;
}

TemporaryFolder::~TemporaryFolder()
{
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path TemporaryFolder::write(const std::string& name, std::string_view bytes) const
{
    writeFile(path_ / name, bytes);
    return path_ / name;
}

CommandResult runShell(const std::string& command)
{
    const TemporaryFolder folder;
    const std::string out = (folder.path() / "out").string();
    const std::string err = (folder.path() / "err").string();
    const int status =
        std::system(("(" + command + "\n) </dev/null >" + shellQuoted(out) + " 2>" + shellQuoted(err)).c_str());
    return {WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status), readFile(out), readFile(err)};
}

std::string shellQuoted(const std::string& word)
{
    std::string quoted = "'";
    for (const char byte : word)
        quoted += byte == '\'' ? std::string("'\\''") : std::string(1, byte);
    return quoted + "'";
}

bool haveProgram(const std::string& name)
{
    return runShell("command -v " + shellQuoted(name)).status == 0;
}

}  // namespace tracelane::test

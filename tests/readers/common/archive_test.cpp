#include "core/readers/archive_members.h"
#include "tests/readers/listing.h"
#include "tests/support/archive_file.h"
#include "tests/support/errors.h"
#include "tests/support/files.h"

#include <gmock/gmock.h>

namespace tracelane::test {
namespace {

std::string plugLines(int count)
{
    std::string text = "# tracer: nop\n";
    for (int line = 0; line < count; ++line)
        text += fmt::format("app-7 [000] .... 1.{:06}: block_plug: [{:x}]\n", line, line * 2'654'435'761U);
    return text;
}

std::vector<std::string> membersOf(const std::filesystem::path& path)
{
    try {
        static_cast<void>(readTrace(path));
    } catch (const MemberNeeded& needed) {
        return needed.members();
    }
    return {};
}

TEST(Archive, TheOnlyRecordingOpensAtOnce)
{
    const std::string text = plugLines(5);
    const ArchiveMembers members{{"README", "See the trace."},
                                 {"index.html", "<html><body>Hello</body></html>"},
                                 {"logs/kallsyms.gz", gzipped("ffff T _text\n")},
                                 {"../../trace.txt.xz", packedWith("xz", text)}};
    const std::string zip = archived("zip", members);
    for (const std::string& bytes :
         {zip, archived("ustar", members), archived("gnutar", members, "gzip"), archived("pax", members, "xz"),
          archived("pax", members, "bzip2"), archived("pax", {{"bugreport.zip", zip}}, "lz4"), packedWith("xz", text),
          packedWith("bzip2", text), packedWith("lz4", text)}) {
        const TracePtr trace = listing::traceOf(bytes);
        EXPECT_EQ(listing::events(*trace), listing::events(*listing::traceOf(text)));
        EXPECT_THAT(listing::problems(*trace), testing::IsEmpty());
    }
}

TEST(Archive, SeveralAreListedAndEachOpensByItsName)
{
    const std::filesystem::path blktrace = sourcePath("tests/data/stack.blktrace");
    const TemporaryFolder folder;
    const std::string path = folder.write(
        "all.tar", archived("ustar", {{"./a.txt", plugLines(1)},
                                      {"io/sda.blktrace.0", readFile(blktrace / "sda.blktrace.0")},
                                      {"in.zip", archived("zip", {{"b", plugLines(2)}, {"c", plugLines(3)}})},
                                      {"io/sda.blktrace.1", readFile(blktrace / "sda.blktrace.1")}}));
    EXPECT_THAT(membersOf(path), testing::UnorderedElementsAre("a.txt", "io", "in.zip::b", "in.zip::c"));
    EXPECT_THAT(membersOf(path + "::in.zip"), testing::ElementsAre("in.zip::b", "in.zip::c"));
    EXPECT_EQ(membersOf(path + "::absent").size(), 4U);
    const std::vector<std::pair<std::string, std::size_t>> sizes{
        {"::a.txt", 1}, {"::in.zip::c", 3}, {"::io/", 948}, {"::io/sda.blktrace.1", 948}};
    for (const auto& [member, events] : sizes)
        EXPECT_EQ(readTrace(path + member)->size(), events) << member;
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

TEST(Archive, HoldsAPerfFolder)
{
    REQUIRE_CORPUS();
    const std::filesystem::path folder = corpusPath("traces/lab/threads.data");
    ArchiveMembers members;
    for (const auto& entry : std::filesystem::directory_iterator(folder))
        members.emplace_back("run/perf.data/" + entry.path().filename().string(), readFile(entry.path()));
    EXPECT_EQ(listing::events(*listing::traceOf(archived("pax", members))), listing::events(*readTrace(folder)));
}

TEST(Archive, KeepsWhatIsWholeOfACutOne)
{
    const std::string text = plugLines(20'000);
    for (const std::string& bytes : {archived("zip", {{"t", text}}), archived("ustar", {{"t", text}})}) {
        const TracePtr trace = listing::traceOf(bytes.substr(0, bytes.size() / 2));
        EXPECT_GT(trace->size(), 2000U);
        EXPECT_THAT(listing::problems(*trace), testing::Contains("truncated 1"));
    }
}

TEST(Archive, SaysWhyItIsRefused)
{
    std::string nested = plugLines(1);
    for (int depth = 0; depth < 5; ++depth)
        nested = archived("zip", {{"inner", nested}});
    const std::string megabyte = gzipped(std::string(1 << 20, 'x'));
    ArchiveMembers bombs;
    for (int index = 0; index < 100; ++index)
        bombs.emplace_back(std::to_string(index), megabyte);
    const std::vector<std::pair<std::string, std::string>> cases{
        {archived("zip", {{"README", "hello"}}), "no recording in it"},
        {archived("zip", {{"t", plugLines(100)}}).substr(0, 40), "cut short or damaged"},
        {packedWith("xz", plugLines(100)).substr(0, 40), "cut short or damaged"},
        {nested, "more than 4 deep"},
        {archived("zip", bombs), "limit for decompression"}};
    for (const auto& refused : cases)
        EXPECT_THAT(errorOf([&] { return listing::traceOf(refused.first); }), testing::HasSubstr(refused.second));
}

}  // namespace
}  // namespace tracelane::test

#include "core/tracepoint/tracefs.h"

#include "core/base/error.h"
#include "core/tracepoint/kernel_symbols.h"
#include "tests/support/files.h"

#include <gmock/gmock.h>
#include <sys/stat.h>
#include <unistd.h>

namespace tracelane::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

void writeTracefsEvent(const TemporaryFolder& folder, const std::string& system, const std::string& name)
{
    const std::filesystem::path event = folder.path() / "events" / system / name;
    std::filesystem::create_directories(event);
    writeFile(event / "format",
              "name: " + name + "\nID: 7\nformat:\n\tfield:int tag;\toffset:8;\tsize:4;\tsigned:1;\n");
}

TEST(Tracefs, ListsEventsByNameWithTheIdFilesNumber)
{
    const TemporaryFolder folder;
    EXPECT_FALSE(looksLikeTracefs(folder.path()));
    writeTracefsEvent(folder, "ufs", "command");
    writeTracefsEvent(folder, "block", "issue");
    folder.write("events/ufs/command/id", "396\n");
    folder.write("events/ufs/enable", "0\n");
    folder.write("events/header_page", "\tfield: local_t commit;\toffset:8;\tsize:4;\tsigned:1;\n");

    for (const auto& root : {folder.path(), folder.path() / "events"}) {
        EXPECT_TRUE(looksLikeTracefs(root));
        const TracefsFormats read = readTracefs(root);
        ASSERT_EQ(read.formats.size(), 2U);
        EXPECT_EQ(read.formats[0].fullName(), "block:issue");
        EXPECT_EQ(read.formats[0].id, 7U);
        EXPECT_EQ(read.formats[1].id, 396U);
        EXPECT_EQ(read.formats[1].abi.longSize, 4);
        EXPECT_THAT(read.unreadable, ElementsAre());
    }
}

TEST(Tracefs, AnUnreadableEntryDoesNotStopTheListing)
{
    const TemporaryFolder folder;
    for (const char* name : {"empty", "good", "missing", "pipe"})
        writeTracefsEvent(folder, "s", name);
    folder.write("events/s/empty/format", "");
    std::filesystem::remove(folder.path() / "events/s/missing/format");
    std::filesystem::remove(folder.path() / "events/s/pipe/format");
    ASSERT_EQ(mkfifo((folder.path() / "events/s/pipe/format").c_str(), 0600), 0);

    const TracefsFormats read = readTracefs(folder.path());
    EXPECT_EQ(read.formats.size(), 1U);
    EXPECT_THAT(read.unreadable, ElementsAre(HasSubstr("empty"), HasSubstr("missing"), HasSubstr("pipe")));
}

TEST(Tracefs, MissingPermissionIsExplained)
{
    if (geteuid() == 0)
        GTEST_SKIP() << "root may read anything";
    const TemporaryFolder folder;
    writeTracefsEvent(folder, "s", "e");
    std::filesystem::permissions(folder.path(), std::filesystem::perms::none);
    EXPECT_THAT([&] { (void)readTracefs(folder.path()); }, testing::ThrowsMessage<Error>(HasSubstr("sudo")));
    std::filesystem::permissions(folder.path(), std::filesystem::perms::owner_all);
}

TEST(Kallsyms, NamesAnAddressByTheSymbolThatHoldsIt)
{
    const SymbolMap map = SymbolMap::fromKallsyms("Symbols of my phone\r\n"
                                                  "0000000000000000 T hidden\r\n"
                                                  "0000000000001040 T second\r\n"
                                                  "0000000000001000 T first\r\n"
                                                  "0000000000001000 t alias\r\n"
                                                  "0000000000001010 t $x\r\n"
                                                  "0000000000001020 A absolute\r\n"
                                                  "0000000000900000 t probe\t[ufs]\r\n");
    const auto nameAt = [&map](std::uint64_t address) {
        const SymbolMap::Symbol* symbol = map.find(address);
        return symbol ? symbol->name + '/' + symbol->module : "none";
    };
    EXPECT_EQ(nameAt(0xfff), "none");
    EXPECT_EQ(nameAt(0x1000), "first/");
    EXPECT_EQ(nameAt(0x103f), "first/");
    EXPECT_EQ(nameAt(0x1040), "second/");
    EXPECT_EQ(nameAt(0x800000), "none");
    EXPECT_EQ(nameAt(0x900004), "probe/ufs");
    EXPECT_EQ(nameAt(UINT64_MAX), "none");
}

}  // namespace
}  // namespace tracelane::test

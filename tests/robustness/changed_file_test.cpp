#include "core/document/presentation.h"
#include "core/export/table_export.h"
#include "core/readers/reader.h"
#include "core/view/indexed_lane.h"
#include "tests/cli/program.h"
#include "tests/fuzz/harness/damage.h"
#include "tests/robustness/recordings.h"
#include "tests/support/errors.h"

#include <fstream>
#include <gmock/gmock.h>

namespace tracelane::test {
namespace {

// All that an open window may read from the file at any moment.
std::string readEverything(const Presentation& presentation)
{
    StringOutput output;
    for (const auto& [name, table] : presentation.tables) {
        output.write(
            errorOf([&, &rows = *table] { exportRows(rows, RowSet::all(rows.rowCount), {.stacks = true}, output); }));
        for (Row row = 0; row < std::min<std::size_t>(table->rowCount, 50); ++row) {
            for (const Detail& detail : presentation.document->details({table.get(), row}))
                output.write(detail.value);
        }
    }
    for (const IndexedLanePtr& lane : presentation.lanes) {
        for (const Series& series : lane->lane().series)
            forEachItem(series.items, 0, series.items.size(), {},
                        [&](const LaneItem& item) { output.write(lane->label(item)); });
    }
    return std::move(output.text);
}

TEST_P(EachKindOfFile, ChangedWhileOpenGivesTheOldValuesOrSaysSo)
{
    Random random(4);
    std::string noise = file;
    std::ranges::generate(noise, [&random] { return static_cast<char>(random()); });
    const TemporaryFolder folder;
    for (const std::string& replacement : {std::string(), file.substr(0, file.size() / 2), noise}) {
        const std::filesystem::path path = folder.write("open", file);
        std::filesystem::last_write_time(path, std::filesystem::last_write_time(path) - std::chrono::seconds(5));
        const TracePtr trace = readTrace(path);
        const PresentationPtr presentation = present(std::make_shared<Document>(trace));
        const std::string before = readEverything(*presentation);

        std::ofstream(path, std::ios::binary) << replacement;
        const std::string after = readEverything(*presentation);
        EXPECT_TRUE(after == before || trace->changed());
        EXPECT_THAT(errorOf([&] { return present(std::make_shared<Document>(trace)); }),
                    testing::HasSubstr(trace->changed() ? "changed" : "no error"));
    }
}

TEST_P(EachKindOfFile, DeletedOrReplacedWhileOpenStaysAsItWas)
{
    const TemporaryFolder folder;
    const std::filesystem::path path = folder.write("open", file);
    const PresentationPtr presentation = present(std::make_shared<Document>(readTrace(path)));
    const std::string before = readEverything(*presentation);
    std::filesystem::rename(folder.write("new", "another recording"), path);
    EXPECT_TRUE(readEverything(*presentation) == before);
    std::filesystem::remove(path);
    EXPECT_TRUE(readEverything(*presentation) == before);
}

class Surroundings : public ProgramTest {};

// The pipe is far smaller than the output, so the program is still at work when the first line arrives.
TEST_F(Surroundings, AFileCutDuringAnExportFailsIt)
{
    const CommandResult result =
        shell("chmod u+w perf.data; { tracelane-cli script perf.data -j 1; echo status $? >&2; } |"
              "{ read -r line; : > perf.data; cat > /dev/null; }");
    EXPECT_THAT(result.err, testing::ContainsRegex("perf.data: .*changed.*\nstatus 1\n"));
}

TEST_F(Surroundings, AReadOnlyFolderIsNamedAndKeepsItsOldFile)
{
    const CommandResult result = shell("mkdir locked; printf old > locked/out; chmod a-w locked\n"
                                       "[ \"$(id -u)\" = 0 ] && as_user='setpriv --bounding-set=-dac_override'\n"
                                       "$as_user tracelane-cli script perf.data -o locked/out; echo $?\n"
                                       "chmod u+w locked; ls -A locked; cat locked/out");
    EXPECT_EQ(result.out, "1\nout\nold");
    EXPECT_THAT(result.err, testing::HasSubstr("locked/out: it cannot be written (Permission denied)"));
}

TEST_F(Surroundings, AFullCacheFolderIsNamed)
{
    folder.write("large.gz", gzipped(readFile(sampleRecording()) + std::string(5 << 20, '\0')));
    const CommandResult result = shell("ulimit -f 100; XDG_CACHE_HOME=$PWD/cache tracelane-cli info large.gz");
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.err, testing::ContainsRegex("large.gz: it cannot be unpacked into .*XDG_CACHE_HOME"));
    EXPECT_EQ(shell("find cache -type f").out, "");
}

}  // namespace
}  // namespace tracelane::test

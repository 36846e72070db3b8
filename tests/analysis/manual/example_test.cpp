#include "core/analysis/results.h"
#include "core/readers/reader.h"
#include "generated/architecture_example.inc"
#include "tests/support/files.h"

#include <gmock/gmock.h>

namespace tracelane::test {
namespace {

TEST(ArchitectureExample, ListsTheSplitsOfTheKernelsOwnText)
{
    std::vector<std::int64_t> printed;
    for (const std::string& line : splitLines(readMaybeGzipped(sourcePath("tests/data/stack.trace.txt.gz")))) {
        if (line.find(" block_split: ") != std::string::npos)
            printed.push_back(std::stoll(line.substr(line.rfind(" / ") + 3)));
    }
    ASSERT_FALSE(printed.empty());

    Offers offered;
    bioSplits(offered);
    Results results(readTrace(sourcePath("tests/data/stack.data")), {});
    const Job job;
    Context context(results, job);
    const Table table = offered.tables.at(0).make(context);
    std::vector<std::int64_t> sectors;
    for (Row row = 0; row < table.rowCount; ++row)
        sectors.push_back(table.findColumn("sector")->get(row).integer());
    EXPECT_EQ(sectors, printed);
}

}  // namespace
}  // namespace tracelane::test

#include "core/readers/cache/index_cache.h"
#include "tests/ui/features/feature_fixture.h"

#include <QMessageBox>

namespace tracelane::test {
namespace {

using CacheInWindow = FeatureTest;

TEST_F(CacheInWindow, ShowsItsSizeAndIsCleared)
{
    const std::filesystem::path entry = IndexCache::ofUser().folder / "0123456789abcdef.index";
    std::filesystem::create_directories(entry.parent_path());
    writeFile(entry, std::string(3072, 'x'));
    pick("File", {"showCache"});
    EXPECT_THAT(find<QMessageBox>().text().toStdString(), testing::HasSubstr("holds 3 KiB for 1 recording,"));
    click("clearCache");
    EXPECT_FALSE(exists(entry));
    EXPECT_EQ(lastMessage(), "Cleared the cache.");
}

}  // namespace
}  // namespace tracelane::test

#include "app/cli/command.h"
#include "core/base/text.h"
#include "core/io/output.h"
#include "core/readers/cache/index_cache.h"
#include "core/view/display.h"

#include <fmt/format.h>

namespace tracelane::cli {
namespace {

class CacheCommand final : public Command {
public:
    [[nodiscard]] Help help() const override
    {
        return {"cache", "Show or clear the cache that opens large recordings faster", {"cache", "cache --clear"}};
    }

    [[nodiscard]] Parameters parameters() override
    {
        return {flagParameter("--clear", "Remove every index. Recordings are not touched", clears_)};
    }

    [[nodiscard]] ExitStatus run(Console& /*console*/) override
    {
        const IndexCache cache = IndexCache::ofUser();
        if (clears_)
            cache.clear();
        const IndexCache::Usage usage = cache.usage();
        StandardOutput output;
        output.write(fmt::format("Folder:   {}\nIndexes:  {}\nSize:     {}\nLimit:    {}\n",
                                 printable(pathText(cache.folder)), usage.indexes,
                                 displaySize(static_cast<double>(usage.bytes)),
                                 displaySize(static_cast<double>(cache.mostBytes))));
        output.commit();
        return ExitStatus::Done;
    }

private:
    bool clears_ = false;
};

}  // namespace

CommandPtr makeCacheCommand()
{
    return std::make_unique<CacheCommand>();
}

}  // namespace tracelane::cli

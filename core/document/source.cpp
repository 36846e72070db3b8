#include "core/document/source.h"

#include "core/base/text.h"

namespace tracelane {

const ReadOptions& Source::readSupplements(const Job& job)
{
    if (!supplements) {
        supplements = std::make_shared<const ReadOptions>(
            ReadOptions{.formats = formats.empty() ? std::vector<EventFormat>() : readFormats(formats, job),
                        .kallsyms = kallsyms.empty() ? SymbolMap() : readKallsyms(kallsyms, job)});
    }
    return *supplements;
}

DocumentPtr openDocument(Source source, const Job& job)
{
    const ReadOptions& options = source.readSupplements(job);
    TracePtr trace = source.bytes ? readTrace(pathText(source.path), source.bytes, options, job)
                                  : readTrace(source.path, options, job, source.cacheUse);
    return std::make_shared<const Document>(std::move(trace), std::move(source.analysis));
}

DocumentPtr openPreview(Source source, std::uint64_t bytes, const Job& job)
{
    TracePtr start = source.bytes ? nullptr : readPreview(source.path, bytes, source.readSupplements(job), job);
    return start ? std::make_shared<const Document>(std::move(start)) : nullptr;
}

}  // namespace tracelane

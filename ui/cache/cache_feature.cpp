#include "ui/cache/cache_feature.h"

#include "core/readers/cache/index_cache.h"
#include "core/view/display.h"
#include "ui/models/value_text.h"
#include "ui/session/latest_job.h"
#include "ui/widgets/controls.h"

#include <QMessageBox>
#include <QPushButton>

namespace tracelane::ui {
namespace {

void clearCache(Shell& window, LatestJob& work, const IndexCache& cache)
{
    work.start(
        [cache](const Job& /*job*/) {
            cache.clear();
            return true;
        },
        [&window](bool /*isCleared*/) { window.showMessage(QObject::tr("Cleared the cache.")); });
}

void offerToClear(Shell& window, LatestJob& work, const IndexCache& cache, IndexCache::Usage usage)
{
    const auto sizeText = [](std::uint64_t bytes) { return qString(displaySize(static_cast<double>(bytes))); };
    const QString text =
        QObject::tr("Tracelane keeps an index of each large recording, so that it opens faster the next time. "
                    "Clearing the cache does not touch your recordings.\n\n"
                    "The cache holds %1 for %2, and may grow to %3. It is in %4.")
            .arg(sizeText(usage.bytes), countText(usage.indexes, "recording"), sizeText(cache.mostBytes),
                 fromPath(cache.folder));
    auto* box = new QMessageBox(QMessageBox::NoIcon, QObject::tr("Cache of large recordings"), text, QMessageBox::Close,
                                &window);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setTextFormat(Qt::PlainText);
    QPushButton* clear = box->addButton(QObject::tr("Clear the cache"), QMessageBox::DestructiveRole);
    clear->setObjectName("clearCache");
    clear->setEnabled(usage.bytes > 0);
    QObject::connect(clear, &QPushButton::clicked, &work, [&window, &work, cache] { clearCache(window, work, cache); });
    box->open();
}

}  // namespace

void addCacheAction(Shell& window)
{
    auto* work = new LatestJob(&window);
    QObject::connect(work, &LatestJob::failed, &window.session(), &Session::failed);
    const auto measure = [&window, work] {
        work->start(
            [](const Job& /*job*/) {
                const IndexCache cache = IndexCache::ofUser();
                return std::pair(cache, cache.usage());
            },
            [&window, work](const auto& found) { offerToClear(window, *work, found.first, found.second); });
    };
    window.addMenuAction(Shell::Menu::File,
                         makeAction(&window, "showCache", QObject::tr("Cac&he of Large Recordings…"), {}, measure),
                         false);
}

}  // namespace tracelane::ui

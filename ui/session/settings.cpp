#include "ui/session/settings.h"
#include "ui/session/latest_job.h"

namespace tracelane::ui {

std::optional<Theme> Settings::theme() const
{
    const QString name = store_.value("theme").toString();
    if (name != "light" && name != "dark")
        return std::nullopt;
    return name == "dark" ? Theme::Dark : Theme::Light;
}

void Settings::setTheme(Theme theme)
{
    put("theme", theme == Theme::Dark ? "dark" : "light");
}

void Settings::setLayout(const QByteArray& geometry, const QByteArray& panels)
{
    put({{"window/geometry", geometry}, {"window/layout", panels}});
}

void Settings::put(std::initializer_list<std::pair<const char*, QVariant>> entries)
{
    // Saving waits for the disk, so a worker does it, by destroying a QSettings that belongs to no thread.
    auto writer = std::make_shared<QSettings>();
    writer->moveToThread(nullptr);
    for (const auto& [key, value] : entries)
        writer->setValue(key, value);
    writer->setValue("version", std::max(version, store_.value("version").toInt()));
    releaseInBackground(std::move(writer));
}

void Settings::putFirst(const char* key, const QString& entry, qsizetype most)
{
    QStringList entries = store_.value(key).toStringList();
    entries.removeAll(entry);
    entries.prepend(entry);
    put(key, entries.mid(0, most));
}

}  // namespace tracelane::ui

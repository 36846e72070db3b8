#include "ui/window/settings.h"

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
    put("window/geometry", geometry);
    put("window/panels", panels);
}

void Settings::put(const char* key, const QVariant& value)
{
    store_.setValue("version", std::max(version, store_.value("version").toInt()));
    store_.setValue(key, value);
}

void Settings::putFirst(const char* key, const QString& entry, qsizetype most)
{
    QStringList entries = store_.value(key).toStringList();
    entries.removeAll(entry);
    entries.prepend(entry);
    put(key, entries.mid(0, most));
}

}  // namespace tracelane::ui

#pragma once

#include "ui/theme/theme.h"

#include <QSettings>

namespace tracelane::ui {

// What the window remembers between runs. A key keeps its meaning for ever, so every release reads every version.
class Settings {
public:
    static constexpr int version = 1;

    [[nodiscard]] QStringList recentFiles() const { return store_.value("recentFiles").toStringList(); }
    void addRecentFile(const QString& path) { putFirst("recentFiles", path, 10); }
    void clearRecentFiles() { put("recentFiles", QStringList()); }

    [[nodiscard]] QStringList filters() const { return store_.value("filters").toStringList(); }
    void addFilter(const QString& filter) { putFirst("filters", filter, 30); }

    [[nodiscard]] std::optional<Theme> theme() const;
    void setTheme(Theme theme);

    [[nodiscard]] QByteArray geometry() const { return store_.value("window/geometry").toByteArray(); }
    [[nodiscard]] QByteArray panels() const { return store_.value("window/layout").toByteArray(); }
    [[nodiscard]] QByteArray panelsOfRelease1() const { return store_.value("window/panels").toByteArray(); }
    void setLayout(const QByteArray& geometry, const QByteArray& panels);

    [[nodiscard]] QString exportFolder() const { return store_.value("export/folder").toString(); }
    void setExportFolder(const QString& folder) { put("export/folder", folder); }
    [[nodiscard]] bool exportsForExcel() const { return store_.value("export/forExcel").toBool(); }
    void setExportsForExcel(bool wanted) { put("export/forExcel", wanted); }

private:
    void put(std::initializer_list<std::pair<const char*, QVariant>> entries);
    void put(const char* key, const QVariant& value) { put({{key, value}}); }
    void putFirst(const char* key, const QString& entry, qsizetype most);

    QSettings store_;
};

}  // namespace tracelane::ui

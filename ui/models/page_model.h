#pragma once

#include "ui/models/row_list.h"
#include "ui/session/session.h"

#include <QAbstractTableModel>

namespace tracelane::ui {

// The one screenful of a list that is in view. Qt's views keep state for each row and count pixels in an int, so they
// never get to see the whole list.
class PageModel : public QAbstractTableModel {
    Q_OBJECT

public:
    PageModel(const Session& session, QObject* parent);

    void setList(RowList list, std::vector<Column> columns);
    void setPage(std::size_t first, std::size_t capacity);
    void reread();  // After a change in how values are shown.

    [[nodiscard]] const RowList& list() const { return list_; }
    [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }
    [[nodiscard]] std::size_t first() const { return first_; }

    [[nodiscard]] QString hintOf(const QModelIndex& index) const;  // Why a cell is unknown, or an estimate.

    [[nodiscard]] int rowCount(const QModelIndex& parent) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    struct Line {
        QStringList cells;
        std::optional<std::uint16_t> color;
    };

    [[nodiscard]] std::vector<Line> readLines() const;
    [[nodiscard]] std::optional<std::uint16_t> colorOf(Row row) const;

    const Session& session_;
    RowList list_;
    std::vector<Column> columns_;
    std::vector<std::uint16_t> typeColors_;
    std::size_t first_ = 0;
    std::size_t capacity_ = 0;
    std::vector<Line> lines_;
};

}  // namespace tracelane::ui

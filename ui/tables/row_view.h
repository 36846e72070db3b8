#pragma once

#include "ui/models/page_model.h"

#include <QTableView>

namespace tracelane::ui {

class LatestJob;

// A table of any length. It scrolls and selects by itself, a RowSet at a time, and gives Qt one page to paint.
class RowView : public QTableView {
    Q_OBJECT

public:
    // The bar stands beside the view, in its owner's layout.
    RowView(const Session& session, QScrollBar& rowBar, QWidget* parent = nullptr);

    // The cursor and the picked rows survive while the table is the same.
    void setList(RowList list, std::vector<Column> columns);
    [[nodiscard]] const RowList& list() const { return page_->list(); }
    [[nodiscard]] const std::vector<Column>& columns() const { return page_->columns(); }
    void reread() { page_->reread(); }

    // Neither setter emits a signal.
    [[nodiscard]] std::optional<Row> cursorRow() const { return cursor_; }
    [[nodiscard]] std::optional<std::size_t> cursorPosition() const;
    void setCursorRow(std::optional<Row> row);
    [[nodiscard]] const RowSet& picked() const { return picked_; }
    void setPicked(RowSet rows);

    [[nodiscard]] std::size_t topPosition() const { return page_->first(); }
    void scrollToTop(std::size_t position);
    void goTo(std::size_t position, Qt::KeyboardModifiers modifiers = {});  // As a click does.
    void selectAll() override;

    [[nodiscard]] bool isHighlighted(int pageRow) const;

signals:
    void cursorMoved(tracelane::Row row);
    void pickedChanged();
    void rowActivated(tracelane::Row row);
    void cellMenuRequested(tracelane::Row row, int column, const QPoint& globalPosition);

protected:
    bool event(QEvent* event) override;
    void updateGeometries() override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    [[nodiscard]] std::size_t wholeRows() const;
    [[nodiscard]] std::size_t rowsPerBarStep() const;
    [[nodiscard]] std::optional<std::size_t> positionAt(const QPoint& point) const;
    [[nodiscard]] std::optional<std::int64_t> stepOf(int key) const;
    [[nodiscard]] std::size_t clamped(std::int64_t position) const;
    void bringIntoView(std::size_t position, bool centred);
    void pickRange(std::size_t from, std::size_t to, bool adding);
    void pick(RowSet rows);
    void showCursorCell();
    void fitColumns();
    void widenForNumbers();

    PageModel* page_;
    QScrollBar& rowBar_;
    LatestJob* pickJob_;
    std::optional<Row> cursor_;
    std::optional<Row> anchor_;
    int cursorColumn_ = 0;
    RowSet picked_;
    bool isDragging_ = false;
    std::map<std::string, int> widths_;
    bool isFitting_ = false;
};

}  // namespace tracelane::ui

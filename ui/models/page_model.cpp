#include "ui/models/page_model.h"

#include "ui/models/value_text.h"
#include "ui/session/latest_job.h"
#include "ui/session/plain_text.h"
#include "ui/theme/theme.h"
#include "ui/widgets/controls.h"

namespace tracelane::ui {
namespace {

Qt::Alignment alignmentOf(const Column& column)
{
    const bool isWords = column.unit == Unit::Text || (column.symbols && !column.symbols->empty());
    return Qt::AlignVCenter | (isWords ? Qt::AlignLeft : Qt::AlignRight);
}

// A title that an earlier column has too is told apart by the column's name. A star points to its hint.
QString headingOf(const Column& column, const std::vector<Column>& all)
{
    const bool isRepeated = &*std::ranges::find(all, column.title, &Column::title) != &column;
    return plainText(column.title + (isRepeated ? " (" + column.name + ')' : "") + (column.hint.empty() ? "" : "*"));
}

QString headingHelp(const Column& column)
{
    QStringList lines{plainText(column.help), plainText(column.hint),
                      PageModel::tr("In filters: %1").arg(plainText(column.name))};
    lines.removeAll(QString());
    return lines.join('\n');
}

}  // namespace

PageModel::PageModel(const Session& session, QObject* parent) : QAbstractTableModel(parent), session_(session) {}

void PageModel::setList(RowList list, std::vector<Column> columns)
{
    beginResetModel();
    if (list.table && list.table->eventsOf && list.table != list_.table)
        typeColors_ = colorsOfTypes(*list.table->eventsOf);
    columns_ = std::move(columns);
    releaseInBackground(std::make_shared<RowList>(std::exchange(list_, std::move(list))));
    first_ = std::min(first_, list_.size());
    lines_ = readLines();
    endResetModel();
}

void PageModel::setPage(std::size_t first, std::size_t capacity)
{
    if (first == first_ && capacity == capacity_)
        return;
    first_ = first;
    capacity_ = capacity;
    reread();
}

void PageModel::reread()
{
    std::vector<Line> lines = readLines();
    const int before = static_cast<int>(lines_.size());
    const int after = static_cast<int>(lines.size());
    if (after > before)
        beginInsertRows({}, before, after - 1);
    else if (after < before)
        beginRemoveRows({}, after, before - 1);
    lines.swap(lines_);
    // The rows that stay must look unchanged until their own signal.
    const auto kept = std::min(before, after);
    std::swap_ranges(lines.begin(), lines.begin() + kept, lines_.begin());
    if (after > before)
        endInsertRows();
    else if (after < before)
        endRemoveRows();
    std::swap_ranges(lines.begin(), lines.begin() + kept, lines_.begin());
    if (kept > 0 && !columns_.empty())
        emit dataChanged(index(0, 0), index(kept - 1, columnCount({}) - 1));
}

std::vector<PageModel::Line> PageModel::readLines() const
{
    std::vector<Line> lines;
    for (std::size_t position = first_; position < std::min(first_ + capacity_, list_.size()); ++position) {
        const Row row = list_.at(position);
        Line& line = lines.emplace_back(Line{.color = colorOf(row)});
        for (const Trace* trace = list_.table->eventsOf; const Column& column : columns_)
            line.cells.append(trace && column.name == "text" ? eventText(*trace, row)
                                                             : markedCellText(session_, column, row));
    }
    // Checked after reading: what came from an overwritten file is never shown.
    if (!lines.empty() && list_.presentation->document->trace().changed())
        std::ranges::fill(lines, Line());
    return lines;
}

std::optional<std::uint16_t> PageModel::colorOf(Row row) const
{
    const Table& table = *list_.table;
    if (table.eventsOf)
        return typeColors_[table.eventsOf->typeId(row)];
    const std::size_t category = table.operation ? table.operation(row).category : SIZE_MAX;
    return category < table.categories.size() ? std::optional(table.categories[category].color) : std::nullopt;
}

QString PageModel::hintOf(const QModelIndex& index) const
{
    const Column& column = columns_[static_cast<std::size_t>(index.column())];
    const bool applies =
        column.isEstimate || column.get(list_.at(first_ + static_cast<std::size_t>(index.row()))).isNull();
    return applies ? plainText(column.hint) : QString();
}

int PageModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(lines_.size());
}

int PageModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(columns_.size());
}

QVariant PageModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const Line& line = lines_[static_cast<std::size_t>(index.row())];
    switch (role) {
    case Qt::DisplayRole:
        return line.cells.value(index.column());
    case Qt::ToolTipRole:
        return plainToolTip((line.cells.value(index.column()) + '\n' + hintOf(index)).trimmed());
    case Qt::TextAlignmentRole:
        return alignmentOf(columns_[static_cast<std::size_t>(index.column())]).toInt();
    case Qt::DecorationRole:
        return index.column() == 0 && line.color ? swatch(categoryColor(*line.color)) : QVariant();
    default:
        return {};
    }
}

QVariant PageModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || section < 0 || section >= columnCount({}))
        return {};
    const Column& column = columns_[static_cast<std::size_t>(section)];
    switch (role) {
    case Qt::DisplayRole:
        return headingOf(column, columns_);
    case Qt::ToolTipRole:
        return plainToolTip(headingHelp(column));
    case Qt::TextAlignmentRole:
        return alignmentOf(column).toInt();
    default:
        return {};
    }
}

}  // namespace tracelane::ui

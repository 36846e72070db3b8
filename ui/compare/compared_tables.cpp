#include "ui/compare/compared_tables.h"

#include "core/view/display.h"
#include "ui/models/value_text.h"
#include "ui/session/latest_job.h"
#include "ui/session/plain_text.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/node_tree.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QListWidget>
#include <QStyledItemDelegate>

namespace tracelane::ui {
namespace {

constexpr int changeColumn = 3;
constexpr int noteColumn = 4;

// Numbers stand to the right and in full ink. On a measure's line, Node::isHeading marks a large change.
class ComparedCellDelegate : public QStyledItemDelegate {
public:
    explicit ComparedCellDelegate(NodeTree& tree) : QStyledItemDelegate(&tree), tree_(tree) {}

protected:
    void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override
    {
        QStyledItemDelegate::initStyleOption(option, index);
        const Node& node = *tree_.nodeAt(index);
        option->font.setBold(node.isHeading && index.column() == (node.children.empty() ? changeColumn : 0));
        option->fontMetrics = QFontMetrics(option->font);
        if (index.column() != 0 && index.column() != noteColumn) {
            option->displayAlignment = Qt::AlignRight | Qt::AlignVCenter;
            option->palette = tree_.palette();
        }
        if (node.tone && index.column() >= changeColumn)
            option->palette.setColor(QPalette::Text, toneColor(*node.tone));
    }

private:
    NodeTree& tree_;
};

QString noteOn(const Comparison::Cell& cell)
{
    if (cell.hasFewSamples || cell.verdict == Verdict::Unsure)
        return QObject::tr("too few to tell");
    return cell.verdict && toneOf(cell.verdict) ? qString(verdictName(*cell.verdict)) : QString();
}

Node comparedRowNode(const Comparison& comparison, const std::vector<Column>& measures, Row row)
{
    const auto side = comparison.onlyIn(row);
    const QString mark = side ? QObject::tr("   (only %1)").arg(qString(*side)) : QString();
    Node node{.cells = {qString(comparison.title(row)) + mark}, .isHeading = true};
    for (std::size_t at = 0; at < measures.size(); ++at) {
        const Column& measure = measures[at];
        const Comparison::Cell cell = comparison.cell(row, at);
        if (cell.before.isNull() && cell.after.isNull())
            continue;
        const auto shown = [&](const Value& value) {
            return value.isNull() ? QStringLiteral("–") : qString(display(value, measure.unit));
        };
        node.children.push_back(
            {.cells = {plainText(measure.title), shown(cell.before), shown(cell.after),
                       cell.changePercent ? qString(displayChange(*cell.changePercent)) : QString(), noteOn(cell)},
             .help = plainText(measure.name),
             .isHeading = cell.isLargeChange(),
             .tone = toneOf(cell.verdict)});
    }
    return node;
}

Node comparedTableNode(const TableSpec& spec, const Comparison& comparison, const Job& job)
{
    constexpr std::size_t mostRows = 300;
    constexpr std::size_t mostOpen = 30;
    const std::size_t count = comparison.rowCount();
    const std::vector<Column> measures = comparison.measures();
    Node node{.cells = {plainText(spec.title)}, .help = plainText(spec.help)};
    for (Row row = 0; row < std::min(count, mostRows); ++row) {
        job.checkStop();
        node.children.push_back(comparedRowNode(comparison, measures, row));
        node.children.back().isOpen = count <= mostOpen;
    }
    if (count == 1 && node.children[0].cells[0].isEmpty())
        node.children = std::vector(std::move(node.children[0].children));
    if (count > mostRows) {
        node.children.push_back({.cells = {QObject::tr("%1 more. To see them all, run: tracelane-cli compare %2")
                                               .arg(countText(count - mostRows), qString(spec.name))}});
    }
    return node;
}

std::pair<std::vector<Node>, Conclusion> comparedNodes(const ComparedSides& sides, const Job& job)
{
    std::vector<Node> nodes;
    const auto comparisons = compareRuns(sides[0].run(), sides[1].run(), job);
    nodes.reserve(comparisons.size());
    for (const auto& [spec, comparison] : comparisons)
        nodes.push_back(comparedTableNode(*spec, comparison, job));
    Conclusion conclusion = conclude(comparisons);
    for (const ComparedSide& side : sides)
        side.presentation->document->trace().checkUnchanged();
    return {std::move(nodes), std::move(conclusion)};
}

}  // namespace

ComparedTables::ComparedTables(QWidget* parent)
    : QWidget(parent), list_(new QListWidget),
      tree_(new NodeTree(tr("Compared rows"), {{}, sideTitle(0), sideTitle(1), tr("Change"), {}})),
      job_(new LatestJob(this))
{
    const int numberWidth = fontMetrics().horizontalAdvance(QStringLiteral("8,888 MiB/s   "));
    list_->setObjectName("comparedTables");
    list_->setAccessibleName(tr("Compared tables"));
    list_->setFrameShape(QFrame::NoFrame);
    list_->setFixedWidth(numberWidth * 9 / 4);
    list_->setSpacing(2);
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    tree_->setObjectName("comparedRows");
    tree_->setAlternatingRowColors(true);
    tree_->setItemDelegate(new ComparedCellDelegate(*tree_));
    QHeaderView& header = *tree_->header();
    header.setDefaultAlignment(Qt::AlignRight | Qt::AlignVCenter);
    header.setDefaultSectionSize(numberWidth);
    header.resizeSection(0, numberWidth * 2);
    QBoxLayout* layout = stackVertically(this, {list_, tree_});
    layout->setDirection(QBoxLayout::LeftToRight);
    layout->setSpacing(2);

    connect(list_, &QListWidget::currentRowChanged, this, [this](int row) {
        if (row >= 0)
            tree_->setNodes(tables_.at(static_cast<std::size_t>(row)).children);
    });
    connect(job_, &LatestJob::failed, this,
            [this](const QString& message) { tree_->setNodes({{.cells = {message}}}); });
}

void ComparedTables::setSides(const ComparedSides& sides)
{
    const int chosen = std::max(list_->currentRow(), 0);
    list_->clear();
    tree_->setNodes({{.cells = {tr("Comparing…")}}});
    job_->start([sides](const Job& job) { return comparedNodes(sides, job); },
                [this, chosen](std::pair<std::vector<Node>, Conclusion> made) {
                    tables_ = std::move(made.first);
                    emit concluded(made.second);
                    tree_->setNodes(
                        {{.cells = {tr("Neither side has storage, file system or stall figures to compare.")}}});
                    for (const Node& table : tables_)
                        (new QListWidgetItem(table.cells.first(), list_))->setToolTip(plainToolTip(table.help));
                    list_->setCurrentRow(chosen);
                });
}

}  // namespace tracelane::ui

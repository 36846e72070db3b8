#include "ui/help/manual.h"

#include "ui/widgets/controls.h"

#include <QBoxLayout>
#include <QFile>
#include <QImageReader>
#include <QListWidget>
#include <QRegularExpression>
#include <QScreen>
#include <QTextBlock>
#include <QTextBrowser>
#include <QTextTable>

namespace tracelane::ui {
namespace {

constexpr int listWidth = 230;

// "A gate, for CI" is linked to as #a-gate-for-ci.
QString anchorOfHeading(const QString& heading)
{
    return heading.toLower().remove(QRegularExpression("[^\\w -]")).replace(' ', '-');
}

// Qt's Markdown has no styles, so pictures are fitted and paragraphs spaced here.
class PageBrowser : public QTextBrowser {
public:
    QVariant loadResource(int type, const QUrl& name) override
    {
        QVariant resource = QTextBrowser::loadResource(type, name);
        if (type != QTextDocument::ImageResource)
            return resource;
        const int widest = std::max(200, window()->width() - listWidth - 70);
        QImage image = QImage::fromData(resource.toByteArray());
        const int pixels = qRound(widest * devicePixelRatioF());
        if (image.width() > pixels)
            image = image.scaledToWidth(pixels, Qt::SmoothTransformation);
        image.setDevicePixelRatio(std::max(1.0, static_cast<double>(image.width()) / widest));
        return image;
    }
};

}  // namespace

Manual::Manual(QWidget* parent) : QDialog(parent), pages_(new QListWidget), text_(new PageBrowser)
{
    setObjectName("manualWindow");
    setWindowTitle(tr("Tracelane manual"));
    pages_->setAccessibleName(tr("Pages"));
    pages_->setFixedWidth(listWidth);
    pages_->setWordWrap(true);
    pages_->setSpacing(3);
    pages_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    text_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    text_->setWordWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    text_->setAccessibleName(tr("Page"));
    text_->setOpenExternalLinks(true);
    text_->document()->setDocumentMargin(16);
    stackVertically(this, {pages_, text_})->setDirection(QBoxLayout::LeftToRight);
    resize(QSize(1040, 760).boundedTo(screen()->availableSize() * 0.95));
    listPages();

    connect(pages_, &QListWidget::currentItemChanged, this,
            [this](const QListWidgetItem* item) { showPage(item->data(Qt::UserRole).toString()); });
    connect(text_, &QTextBrowser::sourceChanged, this, &Manual::dress);
}

void Manual::listPages()
{
    // The README's table has every page, in the order of reading.
    QFile readme(":/manual/README.md");
    const QString contents =
        readme.open(QFile::ReadOnly) ? QString::fromUtf8(readme.readAll()).section("## Manual", 1) : "";
    QStringList names;
    for (const QRegularExpressionMatch& link : QRegularExpression(R"(\(docs/([\w-]+\.md))").globalMatch(contents))
        names << link.captured(1);
    names.removeDuplicates();
    for (const QString& name : names) {
        if (QFile file(":/manual/docs/" + name); file.open(QFile::ReadOnly))
            (new QListWidgetItem(QString::fromUtf8(file.readLine()).remove('#').remove('`').trimmed(), pages_))
                ->setData(Qt::UserRole, name);
    }
}

void Manual::showPage(const QString& fileName)
{
    text_->setSource(QUrl("qrc:/manual/docs/" + fileName));
}

// The browser still gives the page before as its source.
void Manual::dress(const QUrl& page)
{
    const QSignalBlocker quiet(pages_);
    for (int row = 0; row < pages_->count(); ++row) {
        if (pages_->item(row)->data(Qt::UserRole) == page.fileName())
            pages_->setCurrentRow(row);
    }
    for (QTextBlock block = text_->document()->begin(); block.isValid(); block = block.next()) {
        QTextCursor cursor(block);
        QTextBlockFormat format = block.blockFormat();
        if (format.headingLevel() > 0) {
            format.setTopMargin(block.blockNumber() == 0 ? 0 : 18);
            format.setBottomMargin(6);
            QTextCharFormat anchor;  // Qt's Markdown gives headings none.
            anchor.setAnchor(true);
            anchor.setAnchorNames({anchorOfHeading(block.text())});
            cursor.movePosition(QTextCursor::NextCharacter, QTextCursor::KeepAnchor);
            cursor.mergeCharFormat(anchor);
        }
        format.setNonBreakableLines(false);  // Or one long line of code widens the page.
        if (format != block.blockFormat())
            cursor.setBlockFormat(format);
    }
    for (QTextFrame* frame : text_->document()->rootFrame()->childFrames()) {
        if (auto* table = qobject_cast<QTextTable*>(frame)) {
            QTextTableFormat format = table->format();
            format.setBorderCollapse(true);
            format.setBorderBrush(palette().mid());
            format.setCellPadding(4);
            table->setFormat(format);
        }
    }
    if (page.hasFragment())
        text_->scrollToAnchor(page.fragment());
}

}  // namespace tracelane::ui

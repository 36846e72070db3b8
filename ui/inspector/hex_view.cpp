#include "ui/inspector/hex_view.h"

#include <QFontDatabase>
#include <QTextBlock>

namespace tracelane::ui {
namespace {

constexpr int hexOffsetWidth = 6;  // "0010  "

int charactersPerLine(std::uint32_t bytes)
{
    return hexOffsetWidth + static_cast<int>(bytes) * 4 + 1;
}

}  // namespace

HexView::HexView(QWidget* parent) : QPlainTextEdit(parent)
{
    setObjectName("rawBytes");
    setAccessibleName(tr("Raw bytes"));
    setReadOnly(true);
    setLineWrapMode(NoWrap);
    setFrameShape(QFrame::NoFrame);
    QFont fixed = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    fixed.setPointSizeF(font().pointSizeF() * 0.92);
    setFont(fixed);
}

QSize HexView::sizeHint() const
{
    return {fontMetrics().horizontalAdvance('0') * charactersPerLine(8), fontMetrics().lineSpacing() * 4 + 10};
}

void HexView::setBytes(Bytes bytes)
{
    if (bytes == bytes_)
        return;
    bytes_ = bytes;
    range_.reset();
    layOut();
}

void HexView::layOut()
{
    QStringList lines;
    for (std::size_t start = 0; start < bytes_.size(); start += perLine_) {
        QByteArray line = QByteArray::fromStdString(bytes_.substr(start, perLine_));
        const QString hex = QString::fromLatin1(line.toHex(' ')).leftJustified(perLine_ * 3 + 1);
        std::ranges::replace_if(line, [](char byte) { return byte < ' ' || byte > '~'; }, '.');
        lines << QString::number(start, 16).rightJustified(4, '0') + "  " + hex + QString::fromLatin1(line);
    }
    setPlainText(lines.join('\n'));
    highlight(range_);
}

void HexView::highlight(std::optional<ByteRange> range)
{
    range_ = range;
    QList<QTextEdit::ExtraSelection> marks;
    const auto mark = [&](int from, int to) {
        QTextEdit::ExtraSelection& added = marks.emplace_back(QTextEdit::ExtraSelection{textCursor(), {}});
        added.cursor.setPosition(from);
        added.cursor.setPosition(to, QTextCursor::KeepAnchor);
        added.format.setBackground(palette().highlight());
        added.format.setForeground(palette().highlightedText());
    };
    const std::size_t end = range ? std::min(std::size_t{range->offset} + range->size, bytes_.size()) : 0;
    for (std::size_t at = range ? range->offset : 0; at < end; at += perLine_ - at % perLine_) {
        const int hex = document()->findBlockByNumber(static_cast<int>(at / perLine_)).position() + hexOffsetWidth;
        const int text = hex + static_cast<int>(perLine_) * 3 + 1;
        const auto first = static_cast<int>(at % perLine_);
        const int last = first + static_cast<int>(std::min(end - at, perLine_ - at % perLine_));
        mark(hex + first * 3, hex + last * 3 - 1);
        mark(text + first, text + last);
    }
    setExtraSelections(marks);
    if (!marks.isEmpty()) {
        QTextCursor start = marks.first().cursor;
        start.clearSelection();
        setTextCursor(start);
    }
}

void HexView::resizeEvent(QResizeEvent* event)
{
    QPlainTextEdit::resizeEvent(event);
    std::uint32_t fitting = 16;
    while (fitting > 4 && width() < fontMetrics().horizontalAdvance('0') * (charactersPerLine(fitting) + 3))
        fitting /= 2;
    if (std::exchange(perLine_, fitting) != fitting)
        layOut();
}

}  // namespace tracelane::ui

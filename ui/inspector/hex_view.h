#pragma once

#include "core/tracepoint/field.h"

#include <QPlainTextEdit>

namespace tracelane::ui {

// Bytes as hex and as characters, with one range highlighted.
class HexView : public QPlainTextEdit {
    Q_OBJECT

public:
    explicit HexView(QWidget* parent = nullptr);

    void setBytes(Bytes bytes);
    void highlight(std::optional<ByteRange> range);

    [[nodiscard]] QSize sizeHint() const override;

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void layOut();

    std::string bytes_;
    std::optional<ByteRange> range_;
    std::uint32_t perLine_ = 8;
};

}  // namespace tracelane::ui

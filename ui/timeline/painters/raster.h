#pragma once

#include <QImage>

namespace tracelane::ui {

// Fills rectangles straight into a 32-bit image. A lane has tens of thousands, too many for a QPainter.
// Coordinates are logical pixels, so edges stay sharp at any device pixel ratio.
class Raster {
public:
    explicit Raster(QImage& image)
        : pixels_(reinterpret_cast<QRgb*>(image.bits())),
          stride_(image.bytesPerLine() / static_cast<qsizetype>(sizeof(QRgb))), size_(image.size()),
          ratio_(image.devicePixelRatio())
    {
    }

    void fill(int x, int y, int width, int height, QRgb color)
    {
        const int left = device(x, size_.width());
        const int right = device(x + width, size_.width());
        const int bottom = device(y + height, size_.height());
        for (int row = device(y, size_.height()); row < bottom && left < right; ++row)
            std::fill(pixels_ + row * stride_ + left, pixels_ + row * stride_ + right, color);
    }

    void fill(const QRect& rect, QRgb color) { fill(rect.x(), rect.y(), rect.width(), rect.height(), color); }

private:
    [[nodiscard]] int device(int logical, int limit) const
    {
        return std::clamp(static_cast<int>(logical * ratio_), 0, limit);
    }

    QRgb* pixels_;
    qsizetype stride_;
    QSize size_;
    double ratio_;
};

}  // namespace tracelane::ui

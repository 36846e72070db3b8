#include "ui/widgets/png_file.h"

#include "core/io/output.h"

#include <QBuffer>
#include <QImage>

namespace tracelane::ui {

void writePng(const QImage& image, const std::filesystem::path& path, std::span<const std::filesystem::path> inputs)
{
    QBuffer png;
    image.save(&png, "PNG");
    FileOutput output(path, inputs);
    output.write({png.data().constData(), static_cast<std::size_t>(png.data().size())});
    output.commit();
}

}  // namespace tracelane::ui

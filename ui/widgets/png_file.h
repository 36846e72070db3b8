#pragma once

#include <filesystem>
#include <span>

class QImage;

namespace tracelane::ui {

// Whole or not at all, and never over one of the inputs. Throws Error.
void writePng(const QImage& image, const std::filesystem::path& path,
              std::span<const std::filesystem::path> inputs = {});

}  // namespace tracelane::ui

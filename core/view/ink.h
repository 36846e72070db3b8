#pragma once

#include "core/view/table.h"

namespace tracelane {

// A palette index after wrapping: one of the colours that can be on screen. The plain ones, which only tell things
// apart, come before those with a meaning.
using Ink = std::uint8_t;
inline constexpr Ink plainInkCount = 10;

[[nodiscard]] constexpr Ink inkOf(std::uint16_t color)
{
    return static_cast<Ink>(color >= palette::read ? plainInkCount + (color - palette::read) : color % plainInkCount);
}

inline constexpr Ink alarmInk = inkOf(palette::alarm);
inline constexpr Ink neutralInk = inkOf(palette::neutral);
inline constexpr std::size_t inkCount = neutralInk + 1;

// Plain colours that a pause keeps, so that its lane matches the stalls that it causes.
namespace palette {
inline constexpr std::uint16_t commit = 0;
inline constexpr std::uint16_t collection = 3;
inline constexpr std::uint16_t checkpoint = 8;
}  // namespace palette

enum class Theme { Light, Dark };

// As 0xRRGGBB. People with any common colour blindness can tell the kinds of I/O apart, and the states of a thread.
[[nodiscard]] std::uint32_t inkRgb(Ink ink, Theme theme);

}  // namespace tracelane

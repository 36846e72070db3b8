#include "core/view/ink.h"

#include <array>

namespace tracelane {

std::uint32_t inkRgb(Ink ink, Theme theme)
{
    // On light, on dark. The plain ones are muted, so that strong colour is a sign of meaning.
    static constexpr std::array<std::array<std::uint32_t, 2>, inkCount> colors{{
        {0x4f858c, 0x5a9ba3}, {0xbfae72, 0xbfae72}, {0x9d86c9, 0x9683cf}, {0x8c3a64, 0xa24a78},
        {0x6c7aa8, 0x8393c2}, {0x7d8a32, 0x8a973c}, {0xd9998a, 0xe0a596}, {0x1f5450, 0x27706a},
        {0x93c4bb, 0xa3d0c7}, {0x3c4558, 0x4d4f9e}, {0x1c72d0, 0x2f80e8},  // read
        {0xeea010, 0xf5ab24},                                              // write
        {0x3d1f8f, 0xe6dcff},                                              // flush
        {0xfab4f4, 0xcf74b4},                                              // discard
        {0x00996b, 0x14ad7c},                                              // running
        {0xb2d660, 0xd3ec8f},                                              // runnable
        {0xe9ebef, 0x30343d},                                              // sleeping
        {0x35b8f0, 0x5cd3ff},                                              // I/O wait
        {0x6b3410, 0x9c5620},                                              // blocked
        {0xd91e30, 0xff4a4a},                                              // alarm
        {0x90959d, 0x585d66},                                              // neutral
    }};
    return colors[ink][static_cast<std::size_t>(theme)];
}

}  // namespace tracelane

#include "core/view/ink.h"

#include <array>
#include <cmath>
#include <gtest/gtest.h>

namespace tracelane {
namespace {

using Triple = std::array<double, 3>;
using Matrix = std::array<Triple, 3>;

// Full sight, protanopia, deuteranopia and tritanopia, after Machado, Oliveira and Fernandes (2009).
constexpr std::array<Matrix, 4> sights{{
    {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}},
    {{{0.152, 1.053, -0.205}, {0.115, 0.786, 0.099}, {-0.004, -0.048, 1.052}}},
    {{{0.367, 0.861, -0.228}, {0.280, 0.673, 0.047}, {-0.012, 0.043, 0.969}}},
    {{{1.256, -0.077, -0.179}, {-0.078, 0.931, 0.148}, {0.005, 0.691, 0.304}}},
}};

Triple times(const Matrix& matrix, const Triple& color)
{
    Triple result{};
    for (std::size_t row = 0; row < 3; ++row)
        result[row] = matrix[row][0] * color[0] + matrix[row][1] * color[1] + matrix[row][2] * color[2];
    return result;
}

// In Ottosson's Oklab, where a distance of about 0.02 can just be seen.
Triple seenAs(std::uint16_t color, Theme theme, const Matrix& sight)
{
    const auto light = [rgb = inkRgb(inkOf(color), theme)](int shift) {
        return std::pow((rgb >> shift & 255) / 255.0, 2.2);
    };
    Triple cones = times({{{0.4122, 0.5363, 0.0514}, {0.2119, 0.6807, 0.1074}, {0.0883, 0.2817, 0.6300}}},
                         times(sight, {light(16), light(8), light(0)}));
    for (double& cone : cones)
        cone = std::cbrt(cone);
    return times({{{0.2105, 0.7936, -0.0041}, {1.9780, -2.4286, 0.4506}, {0.0259, 0.7828, -0.8087}}}, cones);
}

void expectApart(std::uint16_t one, std::uint16_t other, const Matrix& sight, double least)
{
    for (const Theme theme : {Theme::Light, Theme::Dark}) {
        const Triple a = seenAs(one, theme, sight);
        const Triple b = seenAs(other, theme, sight);
        EXPECT_GT(std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]), least) << one << " and " << other;
    }
}

TEST(Ink, ColoursOfOneLaneDifferForColourBlindPeople)
{
    using namespace palette;
    for (const auto& together : {std::vector{palette::read, palette::write, flush, discard, palette::alarm, neutral},
                                 std::vector{running, runnable, sleeping, ioWait, blocked}}) {
        for (const Matrix& sight : sights) {
            for (std::size_t at = 0; at < together.size(); ++at) {
                for (std::size_t before = 0; before < at; ++before)
                    expectApart(together[at], together[before], sight, 0.07);
            }
        }
    }
}

TEST(Ink, NoPlainIndexBorrowsAMeaning)
{
    for (std::uint16_t plain = 0; plain < 3 * inkCount; ++plain) {
        for (std::uint16_t meant = palette::read; meant <= palette::alarm; ++meant)
            expectApart(plain, meant, sights[0], 0.06);
    }
}

}  // namespace
}  // namespace tracelane

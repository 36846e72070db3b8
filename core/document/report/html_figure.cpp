#include "core/document/report/html.h"
#include "core/view/display.h"

#include "core/view/ink.h"
#include <array>
#include <fmt/format.h>
#include <set>

namespace tracelane {
namespace {

// The plot's place in an SVG of 560 by 210.
constexpr double plotLeft = 72;
constexpr double plotRight = 536;
constexpr double plotTop = 8;
constexpr double plotBottom = 186;

std::string svgColor(std::uint16_t color)
{
    return fmt::format("#{:06x}", inkRgb(inkOf(color), Theme::Light));
}

double svgX(const Figure& figure, double x)
{
    return plotLeft + figure.x.fraction(x) * (plotRight - plotLeft);
}

double svgY(const Figure& figure, double y)
{
    return plotBottom - figure.y.fraction(y) * (plotBottom - plotTop);
}

std::string svgAxes(const Figure& figure)
{
    std::string grid;
    std::string labels;
    for (const double tick : figure.x.ticks()) {
        grid += fmt::format("M{:.1f} {}V{}", svgX(figure, tick), plotTop, plotBottom);
        labels += fmt::format(R"(<text x="{:.1f}" y="{}" text-anchor="middle">{}</text>)", svgX(figure, tick),
                              plotBottom + 17, display(tick, figure.x.unit));
    }
    for (const double tick : figure.y.ticks()) {
        grid += fmt::format("M{} {:.1f}H{}", plotLeft, svgY(figure, tick), plotRight);
        labels += fmt::format(R"(<text x="{}" y="{:.1f}" text-anchor="end">{}</text>)", plotLeft - 6,
                              svgY(figure, tick) + 4, display(tick, figure.y.unit));
    }
    return fmt::format("<path class=\"grid\" d=\"{}\"/>{}\n", grid, labels);
}

std::string svgCurve(const Figure& figure, const Curve& curve)
{
    std::string path;
    std::string last;
    for (const auto& [x, y] : curve.points) {
        std::string point = fmt::format("{:.1f} {:.1f}", svgX(figure, x), svgY(figure, y));
        if (point != last)
            path += figure.isDots || path.empty() ? fmt::format("M{}h0", point) : "L" + point;
        last = std::move(point);
    }
    const char* look = figure.isDots ? "dots" : curve.isBefore ? "line dashed" : "line";
    return fmt::format("<path class=\"{}\" stroke=\"{}\" d=\"{}\"/>\n", look, svgColor(curve.color), path);
}

std::string legendOf(const Figure& figure)
{
    std::string html;
    std::set<std::string> named;
    bool hasBefore = false;
    for (const Curve& curve : figure.curves) {
        hasBefore = hasBefore || curve.isBefore;
        if (!curve.label.empty() && named.insert(curve.label).second) {
            html += fmt::format("<span><i style=\"background:{}\"></i>{}</span>", svgColor(curve.color),
                                htmlEscaped(curve.label));
        }
    }
    if (hasBefore)
        html += "<span class=\"quiet\">dashed: before, solid: after</span>";
    return html.empty() ? "" : fmt::format("<div class=\"legend\">{}</div>", html);
}

}  // namespace

std::string htmlFigure(const Figure& figure)
{
    std::string html = fmt::format("<figure><figcaption>{0} <span class=\"quiet\">{1}</span></figcaption>\n"
                                   "<svg viewBox=\"0 0 560 210\" role=\"img\" aria-label=\"{0}\">\n{2}",
                                   htmlEscaped(figure.title), htmlEscaped(figure.note), svgAxes(figure));
    for (const Curve& curve : figure.curves)
        html += svgCurve(figure, curve);
    return html + "</svg>" + legendOf(figure) + "</figure>\n";
}

}  // namespace tracelane

#include "core/document/report/html.h"

#include <fmt/format.h>

namespace tracelane {

std::string htmlWhy(const Why& why, TimeNs origin)
{
    std::string points;
    for (const Why::Point& point : why.points) {
        const std::string time =
            point.time ? fmt::format("At {:.3f} s. ", static_cast<double>(*point.time - origin) / 1e9) : "";
        points += fmt::format("<li class=\"{}\">{}<p class=\"quiet\">{}{}</p></li>\n",
                              point.isFailure ? "failure" : "warning", htmlEscaped(point.text), time,
                              htmlEscaped(point.advice));
    }
    std::string html = fmt::format("<p class=\"headline\">{}</p>\n", htmlEscaped(why.headline));
    if (!points.empty())
        html += fmt::format("<ul class=\"problems\">\n{}</ul>\n", points);
    for (const std::string& remark : why.remarks)
        html += fmt::format("<p class=\"quiet\">{}</p>\n", htmlEscaped(remark));
    return html;
}

}  // namespace tracelane

#pragma once

#include "core/document/report/figures.h"
#include "core/document/report/why.h"

// The pieces of a report's page.
namespace tracelane {

// Any bytes as text inside an element or a quoted attribute. Everything from a trace passes through it.
[[nodiscard]] std::string htmlEscaped(Bytes text);

// Times are shown as seconds since `origin`.
[[nodiscard]] std::string htmlWhy(const Why& why, TimeNs origin);

// A <figure> with an inline SVG and a legend.
[[nodiscard]] std::string htmlFigure(const Figure& figure);

// The first rows, and a line that counts the rest. Times are shown as seconds since `origin`.
[[nodiscard]] std::string htmlTable(const Rows& picked, TimeNs origin);
[[nodiscard]] std::string htmlTable(const Comparison& comparison);

}  // namespace tracelane

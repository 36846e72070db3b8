#include "core/document/report/figures.h"
#include "core/document/report/report.h"
#include "tests/support/span_traces.h"

#include <gmock/gmock.h>
#include <set>

namespace tracelane::test {
namespace {

using testing::HasSubstr;
using testing::Not;

// Only elements that load and run nothing, each closed in order.
void expectInertPage(const std::string& page)
{
    const std::set<std::string> single{"!DOCTYPE", "meta", "br", "path"};
    const std::set<std::string> paired{"html", "head", "title",  "style",      "body",  "header", "nav",   "section",
                                       "h1",   "h2",   "h3",     "p",          "a",     "ul",     "li",    "div",
                                       "span", "i",    "sup",    "mark",       "table", "thead",  "tbody", "tr",
                                       "th",   "td",   "figure", "figcaption", "svg",   "text"};
    std::vector<std::string> open;
    for (std::size_t at = page.find('<'); at != std::string::npos; at = page.find('<', at + 1)) {
        const std::string name = page.substr(at + 1, page.find_first_of(" >", at) - at - 1);
        if (!open.empty() && name == "/" + open.back())
            open.pop_back();
        else if (paired.contains(name))
            open.push_back(name);
        else
            ASSERT_TRUE(single.contains(name)) << page.substr(at, 80);
    }
    EXPECT_TRUE(open.empty());
    for (const char* unwanted : {"://", "url(", "@import", " src=", " nan", " inf"})
        EXPECT_THAT(page, Not(HasSubstr(unwanted)));
}

TEST(Report, HoldsTheFactsTablesAndChartsOfTheSample)
{
    const auto document = std::make_shared<const Document>(readTrace(sourcePath("resources/samples/bench-6.1.data")));
    const std::string page = htmlReport({{{document}}, "my note", {{{37'847'379'221, 37'849'379'221}, "dip", "why"}}});
    expectInertPage(page);
    for (const char* wanted :
         {"<h1>bench-6.1.data</h1>", "<td>6,567</td>", "<h2>Findings</h2>", "READ_10", "sqlite3", "latency tail",
          "ufs:ufshcd_command</th><td>1,640</td>", "my note", "<td>1.000000 s</td><td>2 ms</td>"})
        EXPECT_THAT(page, HasSubstr(wanted));
}

TEST(Report, ComparesTwoRunsAndKeepsTheirTextAsText)
{
    const std::string markup = "<img src=x onerror=\"go()\">&\xff";
    const DocumentPtr before = JobFile().jobs("read", 100, 200).jobs(markup, 1, 9).open(jobRule, "<b>.data");
    const DocumentPtr after = JobFile().jobs("read", 100, 250).open();
    std::string page = htmlReport({{{before}, {after}}, "</p><script>", {{{1, 2}, "<u>", "<s>"}}});
    for (const char* wanted :
         {"&lt;b&gt;.data compared with jobs.data", "+25%", "only before", "Too few samples", "dashed: before"})
        EXPECT_THAT(page, HasSubstr(wanted));
    const std::string escaped = "&lt;img src=x onerror=&#34;go()&#34;&gt;&#38;\\xff";
    ASSERT_THAT(page, HasSubstr(escaped));
    expectInertPage(page.erase(page.find(escaped), escaped.size()));
}

TEST(Report, CopesWithNextToNothing)
{
    JobFile file;
    file.begin(7, 1);
    expectInertPage(htmlReport({{{file.open()}}}));
    expectInertPage(htmlReport({{{file.open(), {100, 200}}, {JobFile().jobs("instant", 1, 0).open()}}}));
}

TEST(Report, RatesHoldToTheEndOfARun)
{
    // An event every 0.5 ms, in a run that is no whole number of bins long.
    const std::vector<Figure> figures = timeFigures({JobFile().jobs("a", 3003, 500'000).open()});
    for (const auto& [time, perSecond] : figures.at(0).curves.at(0).points)
        EXPECT_NEAR(perSecond, 2000, 60) << time;
}

}  // namespace
}  // namespace tracelane::test

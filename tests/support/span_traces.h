#pragma once

#include "core/document/document.h"
#include "core/readers/reader.h"
#include "tests/support/files.h"
#include "tests/support/perf_file.h"

// Small recordings whose spans come from a rule, for the tests of rules, comparisons and reports.
namespace tracelane::test {

inline constexpr const char* jobRule = R"([[span]]
name = "job"
begin = 'event == "acme:job_begin"'
end = 'event == "acme:job_end"'
key = ["id"]
label = "what"
)";

class JobFile : public PerfFile {
public:
    JobFile()
    {
        define("acme:job_begin", {"int id", "char what[64]"});
        define("acme:job_end", {"int id"});
    }

    void begin(std::uint64_t time, std::int64_t id, const std::string& what = "work")
    {
        sample("acme:job_begin", {.time = time}, {{"id", id}, {"what", what}});
    }
    void end(std::uint64_t time, std::int64_t id) { sample("acme:job_end", {.time = time}, {{"id", id}}); }

    // One after the other, a millisecond apart.
    JobFile& jobs(const std::string& what, int count, std::uint64_t duration)
    {
        for (int at = 0; at < count; ++at) {
            begin(next_ += 1'000'000, 1, what);
            end(next_ + duration, 1);
        }
        return *this;
    }

    [[nodiscard]] DocumentPtr open(const std::string& ruleText = jobRule, const std::string& name = "jobs.data") const
    {
        return std::make_shared<const Document>(readTrace(name, storageOf(bytes())),
                                                AnalysisOptions{.rules = {{"test.toml", ruleText}}});
    }

private:
    std::uint64_t next_ = 0;
};

// The cells of these columns, a row at a time.
[[nodiscard]] inline std::vector<std::vector<Value>> cellsOf(const Table& table, const std::vector<std::string>& names)
{
    std::vector<std::vector<Value>> rows(table.rowCount);
    for (const std::string& name : names) {
        const Column column = table.findColumn(name).value();
        for (Row row = 0; row < table.rowCount; ++row) {
            const Value value = column.get(row);
            rows[row].push_back(value.isText() ? Value(std::string(value.text())) : value);
        }
    }
    return rows;
}

}  // namespace tracelane::test

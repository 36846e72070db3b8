#include "core/document/workspace.h"
#include "tests/fuzz/harness/seeds.h"
#include "tests/support/files.h"

namespace tracelane::test {
namespace {

constexpr const char* everyKindOfRule = R"(version = 1
[[span]]
name = "requests"
group = "Block"
begin = 'event == "block:block_rq_issue"'
end = 'event == "block:block_rq_complete"'
key = ["dev", "sector"]
split = ["cpu"]
label = "rwbs"
[[counter]]
name = "bytes"
when = 'event == "ufs:ufshcd_command"'
subtract = 'nr_sector > 0'
value = "transfer_len"
scale = 0.5
unit = "bytes"
accumulate = true
[[instant]]
name = "syncs"
when = 'event ~ "*sync*"'
label = "comm"
)";

}  // namespace

Seeds printFormatSeeds()
{
    Seeds seeds{
        R"("%-5d %#08llx %+.*d %c %o", REC->n / REC->op, REC->w << 3 ^ ~1UL, 2, -REC->n % 7, 'a', sizeof(REC->a))",
        R"("%s %s", REC->on && !REC->n ? "a" "b" : REC->s, __print_symbolic((u8)REC->w, {CLKS_OFF, "x"}, {-1, 0}))",
        R"("%s %s", REC->op ? __print_flags(REC->op & 3, "|", {1, "A"}) : "none", __get_rel_str(r))",
        R"("%s %s", __print_hex(__get_dynamic_array(d), __get_dynamic_array_len(d)), __print_array(REC->a, REC->n, 2))",
        R"("%s %s %s", __get_bitmask(d), scsi_trace_parse_cdb(p, __get_dynamic_array(d), 32), blk_op_str(REC->op))",
        R"("%pS %pe %pa %pM %pI6c %pISpc", REC->p, REC->w, &REC->w, REC->a, REC->a, &REC->a[1])",
        R"("%pUl %*phC %*pbl %pI4", REC->a, REC->n, REC->a + 1, 70, REC->a, (char *)REC->a + REC->op)",
        R"("%d %u %s", ({ 1; __fswab16(*REC->a); }), f((typeof(REC->n))REC->p->x, t[1]), ((ktime_t){.tv64 = 1}).tv64)",
    };
    using namespace std::string_literals;
    const std::string payload = "\3\0\0\0\1\1\0\0\1\2\3\4\5\6\7\x08\2\0"s + std::string(22, 'x') +
                                "\x30\0\x20\0\1\0\2\0"s + std::string(32, '\x28');
    for (std::string& seed : seeds)
        seed += '\0' + payload;
    return seeds;
}

Seeds filterSeeds()
{
    return {R"(event == "ufs:ufshcd_command" && (opcode == READ_10 || transfer_len >= 512K))",
            R"(!(cpu in (0, 1, 0x2)) && comm =~ "^fi[o]+$" && text ~ '*a?[!b-c]\.')",
            "latency_ns > 1.5ms && dev == 8:0 && ts <= 36.9 && field.comm != fio",
            "name in (WRITE_10, SYNC) || tag & 3 || hwq_id < -1",
            "reason == Sync|Umount and not count > 1e3",
            "36.5,37.25",
            "1.5s"};
}

Seeds ruleSeeds()
{
    Seeds seeds{everyKindOfRule};
    for (const auto& entry : std::filesystem::directory_iterator(sourcePath("resources/rules")))
        seeds.push_back(readFile(entry.path()));
    return seeds;
}

Seeds workspaceSeeds()
{
    const ViewState state{
        .view = TimeRange{1, 20},
        .timeDisplay = TimeDisplay::WallClock,
        .filter = "cpu == 1",
        .hiddenTypes = {"ufs:ufshcd_upiu"},
        .colorBy = "opcode",
        .lanes = {{"UFS"}, {"cpu/0"}, {{"CPUs", true}}, {"a"}, {"b"}, {{"c", 40}}, {{"d", {{"e", false}}}}},
        .tables = {{"events", {{"ts", "text"}, "ts", true, "cpu"}}},
        .currentTable = "events",
        .bookmarks = {{{3, 4}, "slow", "why?"}},
        .markerA = 5,
        .notes = "Notes",
        .rules = {{"mine.toml", everyKindOfRule}}};
    return {workspaceText({"perf.data", "/data/perf.data", "0123", state}),
            workspaceText({"perf.data", "/perf.data", "0123"})};
}

}  // namespace tracelane::test

#pragma once

#include "core/document/document.h"
#include "tests/support/files.h"
#include "tests/support/perf_file.h"

#include <gmock/gmock.h>

namespace tracelane::test {

using Lines = std::vector<std::string>;
inline constexpr std::int64_t oneMs = 1'000'000;

// The layouts of ufshcd_command, oldest first: `str`; Qualcomm's strings; `group_id`; `str_t`; `hwq_id`; `sdev` alone;
// `sdev` and `hba`; those and the unit's name.
enum class UfsLayout : std::uint8_t { A, B, C, D, E, F, G, H };

struct Cmd {
    std::int64_t tag = 0;
    std::int64_t opcode = 0x28;
    std::int64_t lba = 8;
    std::int64_t length = 4096;
    std::int64_t lun = 0;
    std::int64_t host = 0;
    std::string cdb;  // With one, a UPIU comes before each event.
    std::int64_t status = 0;
    std::int32_t tid = 10;
};

[[nodiscard]] std::string bytesOf(std::initializer_list<int> values);
[[nodiscard]] std::string cdb10(int opcode, std::uint32_t lba, int blocks);

// A perf.data with the storage tracepoints as kernels declare them.
class StorageRecording {
public:
    static constexpr std::int64_t disk = 8 << 20;

    explicit StorageRecording(UfsLayout layout = UfsLayout::E, const std::string& kernel = "6.1.0");

    void add(const std::string& name, TimeNs time, std::int32_t tid, const PerfFile::FieldValues& values);
    void send(TimeNs time, const Cmd& command) { ufs(time, command, 0); }
    void complete(TimeNs time, const Cmd& command) { ufs(time, command, 1); }
    void command(TimeNs sent, TimeNs completed, const Cmd& command);
    void ufs(TimeNs time, const Cmd& command, int phase, std::string phaseText = {});

    // `step` is insert, issue, requeue or complete.
    void block(const std::string& step, TimeNs time, std::int32_t tid, const std::string& rwbs, std::int64_t sector,
               std::int64_t sectors, std::int64_t dev = disk, std::int64_t error = 0);
    void request(TimeNs issued, TimeNs completed, std::int32_t tid, const std::string& rwbs, std::int64_t sector,
                 std::int64_t sectors);
    void fsync(TimeNs enter, TimeNs exit, std::int32_t tid, std::int64_t reason = 0, std::int64_t mode = 0100644);
    void checkpoint(TimeNs time, std::int32_t tid, const std::string& phase, std::int64_t reason = 4);

    [[nodiscard]] DocumentPtr open(AnalysisOptions options = {}) const;

    PerfFile file;

private:
    UfsLayout layout_;
};

[[nodiscard]] DocumentPtr openRecording(const std::filesystem::path& path);

// Each row's cells in the columns "a,b,c", joined by commas, with nothing for null.
[[nodiscard]] Lines cells(const DocumentPtr& document, const std::string& table, const std::string& columns,
                          const std::string& filter = {}, TimeRange time = TimeRange::all());
[[nodiscard]] std::int64_t columnSum(const DocumentPtr& document, const std::string& table, const std::string& column,
                                     const std::string& filter = {});

// A lane's items as "start-end label" for spans and instants, or "start-end value"; no end where there is none.
[[nodiscard]] Lines laneItems(const DocumentPtr& document, const std::string& id, const std::string& series = {});

// "parent/name: value" for each node of a row's details.
[[nodiscard]] Lines detailLines(const DocumentPtr& document, const std::string& table, Row row);

// The messages of one kind of problem.
[[nodiscard]] std::string problemText(const DocumentPtr& document, const std::string& kind);

}  // namespace tracelane::test

#include "core/tracepoint/print_format.h"
#include "tests/readers/listing.h"
#include "tests/support/device_formats.h"
#include "tests/support/files.h"

#include <gmock/gmock.h>
#include <map>

namespace tracelane::test::listing {
namespace {

// Every number differs from the others, so that one under a wrong name shows. Those that have names are 1.
std::string madeUpPayload(const EventFormat& format)
{
    std::string payload(1024, '\0');
    for (char next = 10; const Field& field : format.fields) {
        if (field.kind == Field::Kind::Integer && !field.isCommon()) {
            payload.at(field.offset) = field.symbols.empty() && field.cType != "bool" ? next++ : char{1};
        } else if (field.kind == Field::Kind::Text && field.location == Field::Location::Inline && field.size > 1) {
            payload.at(field.offset) = 'W';
        } else if (field.kind == Field::Kind::Text && field.location == Field::Location::DataLoc) {
            payload.replace(field.offset, 4, {0, 3, 2, 0});  // Two bytes at 768.
            payload.at(768) = 'W';
        }
    }
    return payload;
}

// The phones' own formats are the witness: each prints a payload, and the line must give that payload's fields.
TEST(Wordings, ReadWhatEachPhonesKernelPrints)
{
    REQUIRE_CORPUS();
    const Lines systems{"block", "erofs", "ext4", "f2fs",      "filemap", "irq",       "jbd2",         "mmc",
                        "sched", "scsi",  "ufs",  "writeback", "task",    "workqueue", "raw_syscalls", "android_fs"};
    std::map<std::string, std::vector<const EventFormat*>> formatsByPhone;
    for (const FormatFile& file : corpusFormats().files) {
        if (file.isFromDevice() && std::ranges::count(systems, file.format.system) != 0 && file.format.printer)
            formatsByPhone[file.tree].push_back(&file.format);
    }

    int checked = 0;
    for (const auto& [phone, formats] : formatsByPhone) {
        std::string text;
        for (const EventFormat* format : formats) {
            std::string line = "app-7 [000] 1.000000: " + format->name + ": ";
            appendEventText(line, *format, madeUpPayload(*format), {});
            text += line.substr(0, line.find('\n')) + "\n";
        }
        const TracePtr trace = traceOf(text);
        for (const Problem& problem : trace->problems())
            EXPECT_EQ(problem.severity, Severity::Note) << phone << ": " << problem.message;
        ASSERT_EQ(trace->size(), formats.size());
        for (EventIndex event = 0; event < trace->size(); ++event) {
            const std::string payload = madeUpPayload(*formats[event]);
            for (const Field& field : formats[event]->fields) {
                const Field* printed = trace->type(event).format.integerField(field.name);
                if (!printed || field.kind != Field::Kind::Integer || !field.symbols.empty() ||
                    !printed->symbols.empty())
                    continue;
                EXPECT_EQ(printed->integer(trace->payload(event)), field.integer(payload))
                    << phone << ' ' << formats[event]->name << ' ' << field.name;
                ++checked;
            }
        }
    }
    EXPECT_GT(checked, 2000);
}

}  // namespace
}  // namespace tracelane::test::listing

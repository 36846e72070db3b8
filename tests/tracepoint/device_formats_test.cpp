#include "tests/support/device_formats.h"

#include "core/tracepoint/print_format.h"
#include "tests/support/files.h"

#include <algorithm>
#include <gmock/gmock.h>
#include <iostream>

namespace tracelane::test {
namespace {

using ObstacleKind = PrintFormat::Obstacle::Kind;

const EventFormat& deviceFormat(std::string_view device, std::string_view name)
{
    for (const auto& [tree, format] : corpusFormats().files) {
        if (tree.find(device) != std::string::npos && format.name == name)
            return format;
    }
    throw std::out_of_range(std::string(name));
}

TEST(DeviceFormats, EveryFileGivesTheFieldsThatItDeclares)
{
    REQUIRE_CORPUS();
    // Of the 4,771 files, one is empty and lies where no event's does.
    EXPECT_EQ(corpusFormats().files.size(), 4770U);
    for (const auto& [tree, format] : corpusFormats().files) {
        auto field = format.fields.begin();
        for (const std::string& line : splitLines(format.source.substr(0, format.source.find("print fmt:")))) {
            const std::size_t at = line.find("offset:");
            if (at == std::string::npos)
                continue;
            ASSERT_NE(field, format.fields.end()) << tree << ' ' << format.name << line;
            EXPECT_EQ(field->offset, std::stoul(line.substr(at + 7))) << line;
            EXPECT_EQ(field->size, std::stoul(line.substr(line.rfind("size:") + 5))) << line;
            EXPECT_EQ(field->isSigned, line.find("signed:1") != std::string::npos) << line;
            EXPECT_TRUE(!field->name.empty() && (line.find(field->name + ';') != std::string::npos ||
                                                 line.find(field->name + '[') != std::string::npos))
                << line << " gave " << field->name;
            ++field;
        }
        EXPECT_EQ(field, format.fields.end()) << tree << ' ' << format.name;
    }
}

TEST(DeviceFormats, PrintFormatsCompileAndStorageOnesLoseNoArgument)
{
    REQUIRE_CORPUS();
    std::size_t total = 0;
    std::size_t parsed = 0;
    std::size_t withUnknownName = 0;
    for (const FormatFile& file : corpusFormats().files) {
        const EventFormat& format = file.format;
        auto obstacles = format.printer ? format.printer->obstacles() : std::vector<PrintFormat::Obstacle>(1);
        std::erase_if(obstacles, [](const auto& obstacle) { return obstacle.kind == ObstacleKind::Dereference; });
        if (format.system.starts_with("ufs") || format.system == "f2fs" || format.system == "block") {
            for (const auto& obstacle : obstacles)
                ADD_FAILURE() << file.tree << ' ' << format.name << " is held up by '" << obstacle.name << "'";
        }
        if (!file.isFromDevice())
            continue;
        const auto syntax = std::ranges::count(obstacles, ObstacleKind::Syntax, &PrintFormat::Obstacle::kind);
        ++total;
        parsed += syntax == 0;
        withUnknownName += std::ssize(obstacles) > syntax;
    }
    EXPECT_EQ(total, 4502U);
    EXPECT_GE(parsed * 1000, total * 995);
    std::cout << parsed << " of " << total << " parsed; " << withUnknownName << " have an unknown name\n";
}

TEST(DeviceFormats, StorageFieldsHaveTheKernelsNames)
{
    REQUIRE_CORPUS();
    const std::tuple<const char*, const char*, const char*, std::uint64_t, const char*> cases[] = {
        {"raven", "ufshcd_command", "opcode", 0x28, "READ_10"},
        {"raven", "ufshcd_clk_gating", "state", 1, "CLKS_ON"},
        {"walleye", "ufshcd_clk_gating", "state", 2, "REQ_CLKS_OFF"},
        {"raven", "sched_switch", "prev_state", 0, "R"},
        {"raven", "sched_switch", "prev_state", 2, "D"},
        {"raven", "f2fs_submit_page_write", "type", 1, "NODE"},
        {"raven", "f2fs_sync_file_exit", "cp_reason", 0, "no needed"},
        {"raven", "f2fs_write_checkpoint", "reason", 4, "Sync"},
        {"raven", "scsi_dispatch_cmd_start", "opcode", 0x2a, "WRITE_10"},
        {"hammerhead", "softirq_entry", "vec", 4, "BLOCK"},
    };
    for (const auto& [device, event, field, value, name] : cases)
        EXPECT_EQ(deviceFormat(device, event).field(field)->symbols.nameOf(value), name) << device << ' ' << event;
}

}  // namespace
}  // namespace tracelane::test

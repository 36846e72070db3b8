#include "tests/fuzz/harness/damage.h"

#include "core/base/error.h"
#include "tests/fuzz/harness/exercise.h"
#include "tests/robustness/recordings.h"
#include "tests/support/errors.h"

#include <gmock/gmock.h>

namespace tracelane::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

// Null if it is refused.
TracePtr openDamaged(std::string bytes)
{
    try {
        TracePtr trace = traceOf(std::move(bytes));
        EXPECT_TRUE(trace->size() > 0 || !warningsOf(trace->problems()).empty()) << "it looks clean and empty";
        return trace;
    } catch (const Error& error) {
        EXPECT_EQ(error.file(), "input");
        EXPECT_NE(error.remedy(), "");
        return nullptr;
    }
}

TEST_P(EachKindOfFile, CutShortGivesItsWholeEventsAndSaysSo)
{
    const std::vector<std::string> whole = eventLines(*traceOf(file));
    ASSERT_GT(whole.size(), 20U);
    Random random(1);
    std::size_t mostKept = 0;
    std::size_t unannounced = 0;
    constexpr std::size_t cuts = 100;
    for (std::size_t cut = 0; cut < cuts; ++cut) {
        const std::size_t size = (cut * file.size() + random() % file.size()) / cuts;
        SCOPED_TRACE(size);
        const TracePtr trace = openDamaged(file.substr(0, size));
        if (!trace)
            continue;
        const std::vector<std::string> kept = eventLines(*trace);
        EXPECT_THAT(kept, testing::IsSubsetOf(whole));
        mostKept = std::max(mostKept, kept.size());
        unannounced += kept.size() < whole.size() && warningsOf(trace->problems()).empty();
    }
    EXPECT_TRUE(mostKept > whole.size() / 2 || GetParam().endsWithItsIndex) << mostKept;
    EXPECT_LE(unannounced, GetParam().statesItsLength ? 0 : cuts / 20);
}

TEST_P(EachKindOfFile, CorruptedOpensOrIsRefused)
{
    const std::size_t events = traceOf(file)->size();
    Random random(2);
    for (int round = 0; round < 200; ++round) {
        SCOPED_TRACE(round);
        const TracePtr trace = openDamaged(withCorruptBytes(file, random));
        if (!trace)
            continue;
        // Whole records can vanish without a sign, but not more of them than the damage covers.
        if (trace->size() < events / 2) {
            EXPECT_NE(warningsOf(trace->problems()), "");
        }
        if (round % 20 == 0)
            exerciseDocument(std::make_shared<Document>(trace));
    }
}

TEST_P(EachKindOfFile, WithAbsurdValuesGoesThroughTheAnalyses)
{
    Random random(3);
    for (int round = 0; round < 10; ++round) {
        SCOPED_TRACE(round);
        if (const TracePtr trace = openDamaged(withAbsurdValues(file, random)))
            exerciseDocument(std::make_shared<Document>(trace));
    }
}

TEST_P(EachKindOfFile, MangledInTransitIsReadOrItsCauseIsNamed)
{
    const auto eachByte = [this](std::string start, auto change) {
        for (const char byte : file)
            start += change(byte);
        return start;
    };
    const std::pair<std::string, const char*> copies[] = {
        {eachByte("", [](char byte) { return byte == '\n' ? "\r\n" : std::string{byte}; }), "adb shell cat"},
        {eachByte("", [](char byte) { return byte == '\n' ? "\r\r\n" : std::string{byte}; }), "adb shell cat"},
        {eachByte("\xff\xfe", [](char byte) { return std::string{byte, '\0'}; }), "PowerShell"},
    };
    for (const auto& copy : copies) {
        if (GetParam().isText)
            EXPECT_EQ(eventLines(*traceOf(copy.first)), eventLines(*traceOf(file)));
        else
            EXPECT_THAT(errorOf([&] { return traceOf(copy.first); }),
                        AllOf(HasSubstr(copy.second), HasSubstr("adb pull")));
    }
}

}  // namespace
}  // namespace tracelane::test

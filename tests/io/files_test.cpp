#include "core/io/decompress.h"
#include "core/io/output.h"
#include "core/io/storage.h"
#include "tests/support/errors.h"
#include "tests/support/files.h"

#include <csignal>
#include <gmock/gmock.h>

namespace tracelane {
namespace {

using test::errorOf;
using testing::HasSubstr;

TEST(Storage, AMissingFileIsNamedWithARemedy)
{
    EXPECT_EQ(errorOf([] { return openFile("absent.data"); }), "absent.data: there is no such file. Check the path.");
}

TEST(Storage, AFileThatShrinksReadsAsZerosAndSaysSo)
{
    const test::TemporaryFolder folder;
    const auto path = folder.write("file", std::string(1 << 20, 'x'));
    const StoragePtr storage = openFile(path);
    EXPECT_FALSE(storage->changed());
    std::filesystem::resize_file(path, 10);
    EXPECT_EQ(storage->bytes()[500'000], '\0');
    EXPECT_EQ(storage->bytes()[5], 'x');
    EXPECT_TRUE(storage->changed());
}

TEST(Storage, ADeletedFileStaysReadable)
{
    const test::TemporaryFolder folder;
    const StoragePtr storage = openFile(folder.write("file", "content"));
    std::filesystem::remove(folder.path() / "file");
    EXPECT_EQ(storage->bytes(), "content");
    EXPECT_FALSE(storage->changed());
}

TEST(Spool, KeepsPiecesOfAnySizeInOrder)
{
    Spool spool("input");
    std::string expected;
    for (const std::size_t size : {3, 3 << 20, 0, 2 << 20, 17, 200 << 10, 5}) {
        const std::string piece(size, static_cast<char>('a' + size % 23));
        EXPECT_EQ(spool.append(piece), expected.size());
        expected += piece;
    }
    EXPECT_TRUE(spool.finish()->bytes() == expected);
}

TEST(Decompress, UndoesEachCodecAndRefusesCutsAndBombs)
{
    const std::string plain = std::string(300'000, 'a') + "end";
    for (const auto& sample :
         {std::pair(Codec::Gzip, test::gzipped(plain)), std::pair(Codec::Zlib, test::zlibPacked(plain)),
          std::pair(Codec::Zstd, test::zstdPacked(plain))}) {
        const auto unpack = [&](std::size_t cut, std::uint64_t limit) {
            return decompress(sample.first, Bytes(sample.second).substr(0, sample.second.size() - cut), "in", limit);
        };
        EXPECT_TRUE(unpack(0, plain.size()) == plain);
        EXPECT_THROW(unpack(2, plain.size()), Malformed);
        EXPECT_THAT(errorOf([&] { return unpack(0, 1000); }), HasSubstr("limit"));
    }
}

TEST(FileOutput, ReplacesTheTargetOnlyAtCommit)
{
    const test::TemporaryFolder folder;
    const auto path = folder.write("out.csv", "old");
    FileOutput(path).write("abandoned");
    EXPECT_EQ(test::readFile(path), "old");

    FileOutput output(path);
    output.write("new");
    EXPECT_EQ(test::readFile(path), "old");
    output.commit();
    EXPECT_EQ(test::readFile(path), "new");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

TEST(FileOutput, RefusesAnInputUnderAnyName)
{
    const test::TemporaryFolder folder;
    const std::vector inputs{folder.write("perf.data", "input")};
    std::filesystem::create_symlink(inputs[0], folder.path() / "soft");
    std::filesystem::create_hard_link(inputs[0], folder.path() / "hard");
    for (const char* name : {"perf.data", "./perf.data", "soft", "hard"})
        EXPECT_THAT(errorOf([&] { FileOutput(folder.path() / name, inputs); }), HasSubstr("is an input")) << name;
}

// Every file that either program writes is a FileOutput.
TEST(FileOutputDeathTest, ASignalThatEndsTheProgramRemovesTheDraft)
{
    const test::TemporaryFolder folder;
    for (const int number : {SIGINT, SIGTERM}) {
        const auto writeUntilSignalled = [&] {
            std::signal(number, SIG_DFL);
            FileOutput output(folder.path() / "out");
            output.write("half");
            std::raise(number);
        };
        EXPECT_EXIT(writeUntilSignalled(), testing::KilledBySignal(number), "");
        EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
    }
}

}  // namespace
}  // namespace tracelane

#pragma once

#include "core/base/bytes.h"

#include <filesystem>
#include <string>

namespace tracelane {

// Whether every byte is printable ASCII, so that nothing below would change the text.
[[nodiscard]] bool isPlainAscii(Bytes text);

// Appends valid UTF-8: each byte that is not becomes the four characters \xNN.
void appendUtf8(std::string& out, Bytes text);
[[nodiscard]] std::string toUtf8(Bytes text);

// As appendUtf8, and control characters are escaped too (\n, \t, \r, \x1b, \u202e): for a terminal or a label.
void appendPrintable(std::string& out, Bytes text);
[[nodiscard]] std::string printable(Bytes text);

// Throws Malformed on an unpaired surrogate. An odd last byte is dropped.
[[nodiscard]] std::string utf16ToUtf8(Bytes text, ByteOrder order);

// "12,767"; "1 command", "1,200 commands".
[[nodiscard]] std::string displayCount(std::uint64_t count);
[[nodiscard]] std::string counted(std::uint64_t count, std::string_view noun);

// Paths are UTF-8 in arguments, messages and stored files on every platform.
[[nodiscard]] std::string pathText(const std::filesystem::path& path);
[[nodiscard]] std::filesystem::path pathFromText(std::string_view text);

}  // namespace tracelane

#pragma once

#include "core/readers/text/envelope.h"

// Some text cannot be read a line at a time as it stands. It is first written again, into a spool.
namespace tracelane {

// Appends the rewriting of some whole lines.
using Rewrite = std::function<void(Bytes lines, std::string& out)>;

// Replaces the text's storage and regions.
void rewriteText(TraceText& text, const ReaderInput& input, const Rewrite& rewrite);

// Lines that end in CR alone, and the no-break spaces of a web page or an e-mail.
[[nodiscard]] bool hasOddWhitespace(Bytes start);
void appendPlainWhitespace(Bytes text, std::string& out);

// `perf script --deltatime` prints the time since the line before.
[[nodiscard]] bool hasDeltaTimes(Bytes start);
void addUpDeltaTimes(TraceText& text, const ReaderInput& input, TraceBuilder& builder);

void appendSeconds(std::string& out, TimeNs time);  // With nine decimals.

}  // namespace tracelane

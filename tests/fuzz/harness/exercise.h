#pragma once

#include "core/document/presentation.h"

// Does with a document what the two programs do, and throws std::logic_error where a promise of the core is broken.
namespace tracelane::test {

void require(bool holds, std::string_view promise, Bytes evidence = {});

// Valid UTF-8 with no control character but line feeds and tabs.
void requireSafeForTerminal(Bytes text, std::string_view what);

// Every lane, mark and table with its exports, the inspector's details, and the report.
void exerciseDocument(const DocumentPtr& document);

}  // namespace tracelane::test

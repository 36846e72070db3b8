#pragma once

#include "core/document/presentation.h"

namespace tracelane {

// Whether text is meant as a filter: it compares, or joins with && or ||. Anything else is words to look for.
[[nodiscard]] bool looksLikeFilter(std::string_view text);

struct SearchHits {
    std::vector<Item> answers;  // They come first: the findings, worst first, and then the stalls, longest first.
    RowSet events;
};

// What has every word, whatever its case. A word may be part of the name of the event, of its thread or
// process, or of a field's text or symbolic name; a number also equals a tid or a field. "Words in quotes" are one.
// An operation such as an fsync, which has a file that its events may not name, is found by its first event.
[[nodiscard]] SearchHits searchFor(const Presentation& presentation, std::string_view text, const Job& job = {});

}  // namespace tracelane

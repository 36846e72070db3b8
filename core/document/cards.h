#pragma once

#include "core/document/presentation.h"

// What happened in a recording, in a few short lists: the window's first screen. All strings are printable UTF-8.
namespace tracelane {

struct CardEntry {
    enum class Severity : std::uint8_t { None, Note, Warning, Error };

    std::string title;
    std::string figure;  // The number that matters most.
    std::string detail;
    Severity severity = Severity::None;

    // A bar: parts of the card's largest amount, each with its colour.
    std::vector<std::pair<double, std::uint16_t>> bar;

    // Its evidence: a row, or else a table. With neither, it is one of the recording's problems.
    Item item;
    std::string table;
};

struct Card {
    std::string name;  // Of the table that has all of its rows, or "missing".
    std::string title;
    std::vector<CardEntry> entries;
    std::size_t total = 0;  // Of which the entries are the first, or the largest.
    std::string whyEmpty;
};

// Findings, phases, processes, files, and what the recording lacks. The presentation is complete.
[[nodiscard]] std::vector<Card> makeCards(const Presentation& presentation, const Job& job = {});

}  // namespace tracelane

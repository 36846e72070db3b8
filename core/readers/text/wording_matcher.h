#pragma once

#include "core/readers/common/payload_layout.h"
#include "core/readers/common/wording.h"
#include "core/readers/text/word_at_a_time.h"

namespace tracelane {

// One line's values. Decoded byte arrays lie in `decoded`, of which `room` is still free.
struct LineValues {
    PackedValues values;
    std::string decoded;
    std::span<char> room;
    std::uint64_t mendedDevices = 0;  // In all lines so far.

    // The device as printed, unless that is a disk's number that a converter has garbled.
    std::uint64_t diskDevice(std::uint64_t printed);

    void reset(std::size_t lineSize)
    {
        values.clear();
        // A number of 8 bytes can be printed in 2, and a derived array need not be printed at all.
        if (const std::size_t most = 4 * lineSize + 64; decoded.size() < most)
            decoded.resize(most);
        room = decoded;
    }
};

// A wording bound to the slots of a layout. It never backtracks, so a line costs its length.
class WordingMatcher {
public:
    WordingMatcher(std::string_view wording, PayloadLayout& layout);  // Adds the fields that the layout lacks.

    // If the text starts with this wording, consumes that much and adds its values. The text needs textPadding.
    bool match(Bytes& text, LineValues& line) const;

private:
    struct Step {
        Literal literal;
        Notation notation = Notation::None;
        bool keepsValue = false;
        bool isDisk = false;
        bool endsAtLastTerminator = false;
        std::uint8_t elementSize = 1;
        PackedSlot slot;
        PackedSlot fallback;
        Literal terminator;             // What ends a text or a word; empty for the line's end.
        std::uint64_t largest = 0;      // Of the numbers that the slot holds.
        std::size_t optionalSteps = 0;  // If not 0, so many steps from this one on may be missing together.
        SymbolTable names;
    };

    static bool matchStep(const Step& step, Bytes& text, LineValues& line);
    static bool matchValue(const Step& step, Bytes& text, LineValues& line);
    static bool matchRareValue(const Step& step, Bytes& text, LineValues& line);
    static bool matchNamedValue(const Step& step, Bytes& text, LineValues& line);
    static std::optional<Bytes> takeWords(const Step& step, Bytes& text);

    std::vector<Step> steps_;
};

}  // namespace tracelane

#pragma once

#include "core/base/bytes.h"

#include <vector>

namespace tracelane {

struct KeyValue {
    Bytes key;
    Bytes value;
};

// The ways to write a pair that a text is searched for. Each includes those before it.
enum class PairStyles : std::uint8_t {
    Equals,      // "key=value" and "key = value". A value may hold spaces: it runs up to the next key.
    Guessed,     // "key: word" where that cannot be part of a value; failing all else, "key 12 key 0x3f".
    EveryColon,  // Any "key: value".
};

// Replaces the content of `pairs`.
void splitKeyValues(Bytes text, PairStyles styles, std::vector<KeyValue>& pairs);

}  // namespace tracelane

#pragma once

#include "core/base/bytes.h"

#include <vector>

namespace tracelane {

struct KeyValue {
    Bytes key;
    Bytes value;
};

// Finds "key=value" and "key = value", and with `colonsToo` also "key: value". A value may hold spaces: it runs up to
// the next key. Replaces the content of `pairs`.
void splitKeyValues(Bytes text, bool colonsToo, std::vector<KeyValue>& pairs);

}  // namespace tracelane

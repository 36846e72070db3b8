#pragma once

#include "core/base/error.h"

#include <string>

namespace tracelane::test {

// The message of the Error that the action throws, or "no error".
template <typename Action>
[[nodiscard]] std::string errorOf(Action action)
{
    try {
        static_cast<void>(action());
    } catch (const Error& error) {
        return error.what();
    }
    return "no error";
}

}  // namespace tracelane::test

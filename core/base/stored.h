#pragma once

// Says how the index cache stores a struct: every member. The list is a structured binding, so it fails to compile when
// a member is added.
#define TRACELANE_STORED(Type, ...)                                                                                    \
    void serialize(auto& archive, Type& stored) /* NOLINT(bugprone-macro-parentheses) */                               \
    {                                                                                                                  \
        auto& [__VA_ARGS__] = stored;                                                                                  \
        archive(__VA_ARGS__);                                                                                          \
    }

#pragma once

#include "core/analysis/analysis.h"
#include "core/trace/cached.h"

namespace tracelane {

// As the other cached(), for a make() that adds problems or asks for results that do.
template <typename Make, typename... Parts>
void cached(Context& context, std::string_view name, const Make& make, Parts&... parts)
{
    Problems problems;
    const auto makeAndNote = [&] {
        make();
        problems = context.problems();
    };
    cached(context.trace.cache(), name, context.job, makeAndNote, problems, parts...);
    for (Problem& problem : problems)
        context.addProblem(std::move(problem));
}

}  // namespace tracelane

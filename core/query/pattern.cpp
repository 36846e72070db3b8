#include "core/query/pattern.h"

#include "core/base/text.h"

#include <fmt/format.h>
#include <re2/re2.h>
#include <stdexcept>
#include <string>

namespace tracelane {
namespace {

std::string escapedByte(char byte)
{
    return fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
}

// Translates the "[...]" that the glob starts with, and returns its length: 0 if it is never closed.
std::size_t appendGlobSet(std::string& regex, std::string_view glob)
{
    const bool isNegated = glob.starts_with("[!") || glob.starts_with("[^");
    const std::size_t first = isNegated ? 2 : 1;
    const std::size_t close = glob.substr(0, 1024).find(']', first + 1);
    if (close == std::string_view::npos)
        return 0;
    regex += isNegated ? "[^" : "[";
    for (std::size_t at = first; at < close; ++at)
        regex += glob[at] == '-' && at > first && at + 1 < close ? "-" : escapedByte(glob[at]);
    regex += ']';
    return close + 1;
}

// For Latin-1 mode, so that text which is not UTF-8 matches too.
std::string regexOfGlob(std::string_view glob)
{
    std::string regex = "^";
    for (std::size_t at = 0; at < glob.size(); ++at) {
        if (glob[at] == '*')
            regex += ".*";
        else if (glob[at] == '?')
            regex += R"((?:[\xc2-\xf4][\x80-\xbf]{1,3}|.))";
        else if (const std::size_t length = glob[at] == '[' ? appendGlobSet(regex, glob.substr(at)) : 0)
            at += length - 1;
        else
            regex += escapedByte(glob[at]);
    }
    return regex + '$';
}

std::shared_ptr<const RE2> compileRegex(const std::string& regex, RE2::Options::Encoding encoding)
{
    RE2::Options options(RE2::Quiet);
    options.set_encoding(encoding);
    options.set_dot_nl(true);
    options.set_never_capture(true);
    return std::make_shared<const RE2>(regex, options);
}

}  // namespace

Pattern::Pattern(std::shared_ptr<const RE2> compiled) : compiled_(std::move(compiled))
{
    if (!compiled_->ok())
        throw std::invalid_argument(printable(compiled_->error().substr(0, 200)));
}

Pattern Pattern::glob(std::string_view text)
{
    return Pattern(compileRegex(regexOfGlob(text), RE2::Options::EncodingLatin1));
}

Pattern Pattern::regex(std::string_view text)
{
    return Pattern(compileRegex(std::string(text), RE2::Options::EncodingUTF8));
}

bool Pattern::matches(Bytes text) const
{
    return RE2::PartialMatch({text.data(), text.size()}, *compiled_);
}

}  // namespace tracelane

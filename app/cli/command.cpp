#include "app/cli/command.h"

#include "core/base/text.h"

namespace tracelane::cli {

Parameter flagParameter(std::string names, std::string help, bool& isSet)
{
    return {.names = std::move(names),
            .help = std::move(help),
            .kind = Parameter::Kind::Flag,
            .take = [&isSet](const std::string&) { isSet = true; }};
}

Parameter pathParameter(std::string names, std::string valueName, std::string help, std::filesystem::path& path)
{
    return {.names = std::move(names),
            .valueName = std::move(valueName),
            .help = std::move(help),
            .take = [&path](const std::string& text) {
                if (text.empty())
                    throw std::invalid_argument("the name is empty");
                path = pathFromText(text);
            }};
}

Parameter required(Parameter parameter)
{
    parameter.isRequired = true;
    return parameter;
}

}  // namespace tracelane::cli

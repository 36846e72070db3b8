#include "core/readers/blktrace/action_text.h"

#include "core/readers/common/line_parsing.h"

#include <array>
#include <utility>

namespace tracelane::blktrace {
namespace {

// By ActionKind: the letters, and the word that the kernel prints with the option `verbose`.
constexpr std::array<std::pair<Bytes, Bytes>, 16> actionNames{{{"m", "message"},
                                                               {"Q", "queue"},
                                                               {"M", "backmerge"},
                                                               {"F", "frontmerge"},
                                                               {"G", "getrq"},
                                                               {"S", "sleeprq"},
                                                               {"R", "requeue"},
                                                               {"D", "issue"},
                                                               {"C", "complete"},
                                                               {"P", "plug"},
                                                               {"U", "unplug_io"},
                                                               {"UT", "unplug_timer"},
                                                               {"I", "insert"},
                                                               {"X", "split"},
                                                               {"B", "bounce"},
                                                               {"A", "remap"}}};

std::optional<ActionKind> actionNamed(Bytes word)
{
    for (std::size_t kind = 0; kind < actionNames.size(); ++kind) {
        if (word == actionNames[kind].first || word == actionNames[kind].second)
            return static_cast<ActionKind>(kind);
    }
    return std::nullopt;
}

// Reads the parts of a line into an action. Once a part is not what it must be, the whole line fails.
class ActionParser {
public:
    explicit ActionParser(Bytes text) : text_(scan::trimmed(text)) {}

    std::optional<Action> blkparseLine()
    {
        action_.dev = device();
        action_.cpu = number<std::uint32_t>();
        auto seconds = number<std::uint32_t>();
        if (!text_.starts_with('.')) {
            action_.sequence = seconds;
            seconds = number<std::uint32_t>();
        }
        expect(".");
        const std::size_t before = text_.size();
        action_.time = seconds * TimeNs{1'000'000'000} + number<std::uint32_t>();
        isGood_ = isGood_ && before - text_.size() == 9;
        action_.tid = number<std::int32_t>();
        return rest();
    }

    std::optional<Action> tracerText()
    {
        action_.dev = device();
        if (Bytes ahead = text_; !actionNamed(scan::takeToken(ahead)))
            text_ = ahead;  // The option blk_cgroup puts the group here.
        return rest();
    }

private:
    bool accept(Bytes prefix)
    {
        scan::skipSpace(text_);
        return scan::takePrefix(text_, prefix);
    }

    void expect(Bytes prefix) { isGood_ = isGood_ && accept(prefix); }

    [[nodiscard]] bool isAtNumber()
    {
        scan::skipSpace(text_);
        return !text_.empty() && scan::isDigit(text_.front());
    }

    template <typename T>
    T number()
    {
        scan::skipSpace(text_);
        const std::optional<T> value = scan::takeNumber<T>(text_);
        isGood_ = isGood_ && value;
        return value.value_or(0);
    }

    std::uint32_t device()
    {
        const auto major = number<std::uint32_t>();
        expect(",");
        return major << 20 | number<std::uint32_t>();
    }

    // "[Zygote]". A name may hold any character, so it ends at the last bracket.
    Bytes bracketed()
    {
        expect("[");
        const std::size_t end = text_.rfind(']');
        isGood_ = isGood_ && end != Bytes::npos;
        const Bytes inside = text_.substr(0, end);
        text_.remove_prefix(std::min(inside.size() + 1, text_.size()));
        return inside;
    }

    void takeComm()
    {
        const Bytes name = bracketed();
        action_.comm = name == "(null)" || name == "<...>" ? Bytes() : name;
    }

    // "20480 + 8", and then what `blkparse -t` adds, "(  927589)", or a command's bytes, "(12 00 ..)".
    void takeExtent(bool isEnd)
    {
        const bool hasNumber = isAtNumber();
        const auto first = hasNumber ? number<std::uint64_t>() : 0;
        if (hasNumber && accept("+")) {
            action_.sector = first;
            action_.bytes = number<std::uint32_t>() * sectorBytes;
        } else if (hasNumber == isEnd) {
            action_.sector = first;  // An empty request, whose start does not tell its sector.
        } else {
            action_.isPassthrough = true;
            action_.bytes = static_cast<std::uint32_t>(first);
        }
        if (accept("(")) {
            const Bytes inside = scan::takeUntil(text_, ')');
            action_.text = action_.isPassthrough ? inside : Bytes();
        }
    }

    void takeDetails()
    {
        switch (action_.kind) {
        case ActionKind::Message:
            action_.text = scan::trimmed(std::exchange(text_, {}));
            break;
        case ActionKind::Unplug:
        case ActionKind::TimerUnplug:
            takeComm();
            action_.number = number<std::uint64_t>();
            break;
        case ActionKind::Split:
            action_.sector = number<std::uint64_t>();
            expect("/");
            action_.number = number<std::uint64_t>();
            takeComm();
            break;
        case ActionKind::Remap:
            takeExtent(false);
            expect("<- (");
            action_.fromDev = device();
            action_.toDev = action_.dev;
            expect(")");
            action_.number = number<std::uint64_t>();
            break;
        case ActionKind::Complete:
        case ActionKind::Requeue:
            takeExtent(true);
            expect("[");
            action_.error = static_cast<std::int16_t>(number<std::int32_t>());  // -5 is printed as 65531.
            expect("]");
            break;
        default:
            takeExtent(false);
            takeComm();
        }
    }

    std::optional<Action> rest()
    {
        const std::optional<ActionKind> kind = isGood_ ? actionNamed(scan::takeToken(text_)) : std::nullopt;
        action_.rwbs = scan::takeToken(text_);
        if (!kind || action_.rwbs.empty() || action_.rwbs.find_first_not_of("RWDNFASMBEZ") != Bytes::npos)
            return std::nullopt;
        action_.kind = *kind;
        takeDetails();
        return isGood_ && text_.empty() ? std::optional(action_) : std::nullopt;
    }

    Bytes text_;
    Action action_;
    bool isGood_ = true;
};

}  // namespace

std::optional<Action> parseBlkparseLine(Bytes line)
{
    return ActionParser(line).blkparseLine();
}

std::optional<Action> parseTracerText(Bytes text)
{
    return ActionParser(text).tracerText();
}

}  // namespace tracelane::blktrace

#pragma once

#include "core/view/table.h"
#include "ui/session/session.h"

#include <QString>

namespace tracelane::ui {

[[nodiscard]] inline QString qString(std::string_view utf8)
{
    return QString::fromUtf8(utf8.data(), static_cast<qsizetype>(utf8.size()));
}

[[nodiscard]] inline QString capitalised(const QString& text)
{
    return text.left(1).toUpper() + text.mid(1);
}

// A cell as people read it, with times as the session shows them.
[[nodiscard]] QString cellText(const Session& session, const Column& column, Row row);

// The same, with ≈ before an estimate, and ? for what the recording cannot tell.
[[nodiscard]] QString markedCellText(const Session& session, const Column& column, Row row);

// An event as the kernel prints it. Where the recording does not say how, its fields, with names in place of numbers.
[[nodiscard]] QString eventText(const Trace& trace, EventIndex event);

// A cell without rounding or units, for the clipboard.
[[nodiscard]] QString exactText(const Value& value);

// "ufs:ufshcd_command" for an event, "READ_10 command" for a row.
[[nodiscard]] QString itemTitle(Item item);

// Which file or whose, if its table tells: "/data/store.db · Messages".
[[nodiscard]] QString itemSubject(Item item);

// The event that an item is, or else the first that it was made from.
[[nodiscard]] std::optional<EventIndex> firstEvent(Item item);

[[nodiscard]] QString countText(std::uint64_t count, std::string_view noun);
[[nodiscard]] QString countText(std::uint64_t count);

}  // namespace tracelane::ui

#include "ui/session/time_format.h"

#include "core/view/time_scale.h"

#include <QDateTime>
#include <QMap>
#include <QRegularExpression>

namespace tracelane::ui {
namespace {

constexpr TimeNs nsPerSecond = 1'000'000'000;
constexpr int nsDigits = 9;

QString decimalsOf(TimeNs fraction, TimeNs step)
{
    int digits = nsDigits;
    for (; digits > 0 && step % 10 == 0; step /= 10)
        --digits;
    return digits == 0 ? QString() : '.' + QString::number(fraction).rightJustified(nsDigits, '0').left(digits);
}

QDateTime wholeSecondOf(TimeNs since1970)
{
    return QDateTime::fromSecsSinceEpoch(floorToStep(since1970, nsPerSecond, 0) / nsPerSecond);
}

// In integers, since a double cannot hold every nanosecond.
std::optional<TimeNs> scaledDecimal(const QString& whole, const QString& fraction, int digits)
{
    bool isValid = false;
    const TimeNs value = (whole + fraction.leftJustified(digits, '0', true)).toLongLong(&isValid);
    return isValid && value <= latestTime ? std::optional(value) : std::nullopt;
}

}  // namespace

TimeFormat::TimeFormat(TimeDisplay wanted, const Trace& trace) : start_(trace.range().start)
{
    if (const std::optional<TimeNs> offset = trace.info().wallClockOffset)
        wallOrigin_ = -std::clamp(*offset, -latestTime, latestTime);
    if (wanted == TimeDisplay::FromStart || (wanted == TimeDisplay::WallClock && wallOrigin_)) {
        display_ = wanted;
        origin_ = wanted == TimeDisplay::FromStart ? start_ : *wallOrigin_;
    }
}

QString TimeFormat::text(TimeNs time, TimeNs step) const
{
    const TimeNs shown = std::clamp(time, -latestTime, latestTime) - origin_;
    if (display_ == TimeDisplay::WallClock) {
        return wholeSecondOf(shown).toString(QStringLiteral("HH:mm:ss")) +
               decimalsOf(shown - floorToStep(shown, nsPerSecond, 0), step);
    }
    const QString digits =
        QString::number(std::abs(shown) / nsPerSecond) + decimalsOf(std::abs(shown) % nsPerSecond, step);
    return shown < 0 ? '-' + digits : display_ == TimeDisplay::FromStart ? '+' + digits : digits;
}

QString TimeFormat::date(TimeNs time) const
{
    return display_ == TimeDisplay::WallClock ? wholeSecondOf(time - origin_).date().toString(Qt::ISODate) : QString();
}

std::optional<TimeNs> TimeFormat::parse(const QString& typed, TimeNs near) const
{
    static const QRegularExpression clock(QStringLiteral(R"(^(\d\d?):(\d\d):(\d\d)(?:\.(\d*))?$)"));
    static const QRegularExpression number(QStringLiteral(R"(^\+?(?=\.?\d)(\d*)(?:\.(\d*))?\s*(ns|us|µs|ms|s|)$)"));
    std::optional<TimeNs> shown;
    TimeNs origin = typed.trimmed().startsWith('+') || display_ == TimeDisplay::FromStart ? start_ : 0;
    if (const auto ofDay = clock.match(typed.trimmed()); ofDay.hasMatch() && wallOrigin_) {
        origin = *wallOrigin_;
        const QTime time(ofDay.captured(1).toInt(), ofDay.captured(2).toInt(), ofDay.captured(3).toInt());
        const QDateTime moment(wholeSecondOf(near - origin).date(), time);
        if (time.isValid())
            shown = scaledDecimal(QString::number(moment.toSecsSinceEpoch()), ofDay.captured(4), nsDigits);
    } else if (const auto plain = number.match(typed.trimmed()); plain.hasMatch()) {
        static const QMap<QString, int> digits{{"ns", 0}, {"us", 3}, {QStringLiteral("µs"), 3}, {"ms", 6}};
        shown = scaledDecimal(plain.captured(1), plain.captured(2), digits.value(plain.captured(3), nsDigits));
    }
    return shown ? std::optional(std::clamp(*shown + origin, -latestTime, latestTime)) : std::nullopt;
}

QString withTraceTimes(const QString& filter, const Presentation& presentation)
{
    // Quotes and comments are matched so as to be passed over.
    static const QRegularExpression comparison(QStringLiteral(
        R"re("(?:\\.|[^"\\])*+"|'(?:\\.|[^'\\])*+'|#.*|([\w.]++)\s*(?:[=!]=|[<>]=?)\s*(\+?\d[\d:.]*+(?: ?[nuµm]?s)?)(?!\w))re"));
    static const QRegularExpression valid(QStringLiteral(R"(^(\d+|[\d.]+[nuµm]?s)$)"));
    const Trace& trace = presentation.document->trace();
    const TimeFormat format(TimeDisplay::TraceClock, trace);
    QString rewritten;
    qsizetype copied = 0;
    for (const QRegularExpressionMatch& found : comparison.globalMatch(filter)) {
        const auto holdsTime = [name = found.captured(1).toStdString()](const auto& entry) {
            const Column* column = entry.second->declaredColumn(name);
            return column && column->unit == Unit::Time;
        };
        const std::optional<TimeNs> time = format.parse(found.captured(2), trace.range().start);
        if (!time || valid.match(found.captured(2)).hasMatch() || std::ranges::none_of(presentation.tables, holdsTime))
            continue;
        rewritten += filter.mid(copied, found.capturedStart(2) - copied) + format.text(*time) + 's';
        copied = found.capturedEnd(2);
    }
    return rewritten + filter.mid(copied);
}

}  // namespace tracelane::ui

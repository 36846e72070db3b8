#include "ui/timeline/views/color_legend.h"

#include "ui/session/plain_text.h"
#include "ui/theme/theme.h"

namespace tracelane::ui {

ColorLegend::ColorLegend(Session& session, const LaneStore& store, QWidget* parent)
    : QLabel(parent), session_(session), store_(store)
{
    setObjectName("colorLegend");
    setAccessibleName(tr("Colours of events"));
    setTextFormat(Qt::RichText);
    setWordWrap(true);
    setContentsMargins(8, 3, 8, 3);
    connect(&store, &LaneStore::changed, this, &ColorLegend::refresh);
    connect(this, &QLabel::linkActivated, this,
            [this] { session_.changeState([](ViewState& state) { state.colorBy.clear(); }); });
    hide();
}

void ColorLegend::refresh()
{
    constexpr int widestValue = 180;
    const ValueColors* colors = store_.valueColors();
    setVisible(colors != nullptr);
    if (!colors)
        return;
    QStringList parts{tr("Events by <b>%1</b>:").arg(htmlText(session_.peekState().colorBy))};
    for (const Category& category : colors->categories()) {
        const QString label = fontMetrics().elidedText(plainText(category.label), Qt::ElideRight, widestValue);
        parts << QStringLiteral("<nobr><font color='%1'>■</font> %2</nobr>")
                     .arg(categoryColor(category.color).name(), label.toHtmlEscaped());
    }
    parts << QStringLiteral("<a href='type'><nobr>%1</nobr></a>").arg(tr("Colour by type"));
    setText(parts.join(QStringLiteral(" &nbsp; ")));
}

}  // namespace tracelane::ui

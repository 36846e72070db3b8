#include "ui/widgets/controls.h"

#include "core/base/text.h"

#include "ui/session/plain_text.h"
#include <QAbstractItemView>
#include <QBoxLayout>
#include <QDir>
#include <QInputDialog>
#include <QLabel>
#include <QMenu>
#include <QRegularExpression>
#include <QStyleOption>
#include <QStyledItemDelegate>
#include <QToolButton>

namespace tracelane::ui {
namespace {

// Its text has the arrow. A style sheet could hide the style's own, but would keep the colours of the first theme.
class MenuButton : public QToolButton {
protected:
    void initStyleOption(QStyleOptionToolButton* option) const override
    {
        QToolButton::initStyleOption(option);
        option->features.setFlag(QStyleOptionToolButton::HasMenu, false);
    }
};

QToolButton* madeFlat(QToolButton* button, const QString& name, const QString& text)
{
    button->setObjectName(name);
    button->setText(text);
    button->setAutoRaise(true);
    button->setFocusPolicy(Qt::TabFocus);
    return button;
}

}  // namespace

QLabel* makeLabel(const QString& text)
{
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    return label;
}

QLabel* makeQuietLabel(const QString& text)
{
    QLabel* label = makeLabel(text);
    label->setForegroundRole(QPalette::PlaceholderText);
    return label;
}

void makeBold(QLabel& label)
{
    QFont bold = label.font();
    bold.setBold(true);
    label.setFont(bold);
}

QToolButton* makeFlatButton(const QString& name, const QString& text)
{
    return madeFlat(new QToolButton, name, text);
}

QMenu* makeFilledMenu(QWidget* parent, std::function<void(QMenu&)> fill)
{
    auto* menu = new QMenu(parent);
    menu->setToolTipsVisible(true);
    QObject::connect(menu, &QMenu::aboutToShow, menu, [menu, fillMenu = std::move(fill)] {
        menu->clear();
        qDeleteAll(menu->findChildren<QMenu*>(Qt::FindDirectChildrenOnly));
        fillMenu(*menu);
    });
    return menu;
}

QToolButton* makeMenuButton(const QString& name, const QString& text, std::function<void(QMenu&)> fill)
{
    QToolButton* button = madeFlat(new MenuButton, name, text + QStringLiteral(" ▾"));
    button->setAccessibleName(text);
    button->setMenu(makeFilledMenu(button, std::move(fill)));
    button->setPopupMode(QToolButton::InstantPopup);
    return button;
}

QMenu* makeContextMenu(QWidget* parent)
{
    auto* menu = new QMenu(parent);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    return menu;
}

QBoxLayout* stackVertically(QWidget* parent, std::initializer_list<QWidget*> widgets)
{
    auto* layout = new QVBoxLayout(parent);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(0);
    for (QWidget* widget : widgets)
        layout->addWidget(widget);
    return layout;
}

void padRows(QAbstractItemView& view)
{
    struct Padded : QStyledItemDelegate {
        using QStyledItemDelegate::QStyledItemDelegate;

        [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override
        {
            return QStyledItemDelegate::sizeHint(option, index).expandedTo({0, option.fontMetrics.height() + 4});
        }
    };
    view.setItemDelegate(new Padded(&view));
}

QPixmap swatch(const QColor& color)
{
    QPixmap pixmap(20, 20);
    pixmap.setDevicePixelRatio(2);
    pixmap.fill(color);
    return pixmap;
}

QString plainToolTip(const QString& text)
{
    return text.isEmpty() ? QString() : "<qt>" + text.toHtmlEscaped().replace('\n', QStringLiteral("<br>")) + "</qt>";
}

std::filesystem::path toPath(const QString& text)
{
    return pathFromText(text.toStdString());
}

QString fromPath(const std::filesystem::path& path)
{
    return QString::fromStdString(pathText(path));
}

QString withoutMnemonic(QString text)
{
    static const QRegularExpression mnemonic(QStringLiteral("&(.)"));
    return text.replace(mnemonic, QStringLiteral("\\1")).remove("…");
}

QString pathMenuText(const QString& path, const QFontMetrics& metrics)
{
    const QString shown = plainText(QDir::toNativeSeparators(path).toStdString());
    return metrics.elidedText(shown, Qt::ElideMiddle, 520).replace('&', "&&");
}

void bringUp(QWidget& window)
{
    window.show();
    window.raise();
    window.activateWindow();
}

QInputDialog* askForLine(QWidget& parent, const QString& title, const QString& label, const QString& text,
                         const std::function<void(const QString&)>& accept)
{
    auto* dialog = new QInputDialog(&parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(title);
    dialog->setLabelText(label);
    dialog->setTextValue(text);
    QObject::connect(dialog, &QInputDialog::textValueSelected, &parent, accept);
    dialog->open();
    return dialog;
}

QAction* makeSeparator(QObject* owner)
{
    auto* separator = new QAction(owner);
    separator->setSeparator(true);
    return separator;
}

}  // namespace tracelane::ui

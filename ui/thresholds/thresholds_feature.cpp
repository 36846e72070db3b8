#include "ui/thresholds/thresholds_feature.h"

#include "ui/theme/icons.h"
#include "ui/widgets/controls.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QDoubleSpinBox>
#include <QFormLayout>
#include <cmath>

namespace tracelane::ui {
namespace {

void askForThresholds(Shell& window)
{
    constexpr double nsPerMs = 1e6;
    auto* dialog = new QDialog(&window);
    dialog->setObjectName("thresholds");
    dialog->setWindowTitle(QObject::tr("Thresholds"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    auto* form = new QFormLayout(dialog);
    const auto add = [&](const char* name, const QString& label, TimeNs value) {
        auto* box = new QDoubleSpinBox;
        box->setObjectName(name);
        box->setSuffix(QObject::tr(" ms"));
        box->setDecimals(3);
        box->setRange(0.001, 3'600'000);
        box->setValue(static_cast<double>(value) / nsPerMs);
        form->addRow(label, box);
        return box;
    };
    const AnalysisOptions now = analysisOptionsOf(window.session().peekState());
    QDoubleSpinBox* stall = add("stallMin", QObject::tr("A &stall is a wait of at least:"), now.stallMin);
    QDoubleSpinBox* gap =
        add("burstGap", QObject::tr("A &burst of I/O ends when the device is idle for:"), now.burstGap);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    form->addRow(buttons);
    QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    QObject::connect(dialog, &QDialog::accepted, &window, [&window, stall, gap] {
        window.session().changeState([&](ViewState& state) {
            state.stallMin = std::llround(stall->value() * nsPerMs);
            state.burstGap = std::llround(gap->value() * nsPerMs);
        });
    });
    stall->selectAll();
    dialog->open();
}

}  // namespace

void addThresholdsAction(Shell& window)
{
    QAction* action = makeAction(&window, "setThresholds", QObject::tr("Stall Threshold and Burst &Gap…"), {},
                                 [&window] { askForThresholds(window); });
    action->setIcon(icon("settings"));
    window.addMenuAction(Shell::Menu::Analyse, action);
}

}  // namespace tracelane::ui

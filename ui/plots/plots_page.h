#pragma once

#include "ui/models/row_list.h"
#include "ui/plots/plot_view.h"
#include "ui/session/session.h"

class QComboBox;
class QGridLayout;
class QLabel;

namespace tracelane::ui {

class LatestJob;
class Placeholder;
class SelectionScope;

// Latency, size and load plots of the operations in the selection.
class PlotsPage : public QWidget {
    Q_OBJECT

public:
    explicit PlotsPage(Session& session, QWidget* parent = nullptr);

protected:
    void changeEvent(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    struct Plotted {
        RowList list;
        std::vector<std::vector<PlotSeries>> plots;
    };

    QWidget* makePlots();
    void arrangePlots();
    void listSources();
    void refresh();
    void present(Plotted plotted, bool isNarrowed);
    void showLegend();
    void pick(const PlotView& plot, double from, double to);

    Session& session_;
    QComboBox* source_;
    QLabel* caption_;
    QLabel* legend_;
    QGridLayout* grid_ = nullptr;
    std::vector<PlotView*> plots_;
    SelectionScope* scope_;
    LatestJob* job_;
    LatestJob* pickJob_;
    Placeholder* body_;
    RowList list_;
    std::vector<Category> categories_;
};

}  // namespace tracelane::ui

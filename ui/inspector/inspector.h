#pragma once

#include "ui/inspector/inspection.h"

#include <QWidget>

class QLabel;
class QMenu;
class QScrollArea;
class QToolButton;

namespace tracelane::ui {

class ExplanationView;
class HexView;
class LatestJob;
class NodeTree;
class Placeholder;
class Refresher;

// Everything about the current item: why it took its time, fields, decoded details, relatives, call chain, raw bytes.
// While there is none, the worst finding stands in for it.
class Inspector : public QWidget {
    Q_OBJECT

public:
    explicit Inspector(Session& session, QWidget* parent = nullptr);

signals:
    void fieldMenuOpening(QMenu* menu, tracelane::Item item, const QString& column);

private:
    QWidget* makeHeading();
    [[nodiscard]] Item subject() const;
    [[nodiscard]] bool isUpToDate() const;  // Else what it shows is gone, and about to be replaced.
    void forget();
    void refresh();
    void moveOn(Item before);
    void present();
    void presentHeading(Item item);
    void showBytesOf(const Node* node);

    Session& session_;
    QLabel* title_;
    QLabel* place_;
    QLabel* prose_;
    ExplanationView* why_;
    QToolButton* zoom_;
    QToolButton* selectDuring_;
    QToolButton* selectAround_;
    NodeTree* tree_;
    QScrollArea* scrolling_;
    HexView* bytes_;
    Placeholder* body_ = nullptr;
    LatestJob* job_;
    Refresher* refresher_;
    Inspection inspection_;
    std::weak_ptr<const Document> document_;
};

}  // namespace tracelane::ui

#pragma once

#include "ui/session/session.h"

class QMenu;

// What a right click offers, wherever the item or the field is shown.
namespace tracelane::ui {

// Filter on it, exclude it, add it as a column, colour by it, copy it.
void addFieldActions(QMenu& menu, Session& session, Item item, const std::string& columnName);

// Zoom to it, select its time or the burst around it.
void addPlaceActions(QMenu& menu, Session& session, Item item);

}  // namespace tracelane::ui

#pragma once

#include "ui/shell/open_request.h"
#include "ui/window/file_stamp.h"

#include <QFileDialog>
#include <QTimer>

class QMenu;

namespace tracelane::ui {

class Banner;
class Loader;
class Shell;

// Which recording is open: browse, recent files, reload and close. It also offers a reload when the file changes, and
// asks for formats when the recording has lost its own.
class FileActions : public QObject {
    Q_OBJECT

public:
    FileActions(Shell& window, Loader& loader, Banner& offers, QMenu& menu);

    void browse();

private:
    void fillRecent(QMenu& menu);
    void reload();
    void reloadWith(std::filesystem::path OpenRequest::* source, const QString& title, QFileDialog::FileMode mode);
    void chooseFormats(QFileDialog::FileMode mode);
    void chooseMember(const OpenRequest& request, const std::vector<std::string>& members, const QString& refusal);
    void noteOpened();
    void checkFile();

    Shell& window_;
    Loader& loader_;
    Banner& offers_;
    QTimer watch_;
    FileStamp announced_;  // The state of the file that the user knows of.
};

}  // namespace tracelane::ui

#include "ui/record/record_dialog.h"

#include "ui/session/plain_text.h"
#include "ui/theme/icons.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/file_dialogs.h"

#include <QComboBox>
#include <QDateTime>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QStandardPaths>

namespace tracelane::ui {

RecordDialog::RecordDialog(QWidget* parent)
    : QDialog(parent), phone_(new QComboBox), preset_(new QComboBox), file_(new QLineEdit), obstacle_(makeLabel()),
      start_(new QPushButton(icon("record"), tr("Record")))
{
    setObjectName("recordDialog");
    setWindowTitle(tr("Record a phone"));
    phone_->setObjectName("recordPhone");
    phone_->setPlaceholderText(tr("None"));
    preset_->setObjectName("recordPreset");
    preset_->addItems(
        {tr("Storage: files, requests and device commands"), tr("Stalls: the same, and why each thread waited")});
    file_->setObjectName("recordFile");
    obstacle_->setObjectName("recordObstacle");
    obstacle_->setWordWrap(true);
    obstacle_->setAlignment(Qt::AlignTop);
    obstacle_->setMinimumHeight(3 * fontMetrics().lineSpacing());
    start_->setObjectName("startRecording");

    auto* browse = new QPushButton(tr("Choose…"));
    browse->setAutoDefault(false);
    auto* fileRow = new QHBoxLayout;
    fileRow->addWidget(file_);
    fileRow->addWidget(browse);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    buttons->addButton(start_, QDialogButtonBox::AcceptRole);
    buttons->button(QDialogButtonBox::Cancel)->setAutoDefault(false);
    start_->setDefault(true);
    auto* form = new QFormLayout(this);
    form->addRow(tr("&Phone"), phone_);
    form->addRow(tr("&Events"), preset_);
    form->addRow(tr("Save as"), fileRow);
    form->addRow(obstacle_);
    form->addRow(buttons);
    setMinimumWidth(80 * fontMetrics().averageCharWidth());

    connect(browse, &QPushButton::clicked, this, [this] {
        askToSave(this, tr("Save the recording as"), tr("Recordings (*.dat)"), toPath(file_->text()),
                  [this](const std::filesystem::path& path) {
                      confirmed_ = path;
                      file_->setText(fromPath(path));
                      checkChoice();
                  });
    });
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(phone_, &QComboBox::activated, this, &RecordDialog::checkChoice);
    connect(file_, &QLineEdit::textEdited, this, &RecordDialog::checkChoice);
    connect(&listing_, &LatestJob::failed, this, &RecordDialog::showObstacle);
    connect(&nextLook_, &QTimer::timeout, this, &RecordDialog::lookForPhones);
}

void RecordDialog::ask()
{
    QDir folder = file_->text().isEmpty() ? QStandardPaths::writableLocation(QStandardPaths::DocumentsLocation)
                                          : QFileInfo(file_->text()).absolutePath();
    if (!folder.exists())
        folder = QDir::home();
    file_->setText(folder.filePath(QDateTime::currentDateTime().toString("'phone-'yyyy-MM-dd-hhmmss'.dat'")));
    confirmed_.clear();
    showObstacle(tr("Looking for phones…"));
    open();
    lookForPhones();
    nextLook_.start(std::chrono::seconds(2));
}

void RecordDialog::hideEvent(QHideEvent* event)
{
    nextLook_.stop();
    listing_.cancel();
    QDialog::hideEvent(event);
}

record::Options RecordDialog::options() const
{
    return {.output = toPath(QFileInfo(file_->text()).absoluteFilePath()),
            .phone = phone_->currentData().toString().toStdString(),
            .preset = record::Preset(preset_->currentIndex()),
            .isWatched = true};
}

void RecordDialog::lookForPhones()
{
    if (!listing_.isRunning())
        listing_.start(record::listPhones,
                       [this](std::vector<record::Phone> phones) { showPhones(std::move(phones)); });
}

void RecordDialog::showPhones(std::vector<record::Phone> phones)
{
    if (phones != phones_) {
        phones_ = std::move(phones);
        const QVariant chosen = phone_->currentData();
        phone_->clear();
        for (const record::Phone& phone : phones_) {
            const QString serial = plainText(phone.serial);
            phone_->addItem(phone.model.empty() ? serial : tr("%1 (%2)").arg(plainText(phone.model), serial),
                            QString::fromStdString(phone.serial));
        }
        phone_->setCurrentIndex(std::max(0, phone_->findData(chosen)));
    }
    checkChoice();
}

void RecordDialog::checkChoice()
{
    const record::Options chosen = options();
    try {
        std::ignore = record::choosePhone(phones_, *chosen.phone);
    } catch (const Error& obstacle) {
        showObstacle(QString::fromUtf8(obstacle.what()));
        return;
    }
    if (file_->text().isEmpty())
        showObstacle(tr("Type the name of the file to record into."));
    else if (chosen.output != confirmed_ && QFileInfo::exists(file_->text()))
        showObstacle(tr("That file exists. Give another name, or pick it with Choose… to replace it."));
    else
        showObstacle({});
}

void RecordDialog::showObstacle(const QString& text)
{
    obstacle_->setText(text.isEmpty() ? tr("The phone needs root. Nothing is installed on it, and its settings are put "
                                           "back when the recording ends.")
                                      : text);
    obstacle_->setForegroundRole(text.isEmpty() ? QPalette::PlaceholderText : QPalette::WindowText);
    start_->setEnabled(text.isEmpty());
}

}  // namespace tracelane::ui

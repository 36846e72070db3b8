#include "core/sql/virtual_table.h"

#include "core/sql/sql_query.h"
#include "core/sql/stored_cells.h"
#include "core/sql/tokens.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <fmt/format.h>
#include <numeric>

namespace tracelane {
namespace {

// SQLite's column 0 is `file`, and the table's own follow it.
struct TableDefinition {
    Connection& connection;
    std::string name;
    std::vector<Column> columns;
    double rowsInOne = 0;

    [[nodiscard]] std::vector<Column> named(std::vector<Column> own) const
    {
        return withSqlNames(std::move(own),
                            connection.recordings.size() > 1 ? std::set<std::string>{"file"} : std::set<std::string>());
    }

    // The fields of an event differ from kernel to kernel, so every recording is asked. Other tables are alike in all.
    void gatherColumns()
    {
        for (std::size_t index = 0; index < connection.recordings.size(); ++index) {
            const auto recording = connection.recordings.at(index);
            const SqlTable* table = recording ? recording->find(name) : nullptr;
            if (!table)
                continue;
            if (columns.empty())
                rowsInOne = static_cast<double>(table->make(connection.job)->rowCount);
            for (Column& column : named(table->columns(connection.job))) {
                if (std::ranges::find(columns, column.name, &Column::name) != columns.end())
                    continue;
                column.get = ColumnReader(sqlTypeOf(column));
                column.symbols = column.symbols ? std::make_shared<SymbolTable>(*column.symbols) : nullptr;
                columns.push_back(std::move(column));
            }
            if (table->kind != SqlTable::Kind::EventType)
                return;
        }
    }

    [[nodiscard]] std::string declaration() const
    {
        const bool hasOwnFile = std::ranges::find(columns, "file", &Column::name) != columns.end();
        std::string sql = fmt::format("CREATE TABLE x({} TEXT {}", hasOwnFile ? "\"recording's file\"" : "file",
                                      connection.recordings.size() > 1 ? "" : "HIDDEN");
        for (const Column& column : columns) {
            sql += fmt::format(", {} {}({})", quotedSqlName(column.name), sqlTypeName(column.get.type()),
                               connection.declaredColumns.size());
            connection.declaredColumns.push_back(column);
        }
        return sql + ")";
    }
};

// One way that SQLite has asked to read a table.
struct TableUse {
    ScanPlan plan;
    bool picksFile = false;  // The operand after those of the constraints is the file's name.
    std::uint64_t columnMask = 0;
    std::vector<bool> hasRead;                                 // For each recording.
    std::map<std::size_t, std::shared_ptr<RowFinder>> copies;  // Of the recordings that it keeps coming back to.

    // The last bit stands for all further columns.
    [[nodiscard]] bool reads(std::size_t column) const
    {
        return (columnMask >> std::min<std::size_t>(column + 1, 63) & 1) != 0;
    }
};

std::optional<ScanPlan::Constraint::Kind> boundOf(int operation)
{
    using enum ScanPlan::Constraint::Kind;
    switch (operation) {
    case SQLITE_INDEX_CONSTRAINT_EQ:
        return Equal;
    case SQLITE_INDEX_CONSTRAINT_GT:
    case SQLITE_INDEX_CONSTRAINT_GE:
        return AtLeast;
    case SQLITE_INDEX_CONSTRAINT_LT:
    case SQLITE_INDEX_CONSTRAINT_LE:
        return AtMost;
    default:
        return std::nullopt;
    }
}

struct VirtualTable : sqlite3_vtab {
    explicit VirtualTable(const TableDefinition& defined) : sqlite3_vtab{}, definition(defined) {}

    void plan(sqlite3_index_info& request)
    {
        const std::size_t files = definition.connection.recordings.size();
        request.idxNum = static_cast<int>(uses.size());
        TableUse& use = uses.emplace_back(TableUse{.columnMask = request.colUsed, .hasRead = std::vector<bool>(files)});
        takeConstraints(request, use);

        // Groups that come in order spare SQLite its own sort. Recordings follow each other, which groups them too.
        std::vector<ScanPlan::SortTerm> order;
        bool staysInFile = files == 1;
        bool isOnColumns = request.nOrderBy > 0;
        for (const auto& term : std::span(request.aOrderBy, static_cast<std::size_t>(request.nOrderBy))) {
            if (term.iColumn > 0)
                order.push_back({static_cast<std::size_t>(term.iColumn - 1), term.desc != 0});
            isOnColumns &= term.iColumn >= 0;
            staysInFile |= use.picksFile || (term.iColumn == 0 && sqlite3_vtab_distinct(&request) == 1);
        }
        const bool canOrder = isOnColumns && staysInFile;
        request.orderByConsumed = use.plan.settle(canOrder ? order : decltype(order)()) && canOrder ? 1 : 0;

        const double fileCount = use.picksFile ? 1 : static_cast<double>(files);
        const double rows = use.plan.estimateRows(definition.rowsInOne);
        const double search = use.plan.varies() ? std::log2(definition.rowsInOne + 2) : definition.rowsInOne / 16;
        const double opening = fileCount > 1 ? definition.rowsInOne + 1000 : 0;
        request.estimatedRows = std::llround(rows * fileCount);
        request.estimatedCost = (opening + search + rows) * fileCount;
    }

    static void takeConstraints(sqlite3_index_info& request, TableUse& use)
    {
        int fileConstraint = -1;
        for (int at = 0; at < request.nConstraint; ++at) {
            const auto& constraint = request.aConstraint[at];
            const auto kind = boundOf(constraint.op);
            if (!constraint.usable || !kind || sqlite3_stricmp(sqlite3_vtab_collation(&request, at), "BINARY") != 0)
                continue;
            sqlite3_value* literal = nullptr;
            if (constraint.iColumn > 0) {
                use.plan.constraints.push_back({static_cast<std::size_t>(constraint.iColumn - 1), *kind,
                                                sqlite3_vtab_rhs_value(&request, at, &literal) != SQLITE_OK});
                request.aConstraintUsage[at].argvIndex = static_cast<int>(use.plan.constraints.size());
            } else if (constraint.iColumn == 0 && constraint.op == SQLITE_INDEX_CONSTRAINT_EQ) {
                fileConstraint = at;
            }
        }
        use.picksFile = fileConstraint >= 0;
        if (use.picksFile)
            request.aConstraintUsage[fileConstraint].argvIndex = static_cast<int>(use.plan.constraints.size()) + 1;
    }

    // The recording's table under the declared columns. One that it lacks is null.
    [[nodiscard]] Table partOf(const OpenRecording& recording, const TableUse& use) const
    {
        Connection& connection = definition.connection;
        Table part{.columns = definition.columns};
        const SqlTable* source = recording.find(definition.name);
        if (!source)
            return part;
        const TablePtr table = source->make(connection.job);
        part.rowCount = table->rowCount;
        part.sortedByStart = table->sortedByStart;
        if (table->rowCount == 0 && !source->whyEmpty.empty() && connection.recordings.size() == 1)
            connection.whyEmpty.insert(fmt::format("{} has no rows. {}", definition.name, source->whyEmpty));
        const std::vector<Column> own = definition.named(table->columns);
        for (std::size_t at = 0; at < part.columns.size(); ++at) {
            const auto found = std::ranges::find(own, part.columns[at].name, &Column::name);
            if (found == own.end() || !use.reads(at))
                continue;
            part.columns[at] = *found;
            if (!found->hint.empty() && table->rowCount > 0)
                connection.columnsByHint[found->hint].insert(definition.name + '.' + found->name);
        }
        return part;
    }

    const TableDefinition& definition;
    std::deque<TableUse> uses;
};

Table storedCopyOf(Table table, const TableUse& use, const Job& job)
{
    std::vector<Row> rows(table.rowCount);
    std::iota(rows.begin(), rows.end(), 0);
    for (std::size_t at = 0; at < table.columns.size(); ++at) {
        if (!use.reads(at))
            continue;
        job.checkStop();
        const auto stored = std::make_shared<StoredCells>();
        table.columns[at].get.forEach(rows, [&](std::size_t, const ValueView& cell) { stored->add(cell); });
        table.columns[at].get = StoredCells::reader(stored);
        table.columns[at].symbols = nullptr;
    }
    return table;
}

class TableCursor : public sqlite3_vtab_cursor {
public:
    explicit TableCursor(VirtualTable& table)
        : sqlite3_vtab_cursor{}, connection(table.definition.connection), table_(table),
          batches_(table.definition.columns.size())
    {
    }

    void start(std::size_t use, std::span<sqlite3_value*> operands)
    {
        use_ = &table_.uses[use];
        operands_.clear();
        for (sqlite3_value* operand : operands)
            operands_.push_back(Value::copy(cellOf(operand)));
        const Recordings& recordings = connection.recordings;
        const bool isNamed = use_->picksFile && operands_.back().isText();
        file_ = isNamed ? recordings.indexOf(operands_.back().text()) : 0;
        endFile_ = isNamed ? std::min(file_ + 1, recordings.size()) : recordings.size();
        views_.assign(operands_.begin(), operands_.end() - (use_->picksFile ? 1 : 0));
        enterFile();
    }

    [[nodiscard]] bool isAtEnd() const { return file_ == endFile_; }
    [[nodiscard]] sqlite3_int64 rowId() const { return static_cast<sqlite3_int64>(file_ << 32 | batchRows_[inBatch_]); }

    void next()
    {
        if (++inBatch_ < batchRows_.size() || takeBatch())
            return;
        ++file_;
        enterFile();
    }

    void give(sqlite3_context* context, std::size_t column)
    {
        const ValueView cell = column == 0 ? Bytes(connection.recordings.name(file_)) : cellAt(column - 1);
        if (cell.isInteger())
            sqlite3_result_int64(context, cell.integer());
        else if (cell.isReal())
            sqlite3_result_double(context, cell.real());
        else if (cell.isText())
            sqlite3_result_text64(context, cell.text().empty() ? "" : cell.text().data(), cell.text().size(),
                                  SQLITE_TRANSIENT, SQLITE_UTF8);
    }

    Connection& connection;

private:
    ValueView cellAt(std::size_t column)
    {
        if (batches_[column].cells.empty())
            finder_->table().columns[column].get.read(batchRows_, batches_[column]);
        return batches_[column].cells[inBatch_];
    }

    // Batches start small, since a join often wants only a row or two.
    bool takeBatch()
    {
        const std::size_t size = std::clamp<std::size_t>(taken_, 4, CellBatch::usualSize);
        batchRows_.resize(std::min(size, rows_.size() - taken_));
        for (Row& row : batchRows_)
            row = rows_[taken_++];
        for (CellBatch& batch : batches_)
            batch.cells.clear();
        inBatch_ = 0;
        return !batchRows_.empty();
    }

    // Goes to the first row in this recording or a later one.
    void enterFile()
    {
        for (; !isAtEnd(); ++file_) {
            if (!openFile())
                continue;
            rows_ = finder_->find(views_, connection.job);
            taken_ = 0;
            if (takeBatch())
                return;
        }
        letGo();
    }

    // A join across recordings would open each again for every row, so the second time its columns are copied.
    bool openFile()
    {
        letGo();
        if (const auto copy = use_->copies.find(file_); copy != use_->copies.end()) {
            finder_ = copy->second;
            return true;
        }
        recording_ = connection.recordings.at(file_);
        if (!recording_)
            return false;
        std::shared_ptr<RowFinder>& known = recording_->finders[use_];
        if (!known) {
            Table part = table_.partOf(*recording_, *use_);
            const bool isBack = use_->hasRead[file_];
            known = std::make_shared<RowFinder>(isBack ? storedCopyOf(std::move(part), *use_, connection.job) : part,
                                                use_->plan);
            if (isBack)
                use_->copies[file_] = known;
            use_->hasRead[file_] = true;
        }
        finder_ = known;
        return true;
    }

    void letGo()
    {
        rows_ = {};
        finder_.reset();
        recording_.reset();
    }

    VirtualTable& table_;
    TableUse* use_ = nullptr;
    std::vector<Value> operands_;
    std::vector<ValueView> views_;
    std::size_t file_ = 0;
    std::size_t endFile_ = 0;
    std::shared_ptr<OpenRecording> recording_;
    std::shared_ptr<RowFinder> finder_;
    RowList rows_;
    std::size_t taken_ = 0;
    std::vector<Row> batchRows_;
    std::size_t inBatch_ = 0;
    std::vector<CellBatch> batches_;  // For each column; empty until it is asked for.
};

template <typename Work>
int withCursor(sqlite3_vtab_cursor* base, const Work& work)
{
    auto& cursor = *static_cast<TableCursor*>(base);
    return cursor.connection.guarded([&] { work(cursor); });
}

// Without xCreate, the module is itself the table.
sqlite3_module makeTableModule()
{
    sqlite3_module module{};
    module.xConnect = [](sqlite3* database, void* data, int, const char* const*, sqlite3_vtab** made, char**) {
        const auto& definition = *static_cast<const TableDefinition*>(data);
        return definition.connection.guarded([&] {
            if (sqlite3_declare_vtab(database, definition.declaration().c_str()) != SQLITE_OK)
                throw SqlError(fmt::format("{} cannot be queried: {}.", definition.name, sqlite3_errmsg(database)));
            *made = new VirtualTable(definition);
        });
    };
    module.xDisconnect = [](sqlite3_vtab* table) {
        delete static_cast<VirtualTable*>(table);
        return SQLITE_OK;
    };
    module.xBestIndex = [](sqlite3_vtab* base, sqlite3_index_info* request) {
        auto& table = *static_cast<VirtualTable*>(base);
        return table.definition.connection.guarded([&] { table.plan(*request); });
    };
    module.xOpen = [](sqlite3_vtab* base, sqlite3_vtab_cursor** made) {
        auto& table = *static_cast<VirtualTable*>(base);
        return table.definition.connection.guarded([&] { *made = new TableCursor(table); });
    };
    module.xClose = [](sqlite3_vtab_cursor* cursor) {
        delete static_cast<TableCursor*>(cursor);
        return SQLITE_OK;
    };
    module.xFilter = [](sqlite3_vtab_cursor* base, int use, const char*, int count, sqlite3_value** operands) {
        return withCursor(base, [&](TableCursor& cursor) {
            cursor.start(static_cast<std::size_t>(use), {operands, static_cast<std::size_t>(count)});
        });
    };
    module.xNext = [](sqlite3_vtab_cursor* base) {
        return withCursor(base, [](TableCursor& cursor) { cursor.next(); });
    };
    module.xEof = [](sqlite3_vtab_cursor* cursor) { return static_cast<TableCursor*>(cursor)->isAtEnd() ? 1 : 0; };
    module.xColumn = [](sqlite3_vtab_cursor* base, sqlite3_context* context, int column) {
        return withCursor(base, [&](TableCursor& cursor) { cursor.give(context, static_cast<std::size_t>(column)); });
    };
    module.xRowid = [](sqlite3_vtab_cursor* base, sqlite3_int64* id) {
        return withCursor(base, [&](const TableCursor& cursor) { *id = cursor.rowId(); });
    };
    return module;
}

}  // namespace

bool addVirtualTable(Connection& connection, const std::string& name)
{
    static const sqlite3_module module = makeTableModule();
    auto definition = std::make_unique<TableDefinition>(TableDefinition{connection, name});
    definition->gatherColumns();
    const auto destroy = [](void* data) { delete static_cast<TableDefinition*>(data); };
    return !definition->columns.empty() && sqlite3_create_module_v2(connection.handle(), name.c_str(), &module,
                                                                    definition.release(), destroy) == SQLITE_OK;
}

}  // namespace tracelane

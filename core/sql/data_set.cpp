#include "core/sql/data_set.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/export/table_export.h"
#include "core/io/gzip_output.h"
#include "core/query/row_chunks.h"
#include "core/query/spelling.h"
#include "core/sql/schema.h"

#include <algorithm>
#include <array>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <fstream>
#include <nlohmann/json.hpp>

namespace tracelane {
namespace {

constexpr int dataSetVersion = 1;

// FNV-1a. It names files that other machines and later releases look for, so it must never change.
std::string digestOf(std::string_view text)
{
    std::uint64_t hash = 0xcbf29ce484222325;
    for (const char byte : text)
        hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
    return fmt::format("{:016x}", hash);
}

std::string lastingNameOf(const std::filesystem::path& recording)
{
    std::error_code unresolved;
    return pathText(std::filesystem::weakly_canonical(std::filesystem::absolute(recording, unresolved), unresolved));
}

void makeFolder(const std::filesystem::path& folder)
{
    std::error_code error;
    std::filesystem::create_directories(folder, error);
    if (std::error_code missing; !std::filesystem::is_directory(folder, missing)) {
        throw Error(pathText(folder), fmt::format("the folder cannot be made ({})", error.message()),
                    "Choose a place that you may write to");
    }
}

void writeWhole(const std::filesystem::path& file, Bytes text)
{
    FileOutput output(file);
    output.write(text);
    output.commit();
}

// Names that DuckDB and Spark both know. Each type can hold the values of those before it.
std::string_view storedTypeOf(const Column& column, std::size_t rowCount, const Job& job)
{
    constexpr std::array<std::string_view, 4> names{"BIGINT", "DECIMAL(20,0)", "DOUBLE", "STRING"};
    const ColumnType declared = sqlTypeOf(column);
    if (declared == ColumnType::Text)
        return names.back();
    const RowChunks chunks(RowSet::all(rowCount));
    std::vector<std::size_t> widest(chunks.size() + 1, declared == ColumnType::Real ? 2 : 0);
    parallelFor(chunks.size(), job, [&](std::size_t chunk) {
        std::size_t needed = 0;
        chunks.forEachCell(chunk, column.get, [&](Row, const ValueView& cell) {
            const bool isHuge = cell.isUnsigned() && cell.integer() < 0;
            needed = std::max<std::size_t>(needed, cell.isText() ? 3 : cell.isReal() ? 2 : isHuge ? 1 : 0);
        });
        widest[chunk] = needed;
    });
    return names[std::ranges::max(widest)];
}

// A schema is named by its content, so recordings that agree share one, and writers never undo each other's.
void writeSchema(const std::filesystem::path& folder, const Table& table, const Job& job)
{
    nlohmann::ordered_json columns = nlohmann::ordered_json::array();
    for (const Column& column : table.columns)
        columns.push_back({{"name", column.name}, {"type", storedTypeOf(column, table.rowCount, job)}});
    const std::string text = nlohmann::ordered_json{{"version", dataSetVersion}, {"columns", columns}}.dump(1) + '\n';
    const std::filesystem::path file = folder / fmt::format("_schema-{}.json", digestOf(text));
    if (std::error_code missing; !std::filesystem::exists(file, missing))
        writeWhole(file, text);
}

void writePart(const std::filesystem::path& folder, const std::string& id, const Table& table, const Trace& trace,
               const Job& job)
{
    makeFolder(folder);
    writeSchema(folder, table, job);

    // Empty tables share one file, so that a reader finds the table, and a fleet leaves no heap of empty files.
    const std::filesystem::path part = folder / (id + ".jsonl.gz");
    const std::filesystem::path target = table.rowCount > 0 ? part : folder / "empty.jsonl.gz";
    std::error_code missing;
    if (table.rowCount == 0) {
        std::filesystem::remove(part, missing);
        if (std::filesystem::exists(target, missing))
            return;
    }
    FileOutput file(target);
    GzipOutput packed(file);
    exportRows(table, RowSet::all(table.rowCount), {.format = ExportFormat::Jsonl}, packed, job);
    trace.checkUnchanged();
    packed.commit();
}

std::filesystem::path folderOfTable(const std::filesystem::path& root, std::string_view name)
{
    return root / fmt::format("table={}", name);
}

}  // namespace

DataSet::DataSet(std::filesystem::path folder, const std::vector<std::string>& only, std::string settings)
    : folder_(std::move(folder)), settings_(std::move(settings))
{
    std::ranges::transform(only, std::back_inserter(only_), sqlNameOf);
    std::ranges::sort(only_);
    makeFolder(folder_ / "_done");
}

std::string DataSet::stampOf(const std::filesystem::path& recording) const
{
    const std::string name = pathText(recording);
    std::error_code unknown;
    std::filesystem::path file = recording;
    if (!std::filesystem::exists(file, unknown))
        file = pathFromText(name.substr(0, name.find("::")));  // The archive that holds it.
    if (std::filesystem::is_directory(file, unknown))
        file /= "data";
    if (name == "-" || !std::filesystem::is_regular_file(file, unknown))
        return "";
    return digestOf(fmt::format("{}\n{} {}\n{} {}\n{}", lastingNameOf(recording),
                                std::filesystem::file_size(file, unknown),
                                std::filesystem::last_write_time(file, unknown).time_since_epoch().count(),
                                TRACELANE_VERSION, fmt::join(only_, ","), settings_));
}

bool DataSet::has(const std::string& stamp) const
{
    std::string id;
    std::error_code missing;
    return !stamp.empty() && std::ifstream(folder_ / "_done" / stamp) >> id &&
           std::filesystem::exists(folderOfTable(folder_, recordingsTableName) / (id + ".jsonl.gz"), missing);
}

std::vector<std::string> DataSet::add(const std::filesystem::path& recording, const std::string& stamp,
                                      const Document& document, const Job& job) const
{
    // Two machines may each have a /data/perf.data, while a file that was copied again in full is still the same run.
    const Trace& trace = document.trace();
    const std::string id = digestOf(fmt::format("{}\n{}", lastingNameOf(recording), trace.range().start));
    const auto constant = [](const char* name, const std::string& text) {
        return Column{name, name, Unit::Text, [text](Row) { return Bytes(text); }};
    };

    // The recording's own row comes last, and so tells a reader that the rest is there.
    std::vector<SqlTable> tables = sqlTables(document);
    std::ranges::stable_partition(tables, [](const SqlTable& table) { return table.name != recordingsTableName; });
    std::vector<std::string> lacking = only_;
    for (const SqlTable& table : tables) {
        const bool isUsual = table.kind == SqlTable::Kind::Analysis || table.kind == SqlTable::Kind::EventType;
        const bool isNamed = std::erase(lacking, table.name) > 0 || table.name == recordingsTableName;
        if (!isNamed && !(only_.empty() && isUsual && !table.isSilent))
            continue;
        const TablePtr made = table.make(job);
        const bool isEventType = table.kind == SqlTable::Kind::EventType;
        Table part{.rowCount = made->rowCount, .columns = withSqlNames(made->columns, {"recording", "file", "table"})};
        part.columns.insert(part.columns.begin(), {constant("recording", id), constant("file", pathText(recording))});
        writePart(folderOfTable(folder_, isEventType || made->name.empty() ? table.name : made->name), id, part, trace,
                  job);
    }
    if (!stamp.empty())
        writeWhole(folder_ / "_done" / stamp, id + '\n');
    std::vector<std::string> names;
    std::ranges::transform(tables, std::back_inserter(names), &SqlTable::name);
    for (std::string& name : lacking)
        name = fmt::format("It has no table {}.{}", name, suggestNearest(name, names));
    return lacking;
}

}  // namespace tracelane

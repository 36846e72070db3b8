#include "core/record/mentions.h"

#include <fmt/format.h>

namespace tracelane::record {
namespace {

std::optional<Field> firstInteger(const EventFormat& format, std::initializer_list<std::string_view> names)
{
    for (const std::string_view name : names) {
        if (const Field* field = format.integerField(name))
            return *field;
    }
    return std::nullopt;
}

bool printsSymbols(const EventFormat& format)
{
    return std::ranges::any_of(std::initializer_list<Bytes>{"%ps", "%pS", "%pf", "%pF"},
                               [&](Bytes conversion) { return format.source.find(conversion) != std::string::npos; });
}

std::uint64_t unsignedValue(const Field& field, Bytes payload)
{
    return static_cast<std::uint64_t>(field.integer(payload).value_or(0));
}

}  // namespace

Mentions::Fields Mentions::bind(const EventFormat& format)
{
    Fields fields;
    fields.device = firstInteger(format, {"dev", "s_dev"});
    if (fields.device)
        fields.inode = firstInteger(format, {"ino", "i_ino", "nid"});
    fields.deletesInode = format.name == "ext4_free_inode" || format.name == "f2fs_evict_inode";
    fields.links = firstInteger(format, {"nlink"});
    if (const Field* callers = format.field("caller"); callers && format.name == "kernel_stack") {
        fields.stack = *callers;
    } else if (printsSymbols(format)) {
        std::ranges::copy_if(format.fields, std::back_inserter(fields.addresses), [&](const Field& field) {
            return field.kind == Field::Kind::Integer && field.size == format.abi.longSize && !field.isSigned;
        });
    }
    if (const Field* name = format.textField(format.name == "task_rename" ? "newcomm" : "comm");
        name && format.system == "task") {
        fields.newName = *name;
        fields.tid = firstInteger(format, {"pid", "common_pid"});
        fields.cloneFlags = firstInteger(format, {"clone_flags"});
    }
    return fields;
}

Mentions::Mentions(const FileDescription& description) : abi_(description.page.abi)
{
    for (const auto& [system, texts] : description.formats) {
        for (const std::string& text : texts) {
            try {
                const EventFormat format = parseEventFormat(system, text, abi_);
                fieldsById_[format.id] = bind(format);
            } catch (const Malformed&) {
                continue;  // Its events are recorded all the same, and the reader reports them.
            }
        }
    }
}

bool Mentions::canHaveAddresses() const
{
    return std::ranges::any_of(fieldsById_,
                               [](const auto& entry) { return entry.second.stack || !entry.second.addresses.empty(); });
}

void Mentions::observe(std::uint64_t time, Bytes payload)
{
    constexpr std::size_t commonBytes = 8;
    const auto found = payload.size() < commonBytes ? fieldsById_.end()
                                                    : fieldsById_.find(loadUnchecked<std::uint16_t>(payload.data()));
    if (found == fieldsById_.end())
        return;
    const Fields& fields = found->second;
    if (fields.inode) {
        const bool isDeleted = fields.deletesInode && (!fields.links || fields.links->integer(payload) == 0);
        const auto device = static_cast<std::uint32_t>(unsignedValue(*fields.device, payload));
        (isDeleted ? deletedInodes_ : inodes_)[device].insert(unsignedValue(*fields.inode, payload));
    }
    for (const Field& field : fields.addresses)
        addresses_.insert(unsignedValue(field, payload));
    for (std::size_t at = fields.stack ? fields.stack->offset : payload.size(); at + abi_.longSize <= payload.size();
         at += abi_.longSize) {
        const char* const caller = payload.data() + at;
        addresses_.insert(abi_.longSize == 4 ? loadUnchecked<std::uint32_t>(caller)
                                             : loadUnchecked<std::uint64_t>(caller));
    }
    if (fields.newName && fields.tid)
        observeThread(fields, time, payload);
}

void Mentions::observeThread(const Fields& fields, std::uint64_t time, Bytes payload)
{
    constexpr std::uint64_t cloneThread = 0x10000;
    constexpr std::size_t ownTidOffset = 4;
    const auto tid = static_cast<std::int32_t>(unsignedValue(*fields.tid, payload));
    if (Naming& naming = names_[tid]; time >= naming.time)
        naming = {time, std::string(fields.newName->text(payload).value_or(""))};
    if (fields.cloneFlags && time >= births_[tid].time) {
        births_[tid] = {time, loadUnchecked<std::int32_t>(payload.data() + ownTidOffset),
                        (unsignedValue(*fields.cloneFlags, payload) & cloneThread) != 0};
    }
}

InodesByDevice Mentions::lastingInodes() const
{
    InodesByDevice lasting = inodes_;
    for (const auto& [device, deleted] : deletedInodes_) {
        for (const std::uint64_t inode : deleted)
            lasting[device].erase(inode);
    }
    return lasting;
}

std::string Mentions::usedKallsyms(const SymbolMap& symbols) const
{
    // A symbol ends where the next one starts, so that is kept too.
    std::set<const SymbolMap::Symbol*> used;
    for (const std::uint64_t address : addresses_) {
        if (const SymbolMap::Symbol* symbol = symbols.find(address))
            used.insert({symbol, std::min(symbol + 1, &symbols.symbols().back())});
    }
    std::string text;
    for (const SymbolMap::Symbol* symbol : used) {
        text += fmt::format("{:016x} t {}", symbol->address, symbol->name);
        text += symbol->module.empty() ? "\n" : fmt::format("\t[{}]\n", symbol->module);
    }
    return text;
}

void Mentions::addThreadsTo(FileDescription& description) const
{
    for (const auto& [tid, naming] : names_)
        description.lastThreadNames[tid] = naming.name;

    std::vector<std::pair<std::int32_t, Birth>> births(births_.begin(), births_.end());
    std::ranges::sort(births, {}, [](const auto& birth) { return birth.second.time; });
    auto& threads = description.notes.threads;
    for (const auto& [tid, birth] : births) {
        const auto parent = threads.find(birth.parentTid);
        std::optional<std::int32_t> pid = tid;
        if (birth.isThread)
            pid = parent == threads.end() ? std::nullopt : parent->second.pid;
        // One number cannot tell the processes of two threads that had the tid in turn.
        if (const auto [thread, isNew] = threads.insert({tid, {pid}}); !isNew && thread->second.pid != pid)
            thread->second.pid.reset();
    }
}

}  // namespace tracelane::record

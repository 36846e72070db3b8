#include "core/tracepoint/print/field_names.h"

#include "core/base/text_scan.h"

#include <algorithm>

namespace tracelane::print {

namespace {

// The field that is under any casts and, if masks are allowed, under `& CONSTANT`.
const Expression* fieldUnder(const Expression& expression, bool throughMask)
{
    const bool isMask = expression.op == Op::BitAnd && expression.operands[1].op == Op::Constant;
    if (expression.op == Op::Cast || (isMask && throughMask))
        return fieldUnder(expression.operands[0], throughMask);
    return expression.op == Op::FieldValue ? &expression : nullptr;
}

void adoptTable(Field& field, const SymbolTable& table, IntegerType fieldType, IntegerType keyType)
{
    if (!field.symbols.empty())
        return;
    field.symbols = {.isFlags = table.isFlags, .separator = table.separator};
    for (const auto& [key, name] : table.entries) {
        const std::uint64_t value = fieldType.convert(key);
        // A key that the field cannot hold names nothing. -1 for an unsigned field counts, as a cast often joins them.
        const bool fits = keyType.convert(value) == key ||
                          keyType.convert(IntegerType{fieldType.size, !fieldType.isSigned}.convert(key)) == key;
        if (fits && !name.empty())
            field.symbols.entries.push_back({value, name});
    }
}

bool isLabel(const Expression& expression)
{
    return expression.op == Op::String && std::ranges::any_of(expression.text, scan::isLetterOrDigit);
}

}  // namespace

void adoptNames(std::vector<Field>& fields, const Expression& argument)
{
    if (argument.op == Op::Names) {
        if (const Expression* subject = fieldUnder(argument.operands[0], argument.names->isFlags))
            adoptTable(fields[subject->value], *argument.names, subject->type.integer,
                       argument.operands[0].type.integer);
        return;
    }
    const Expression* tested = argument.op == Op::Conditional ? fieldUnder(argument.operands[0], true) : nullptr;
    if (!tested)
        return;
    const Expression& whenSet = argument.operands[1];
    const Expression& whenClear = argument.operands[2];
    Field& field = fields[tested->value];
    if (whenSet.op == Op::Names) {
        // flags ? __print_flags(flags, ...) : "none"
        const Expression* subject = fieldUnder(whenSet.operands[0], true);
        if (!subject || subject->value != tested->value || !field.symbols.empty())
            return;
        adoptNames(fields, whenSet);
        if (!field.symbols.empty() && isLabel(whenClear))
            field.symbols.entries.insert(field.symbols.entries.begin(), {0, whenClear.text});
    } else if (field.cType == "bool" && field.symbols.empty() && isLabel(whenSet) && isLabel(whenClear)) {
        field.symbols.entries = {{0, std::string(scan::trimmed(whenClear.text))},
                                 {1, std::string(scan::trimmed(whenSet.text))}};
    }
}

}  // namespace tracelane::print

#include "core/analysis/ufs/standard_names.h"

#include <fmt/format.h>

namespace tracelane::ufs_names {
namespace {

const SymbolTable& noNames()
{
    static const SymbolTable table;
    return table;
}

const SymbolTable& descriptors()
{
    static const SymbolTable table{{{0, "device"},
                                    {1, "configuration"},
                                    {2, "unit"},
                                    {4, "interconnect"},
                                    {5, "string"},
                                    {7, "geometry"},
                                    {8, "power"},
                                    {9, "health"}}};
    return table;
}

const SymbolTable& flags()
{
    static const SymbolTable table{{
        {0x01, "device init"},
        {0x02, "permanent write protection"},
        {0x03, "power-on write protection"},
        {0x04, "background operations enable"},
        {0x06, "purge enable"},
        {0x0e, "WriteBooster enable"},
        {0x0f, "WriteBooster buffer flush enable"},
        {0x10, "WriteBooster buffer flush during hibern8"},
    }};
    return table;
}

const SymbolTable& attributes()
{
    static const SymbolTable table{{
        {0x00, "boot LU enable"},
        {0x02, "power mode"},
        {0x03, "active ICC level"},
        {0x05, "background operations status"},
        {0x06, "purge status"},
        {0x0a, "reference clock frequency"},
        {0x0d, "exception event control"},
        {0x0e, "exception event status"},
        {0x0f, "seconds passed"},
        {0x18, "case temperature"},
        {0x1c, "WriteBooster flush status"},
        {0x1d, "WriteBooster available buffer size"},
        {0x1e, "WriteBooster buffer lifetime estimate"},
        {0x1f, "WriteBooster current buffer size"},
        {0x30, "timestamp"},
    }};
    return table;
}

}  // namespace

const SymbolTable& transactions()
{
    static const SymbolTable table{{{0x00, "NOP OUT"},
                                    {0x01, "COMMAND"},
                                    {0x02, "DATA OUT"},
                                    {0x04, "TASK REQUEST"},
                                    {0x16, "QUERY REQUEST"},
                                    {0x20, "NOP IN"},
                                    {0x21, "RESPONSE"},
                                    {0x22, "DATA IN"},
                                    {0x24, "TASK RESPONSE"},
                                    {0x31, "READY TO TRANSFER"},
                                    {0x36, "QUERY RESPONSE"},
                                    {0x3f, "REJECT"}}};
    return table;
}

const SymbolTable& wellKnownLuns()
{
    static const SymbolTable table{{{0x81, "REPORT LUNS"}, {0xb0, "boot"}, {0xc4, "RPMB"}, {0xd0, "UFS device"}}};
    return table;
}

const SymbolTable& responses()
{
    static const SymbolTable table{{{0x00, "success"},
                                    {0x01, "failure"},
                                    {0xf6, "not readable"},
                                    {0xf7, "not writable"},
                                    {0xf8, "already written"},
                                    {0xf9, "invalid length"},
                                    {0xfa, "invalid value"},
                                    {0xfb, "invalid selector"},
                                    {0xfc, "invalid index"},
                                    {0xfd, "invalid IDN"},
                                    {0xfe, "invalid opcode"},
                                    {0xff, "general failure"}}};
    return table;
}

const SymbolTable& queryOpcodes()
{
    static const SymbolTable table{{{0, "NOP"},
                                    {1, "read descriptor"},
                                    {2, "write descriptor"},
                                    {3, "read attribute"},
                                    {4, "write attribute"},
                                    {5, "read flag"},
                                    {6, "set flag"},
                                    {7, "clear flag"},
                                    {8, "toggle flag"}}};
    return table;
}

const SymbolTable& idns(std::uint8_t queryOpcode)
{
    if (queryOpcode == 0 || queryOpcode > 8)
        return noNames();
    return queryOpcode <= 2 ? descriptors() : queryOpcode <= 4 ? attributes() : flags();
}

const SymbolTable& attributeValues(std::uint8_t idn)
{
    static const SymbolTable urgencies{{{0, "none"}, {1, "non-critical"}, {2, "performance impact"}, {3, "critical"}}};
    return idn == 0x05 ? urgencies : idn == 0x0d || idn == 0x0e ? exceptions() : noNames();
}

const SymbolTable& taskFunctions()
{
    static const SymbolTable table{{{0x01, "abort task"},
                                    {0x02, "abort task set"},
                                    {0x04, "clear task set"},
                                    {0x08, "logical unit reset"},
                                    {0x80, "query task"},
                                    {0x81, "query task set"}}};
    return table;
}

const SymbolTable& taskResponses()
{
    static const SymbolTable table{
        {{0x00, "complete"}, {0x04, "not supported"}, {0x05, "failed"}, {0x08, "succeeded"}, {0x09, "wrong LUN"}}};
    return table;
}

const SymbolTable& uicCommands()
{
    static const SymbolTable table{{{0x01, "DME_GET"},
                                    {0x02, "DME_SET"},
                                    {0x03, "DME_PEER_GET"},
                                    {0x04, "DME_PEER_SET"},
                                    {0x10, "DME_POWERON"},
                                    {0x11, "DME_POWEROFF"},
                                    {0x12, "DME_ENABLE"},
                                    {0x14, "DME_RESET"},
                                    {0x15, "DME_END_PT_RST"},
                                    {0x16, "DME_LINK_STARTUP"},
                                    {0x17, "DME_HIBER_ENTER"},
                                    {0x18, "DME_HIBER_EXIT"},
                                    {0x1a, "DME_TEST_MODE"}}};
    return table;
}

const SymbolTable& uicAttributes()
{
    static const SymbolTable table = [] {
        SymbolTable made{{
            {0x1560, "PA_ActiveTxDataLanes"},
            {0x1561, "PA_ConnectedTxDataLanes"},
            {0x1568, "PA_TxGear"},
            {0x1569, "PA_TxTermination"},
            {0x156a, "PA_HSSeries"},
            {0x1571, "PA_PWRMode"},
            {0x1580, "PA_ActiveRxDataLanes"},
            {0x1581, "PA_ConnectedRxDataLanes"},
            {0x1583, "PA_RxGear"},
            {0x1584, "PA_RxTermination"},
            {0x1586, "PA_MaxRxPWMGear"},
            {0x1587, "PA_MaxRxHSGear"},
            {0x15a7, "PA_Hibern8Time"},
            {0x15a8, "PA_TActivate"},
            {0x15aa, "PA_Granularity"},
            {0x15d4, "PA_TxHsAdaptType"},
        }};
        for (std::uint64_t at = 0; at < 12; ++at)
            made.entries.push_back({0x15b0 + at, fmt::format("PA_PWRModeUserData{}", at)});
        return made;
    }();
    return table;
}

const SymbolTable& powerModes()
{
    static const SymbolTable table{{{1, "fast"}, {2, "slow"}, {4, "fast auto"}, {5, "slow auto"}, {7, "unchanged"}}};
    return table;
}

const SymbolTable& exceptions()
{
    static const SymbolTable table{.entries = {{0x01, "dynamic capacity"},
                                               {0x02, "system pool"},
                                               {0x04, "urgent background operations"},
                                               {0x08, "too hot"},
                                               {0x10, "too cold"},
                                               {0x20, "WriteBooster"},
                                               {0x40, "throttling"}},
                                   .isFlags = true,
                                   .separator = ", "};
    return table;
}

std::string nameOrHex(const SymbolTable& names, std::uint64_t value)
{
    std::string name = names.nameOf(value);
    return name.empty() ? fmt::format("{:#04x}", value) : name;
}

}  // namespace tracelane::ufs_names

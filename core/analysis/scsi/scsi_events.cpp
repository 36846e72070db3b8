#include "core/analysis/scsi/scsi_events.h"

#include <fmt/format.h>

namespace tracelane {
namespace {

constexpr std::uint8_t hostTimedOut = 0x03;
constexpr std::uint8_t hostAborted = 0x05;
constexpr std::uint8_t hostReset = 0x08;
constexpr std::uint8_t unnamedCode = 0xff;

const SymbolTable& hostStatuses()
{
    static const SymbolTable table{{
        {0x00, "DID_OK"},
        {0x01, "DID_NO_CONNECT"},
        {0x02, "DID_BUS_BUSY"},
        {hostTimedOut, "DID_TIME_OUT"},
        {0x04, "DID_BAD_TARGET"},
        {hostAborted, "DID_ABORT"},
        {0x06, "DID_PARITY"},
        {0x07, "DID_ERROR"},
        {hostReset, "DID_RESET"},
        {0x09, "DID_BAD_INTR"},
        {0x0a, "DID_PASSTHROUGH"},
        {0x0b, "DID_SOFT_ERROR"},
        {0x0c, "DID_IMM_RETRY"},
        {0x0d, "DID_REQUEUE"},
        {0x0e, "DID_TRANSPORT_DISRUPTED"},
        {0x0f, "DID_TRANSPORT_FAILFAST"},
    }};
    return table;
}

// The code that the word after `key` names.
std::optional<std::uint8_t> codeAfter(Bytes text, std::string_view key, const SymbolTable& names)
{
    const std::size_t at = text.find(key);
    if (at == Bytes::npos)
        return std::nullopt;
    text.remove_prefix(at + key.size());
    if (constexpr std::string_view prefix = "SAM_STAT_"; text.starts_with(prefix))
        text.remove_prefix(prefix.size());
    return static_cast<std::uint8_t>(names.valueOf(text.substr(0, text.find(' '))).value_or(unnamedCode));
}

}  // namespace

IoOutcome ScsiResult::outcome() const
{
    switch (host) {
    case 0:
        return scsi::isGood(status) ? IoOutcome::Ok : IoOutcome::Error;
    case hostTimedOut:
        return IoOutcome::TimedOut;
    case hostAborted:
        return IoOutcome::Aborted;
    case hostReset:
        return IoOutcome::Reset;
    default:
        return IoOutcome::Error;
    }
}

std::string ScsiResult::errorText() const
{
    const std::string name = host != 0 ? hostStatuses().nameOf(host) : scsi::statuses().nameOf(status);
    return fmt::format(" with {}status {}", host != 0 ? "host " : "",
                       name.empty() ? fmt::format("{:#04x}", host != 0 ? host : status) : name);
}

std::optional<std::uint32_t> ScsiFields::tagOf(Bytes payload) const
{
    const auto value = tag.withSign(payload);
    return value && *value >= 0 ? std::optional(static_cast<std::uint32_t>(*value)) : std::nullopt;
}

std::optional<ScsiResult> ScsiFields::resultOf(Bytes payload) const
{
    if (const auto value = result(payload))
        return ScsiResult{static_cast<std::uint8_t>(*value >> 16), static_cast<std::uint8_t>(*value)};
    const Bytes text = resultText(payload);
    const auto verdict = codeAfter(text, "host=", hostStatuses());
    const auto status = codeAfter(text, "status=", scsi::statuses());
    return verdict && status ? std::optional(ScsiResult{*verdict, *status}) : std::nullopt;
}

}  // namespace tracelane

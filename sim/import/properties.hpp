#pragma once

#include <functional>

#include "models/broker/options.hpp"
#include "models/history/history.hpp"
#include "sim/import/declarations.hpp"
#include "sim/import/entry.hpp"

/// From Azure's properties to a scenario's keys. Those at their default are left out.
namespace brokersim::importing {

/// Gives the declared name of the queue or topic that a forwarding property names.
using FindDestination = std::function<std::string(const Json& property)>;

/// Also fills `options`.
Entries namespace_entries(const Declaration& declaration, NamespaceOptions& options, Notes& notes);

Entries entity_entries(const Json& properties, Role role, const NamespaceOptions& service_bus,
                       const FindDestination& find_destination, Notes& notes);

/// A rule, without its name.
Entry rule_entry(const Json& properties, Notes& notes);

/// Text with stand-ins, without the braces that mark them.
std::string unmarked(std::string text);

}  // namespace brokersim::importing

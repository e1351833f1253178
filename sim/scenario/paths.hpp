#pragma once

#include <string>
#include <vector>

#include "sim/scenario/section.hpp"

/// Paths that refer to the declared entities. They ignore case, and may be spelled as Azure does.
namespace brokersim::loading {

const EntityDescription* find_entity(const Reader& reader, std::string_view path);

/// The path that `node` gives, without Azure's `/Subscriptions` unless that is part of a declared name.
std::string path_of(const Node& node, const Reader& reader);

/// Whether some entities could not be read, so that one that seems to be missing may not be.
bool entities_are_missing(const Reader& reader);

/// The declared spelling of the queue or topic that `node` names as `path`.
std::string destination_of(const Node& node, const std::string& path, Reader& reader);
Type<std::string> destination();

/// The paths that a consumer's `from` stands for.
std::vector<std::string> sources_of(const Node& node, Reader& reader);

bool is_dead_letter_queue(std::string_view source);

}  // namespace brokersim::loading

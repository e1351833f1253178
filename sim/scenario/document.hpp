#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "sim/scenario/node.hpp"

namespace brokersim::loading {

/// The map in a file, merged over those it includes. With `text`, the file itself is not opened.
/// Problems that leave it readable go to `problems`; the others are thrown.
Node read_document(const std::filesystem::path& path, const std::optional<std::string>& text,
                   std::vector<Problem>& problems);

/// Whether a map that is laid over another is merged key by key. A distribution and the like are one value.
bool merges(std::string_view key, const Node& over);

/// A path is relative to the file that names it, or on the command line to the working folder.
std::filesystem::path named_path(const Node& node);

}  // namespace brokersim::loading

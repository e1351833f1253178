#pragma once

#include <string>
#include <vector>

#include "sim/scenario/node.hpp"

namespace brokersim::loading {

/// Turns YAML into nodes, with aliases and merge keys resolved. Its limit on aliases spans all it parses.
class YamlParser {
 public:
  /// Repeated keys go to `problems`. What ends the reading is thrown.
  explicit YamlParser(std::vector<Problem>& problems) : problems_(problems) {}

  /// Where `start` has line 0, so has every node: the text is part of a command line.
  Node parse(const std::string& written, const Location& start);

 private:
  std::vector<Problem>& problems_;
  std::size_t aliased_ = 0;
};

std::string to_yaml(const Node& node);
std::string to_one_line(const Node& node);

}  // namespace brokersim::loading

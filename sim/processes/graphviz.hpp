// Graphviz runs as a child, as linking it would slow every start of the program.
#pragma once

#include <string>

namespace brokersim {

/// Throws CannotFinish unless `dot` can be run.
void require_graphviz();

/// What `dot -Tsvg` makes of the text. Throws CannotFinish.
std::string lay_out_graphs(const std::string& dot);

}  // namespace brokersim

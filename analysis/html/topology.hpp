#pragma once

#include <functional>
#include <string>

#include "analysis/html/page.hpp"
#include "analysis/html/recorder.hpp"
#include "analysis/results.hpp"

namespace brokersim::html {

/// Turns graphs in Graphviz's language into SVG documents, one after the other.
using LayOut = std::function<std::string(const std::string& dot)>;

/// Producers, entities and consumers as a picture of bounded size.
Section topology_section(const Results& results, const Recorder& recorder, const LayOut& lay_out);

}  // namespace brokersim::html

#pragma once

#include "sim/scenario/section.hpp"
#include "sim/script/steps.hpp"

namespace brokersim::loading {

/// The keys of one kind of step. Those that refer to entities and names are read by `read_script`.
const Section<script::Step>& step_keys(script::StepKind kind);

/// What a step's `expect` can speak of.
script::Subject subject_of(script::StepKind kind);

script::Expected read_expected(Node& node, script::StepKind kind, script::Subject subject, Reader& reader);

}  // namespace brokersim::loading

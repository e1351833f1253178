#include "models/message/value.hpp"

#include <fmt/core.h>

namespace brokersim {
namespace {

struct AsText {
  std::string operator()(Null /*unused*/) const { return "null"; }
  std::string operator()(Time time) const { return fmt::format("{}", seconds(time)); }
  std::string operator()(Duration duration) const { return fmt::format("{}", seconds(duration)); }
  std::string operator()(const auto& value) const { return fmt::format("{}", value); }
};

}  // namespace

std::string to_string(const Value& value) { return std::visit(AsText{}, value); }

}  // namespace brokersim

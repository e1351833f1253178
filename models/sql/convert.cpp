#include "models/sql/convert.hpp"

#include <cmath>

#include <absl/strings/numbers.h>

#include "models/base/quantity.hpp"
#include "models/base/text.hpp"

namespace brokersim::sql {
namespace {

/// The first argument only gives the wanted type.
struct Conversion {
  using Result = std::optional<Value>;

  Result operator()(const std::string& /*type*/, bool flag) const { return to_string(Value(flag)); }
  Result operator()(const std::string& /*type*/, std::int64_t number) const {
    return to_string(Value(number));
  }
  Result operator()(const std::string& /*type*/, double number) const { return to_string(Value(number)); }
  Result operator()(double /*type*/, std::int64_t number) const { return static_cast<double>(number); }

  Result operator()(std::int64_t /*type*/, double number) const {
    if (std::trunc(number) != number || std::abs(number) >= 0x1p63) return std::nullopt;
    return static_cast<std::int64_t>(number);
  }

  Result operator()(std::int64_t /*type*/, const std::string& text) const {
    std::int64_t number = 0;
    return absl::SimpleAtoi(text, &number) ? Result(number) : std::nullopt;
  }

  Result operator()(double /*type*/, const std::string& text) const {
    double number = 0;
    return absl::SimpleAtod(text, &number) && std::isfinite(number) ? Result(number) : std::nullopt;
  }

  Result operator()(bool /*type*/, const std::string& text) const {
    const std::string word = folded(text);
    return word == "true" || word == "false" ? Result(word == "true") : std::nullopt;
  }

  Result operator()(Duration /*type*/, const std::string& text) const {
    try {
      return parse_duration(text, {});
    } catch (const BadInput&) {
      return std::nullopt;
    }
  }

  Result operator()(const auto& /*type*/, const auto& /*value*/) const { return std::nullopt; }
};

}  // namespace

Value convert_like(const Value& existing, const Value& value) {
  return std::visit(Conversion{}, existing, value).value_or(value);
}

}  // namespace brokersim::sql

#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace brokersim {

/// Something that the result rests on and that Azure's documentation does not settle.
struct Assumption {
  std::string name;   ///< `expiry`, `costs.receive`
  std::string value;  ///< `lazy`, `90us`
};

/// What a report says of a run beyond its history.
struct RunFacts {
  std::uint64_t seed = 1;
  std::string variant;  ///< empty for the file as it stands
  std::string description;
  std::string tier;  ///< as a person should read it: `ideal`, `premium, 16 messaging units`
  std::vector<Assumption> assumptions;
  // Commands for a shell, or empty.
  std::string explain_violation;
  std::string explain_dead_letter;
};

}  // namespace brokersim

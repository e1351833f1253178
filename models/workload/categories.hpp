#pragma once

#include <deque>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "models/history/history.hpp"
#include "models/workload/family.hpp"

namespace brokersim {

class Categories;

/// The categories of one family that are open, one in each place.
class Family {
 public:
  Family(const FamilySpec& spec, Seed seed, Categories& categories);

  /// Makes `message` the next of a category. `turn` is the producer's round-robin cursor.
  void assign(Message& message, Random& random, std::size_t& turn);
  [[nodiscard]] const std::string& name() const { return spec_.name; }

 private:
  struct Place {
    std::shared_ptr<Category> category;
    std::uint64_t final_length = 0;  ///< 0 for a fixed category
  };

  std::size_t pick(Random& random, std::size_t& turn) const;

  const FamilySpec& spec_;
  Categories& categories_;
  Random lengths_;
  std::vector<Place> places_;
  std::vector<double> zipf_sums_;
  std::uint64_t opened_ = 0;
};

/// All categories of a run. It must outlive every message.
class Categories {
 public:
  Categories(std::span<const FamilySpec> families, Seed seed, History& history);
  Categories(const Categories&) = delete;

  /// Null if there is none.
  Family* family(std::string_view name);
  /// Makes `message` the next of the category that a session id or a trace names.
  void assign(Message& message, const std::string& name);
  /// The history hears when the last reference to it goes.
  std::shared_ptr<Category> open(std::string name);

 private:
  History& history_;
  std::vector<std::uint32_t> free_slots_;
  std::uint32_t slots_ = 0;
  std::uint64_t opened_ = 0;
  std::deque<Family> families_;
  absl::flat_hash_map<std::string, std::shared_ptr<Category>> named_;
};

}  // namespace brokersim

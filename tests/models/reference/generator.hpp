#pragma once

#include <initializer_list>

#include "tests/models/reference/naive_broker.hpp"

namespace brokersim::reference {

/// Draws one episode's namespace and operations. Each episode favours a few features and verbs, which reaches
/// deeper states than an even mixture would.
class Generator {
 public:
  explicit Generator(Seed seed);

  [[nodiscard]] const NamespaceOptions& options() const { return options_; }

  /// Mostly aimed at what `broker` holds.
  Operation next(NaiveBroker& broker);

 private:
  enum class Feature : std::uint8_t {
    topics,
    sessions,
    forwarding,
    dead_letter_forwarding,
    expiry,
    scheduling,
    duplicates,
    partitions,
    quotas,
    large,
    status,
    idling,
    rights,
    transactions,
    mistakes
  };

  bool chance(std::uint64_t percent) { return random_.below(100) < percent; }
  /// `percent` where the episode favours the feature, and otherwise never.
  bool uses(Feature feature, std::uint64_t percent) {
    return (features_ >> static_cast<unsigned>(feature) & 1U) != 0 && chance(percent);
  }
  template <class T>
  T one_of(std::initializer_list<T> values) {
    return values.begin()[random_.below(values.size())];
  }
  template <class T>
  T one_of(const std::vector<T>& values, T otherwise) {
    return values.empty() ? otherwise : values[random_.below(values.size())];
  }

  std::string any_path() { return std::string(all_paths[random_.below(all_paths.size())]); }
  template <class Test>
  std::string path_where(const NaiveBroker& broker, Test test);
  template <class Test>
  std::pair<const NaiveBroker::Node*, const NaiveBroker::Item*> item_where(const NaiveBroker& broker,
                                                                           Test test);
  std::string destination(const NaiveBroker& broker);
  Label handle(const NaiveBroker& broker, bool of_session, const std::string& path = {});
  Letter letter(Time now);
  RuleSketch rule(std::string name);
  EntityOptions entity_options(const NaiveBroker& broker, Role role);

  void fill(NaiveBroker& broker, Operation& operation);
  void fill_creation(const NaiveBroker& broker, Operation& operation);
  void fill_update(const NaiveBroker& broker, Operation& operation);
  void fill_send(const NaiveBroker& broker, Operation& operation);
  void fill_read(const NaiveBroker& broker, Operation& operation);
  void fill_settlement(const NaiveBroker& broker, Operation& operation);
  void join_transaction(const NaiveBroker& broker, Operation& operation);

  Random random_;
  NamespaceOptions options_;
  std::uint64_t features_;
  std::vector<Verb> verbs_;  ///< each as often as its weight
  std::uint64_t creations_left_;
  std::uint64_t repeats_left_ = 0;
  Operation repeated_;
  Label labels_ = 0;
  std::uint64_t letters_ = 0;
};

}  // namespace brokersim::reference

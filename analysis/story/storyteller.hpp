#pragma once

#include <iosfwd>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <variant>
#include <vector>

#include "analysis/ordering/violation.hpp"
#include "analysis/story/transcript.hpp"
#include "models/history/history.hpp"

namespace brokersim {

struct MessageNamed {
  std::string id;
};
struct CategoryNamed {
  std::string name;
};
using Subject = std::variant<MessageNamed, CategoryNamed, Violation>;

/// Follows one message, category or violation through a run.
class Storyteller final : public Observer {
 public:
  Storyteller(const History& history, Subject subject) : history_(history), subject_(std::move(subject)) {}

  void record(const Event& event) override;

  /// Whether the run had such a message or category.
  [[nodiscard]] bool has_found_subject() const { return has_found_subject_; }
  /// The first few and the last of the run's message ids or category names, whichever was asked for.
  [[nodiscard]] const std::vector<std::string>& examples() const { return examples_; }

  void write(std::ostream& out) const;

 private:
  /// What a message shares with its copies, its retries and what handlers make of it.
  using Identity = std::tuple<const Client*, std::uint64_t, bool, bool>;

  static Identity identity_of(const Message& message);
  bool is_subject(const Message& message);
  bool is_in_story(const Event& event);
  void add_example(const Message& message);
  /// The highest index of its category that was processed here before it, if that is above its own.
  std::uint64_t follow_order(const Event& event);
  void tell(const Event& event, std::uint64_t overtaken_by);
  void tell_intervention(const Event& event);

  const History& history_;
  Subject subject_;
  bool has_found_subject_ = false;
  std::set<Identity> identities_;
  std::set<std::string, std::less<>> categories_;  ///< of the subject
  std::map<std::pair<std::string, EntityId>, std::uint64_t> highest_processed_;
  std::map<std::pair<EntityId, SequenceNumber>, const Client*> holders_;
  EventKind session_end_ = EventKind::remaining;
  std::vector<std::string> examples_;
  Transcript transcript_;
};

}  // namespace brokersim

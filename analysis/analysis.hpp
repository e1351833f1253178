#pragma once

#include <memory>

#include "analysis/metrics/expectation.hpp"
#include "analysis/results.hpp"
#include "models/history/history.hpp"

namespace brokersim {

/// Judges a history as it streams by: metrics, ordering, the account, findings and the fingerprint.
class Analysis final : public Observer {
 public:
  /// The caller subscribes it to `history`, which must outlive it.
  explicit Analysis(const History& history, Window window = {}, Scrutiny scrutiny = Scrutiny::everything);
  ~Analysis() override;

  void record(const Event& event) override;
  [[nodiscard]] Recorder recorder_of(EventKind kind) const override;

  /// Leaves the first `count` out of `Results::first_violations`. They are counted all the same.
  void skip_violations(std::uint64_t count);

  /// Judges an expectation on the history so far.
  [[nodiscard]] Verdict check(const Expectation& expectation);

  /// Call it last, after a `remaining` event for each stored copy. The run ends at the history's `now`.
  [[nodiscard]] Results finish(bool unfinished);

 private:
  class Checkers;

  template <EventKind kind>
  static void record_as(Observer* self, const Event& event);

  std::unique_ptr<Checkers> checkers_;
};

}  // namespace brokersim

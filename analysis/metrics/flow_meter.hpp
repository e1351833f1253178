#pragma once

#include "analysis/note.hpp"
#include "analysis/results.hpp"

namespace brokersim {

/// Measures throughput and latency over the window.
class FlowMeter {
 public:
  explicit FlowMeter(Window window)
      : start_(window.warmup),
        end_(window.duration ? Time{*window.duration} : never),
        last_completion_(start_) {}

  void completed(const Event& event, Tally& tally) {
    if (event.time < start_ || event.time >= end_ || event.message->origin.purpose == Purpose::reminder)
      return;
    NoteView note(event.copy->note);
    note.set(NoteView::in_throughput);
    count(tally, note.sequel(), 1);
    last_completion_ = event.time;
  }

  /// A handler has ended in a success or a retry. Call it before the copy is noted as processed.
  void handled(const Event& event, Tally& tally, Sequel sequel) {
    NoteView note(event.copy->note);
    if (note.has(NoteView::in_throughput)) {  // it was removed before its handler ended (receive-and-delete)
      count(tally, note.sequel(), -1);
      count(tally, sequel, 1);
    }
    note.set(sequel);
    const Origin& origin = event.message->origin;
    if (note.dealt_with() || origin.created < start_ || origin.purpose == Purpose::reminder) return;
    flow_of(tally, sequel).latency.add(event.time - origin.created);
  }

  /// The length of the window. One that has no end lasts until the last completion.
  [[nodiscard]] Duration measured_time() const { return (end_ == never ? last_completion_ : end_) - start_; }

 private:
  static Flow& flow_of(Tally& tally, Sequel sequel) {
    return sequel == Sequel::none ? tally.ended : tally.passed_on;
  }

  static void count(Tally& tally, Sequel sequel, int change) {
    if (sequel != Sequel::retried) flow_of(tally, sequel).completed += change;
  }

  Time start_;
  Time end_;
  Time last_completion_;
};

}  // namespace brokersim

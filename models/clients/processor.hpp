#pragma once

#include "models/clients/receiver.hpp"

namespace brokersim {

/// One instance of a consumer: a process with one connection, and a receiver or several session slots.
class Processor {
 public:
  Processor(Group& owner, const std::string& name);
  Processor(const Processor&) = delete;

  Group& group;
  Connection connection;
  std::vector<std::unique_ptr<Receiver>> receivers;

  [[nodiscard]] bool is_receiving() const { return is_receiving_; }
  [[nodiscard]] bool has_stopped() const { return has_stopped_; }
  /// Now, or later without the timeline's help.
  [[nodiscard]] bool will_receive() const;

  /// It finishes the handlers that run, and keeps its buffer.
  void pause(Duration lasting);
  void crash(Duration lasting, LinkLoss loss);
  void disconnect(Duration lasting);
  /// Ends a pause, and restarts after a crash.
  void resume();
  /// Scaling in stops it; scaling out starts it again.
  void set_wanted(bool is_wanted);

  /// Records a request that failed for good.
  void report(std::string_view operation, Error error) const;

 private:
  [[nodiscard]] Time resumes_at() const;
  void update();
  void note(std::string_view what) const;

  Client& facts_;
  bool is_wanted_ = true;
  bool is_receiving_ = false;
  bool has_stopped_ = false;
  Time away_until_;
  Alarm next_change_;
};

}  // namespace brokersim

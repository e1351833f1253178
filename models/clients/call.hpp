#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <new>

#include "models/service/capacity.hpp"

namespace brokersim {

class Connection;

/// Keeps one receiver's traffic from overtaking itself.
using TrafficOrder = std::array<Time, 2>;

struct Request {
  Work work;
  TrafficOrder* order = nullptr;
  bool needs_answer = true;  ///< if it succeeds
};

/// One request, from the client to the broker and back, through the SDK's retries (CLI-16 to CLI-18).
class Call {
 public:
  Call() = default;
  Call(const Call&) = delete;
  ~Call() {
    if (steps_ != nullptr) std::destroy_at(steps_);
  }

  /// `perform` runs at the broker, once for each attempt that is admitted, even if the client has died
  /// since. `finish` runs at the client with the last error, unless it has died.
  template <class Perform, class Finish>
  [[gnu::always_inline]] void start(Connection& connection, const Request& request, Perform&& perform,
                                    Finish&& finish) {
    using Given = GivenSteps<Perform, Finish>;
    static_assert(sizeof(Given) <= sizeof(storage_));
    steps_ = new (storage_.data()) Given(std::forward<Perform>(perform), std::forward<Finish>(finish));
    arrive_ = Action::of<&Call::arrive<Given>>(*this).function;
    // Field by field: the compiler would copy the whole with wide loads, which stall on the caller's stores.
    const auto& [operation, entity, size, messages, count] = request.work;
    request_.work = {operation, entity, size, {messages.data(), messages.size()}, count};
    request_.order = request.order;
    request_.needs_answer = request.needs_answer;
    begin(connection);
  }

 private:
  struct Steps {
    virtual ~Steps() = default;
    virtual Error perform() = 0;
    virtual void finish(Error error) = 0;
  };

  template <class Perform, class Finish>
  struct GivenSteps final : Steps {
    GivenSteps(Perform&& at_broker, Finish&& at_client)
        : perform_(std::move(at_broker)), finish_(std::move(at_client)) {}
    Error perform() override { return perform_(); }
    void finish(Error error) override { finish_(error); }

    Perform perform_;
    Finish finish_;
  };

  void begin(Connection& connection);
  void attempt();
  void depart();
  /// One for each kind of request, so that the processor has a single jump to predict.
  template <class Given>
  void arrive() {
    if (needs_capacity()) return queue_up();
    perform(static_cast<Given&>(*steps_));
  }
  void perform(auto& steps) {
    error_ = steps.perform();
    if (needs_answer()) return answer();
    finish(steps);
  }
  void finish(auto& steps) {
    steps.finish(error_);
    end(steps);
  }
  void end(auto& steps) {
    steps_ = nullptr;
    std::destroy_at(&steps);
    give_back();
  }
  [[nodiscard]] bool needs_capacity() const;
  void queue_up();
  void take_turn() { perform(*steps_); }
  [[nodiscard]] bool needs_answer() const;
  void answer();
  void hear();
  void conclude();
  void give_back();

  Connection* connection_ = nullptr;
  Steps* steps_ = nullptr;
  void (*arrive_)(void*) = nullptr;
  Request request_;
  Time deadline_;
  std::uint32_t life_ = 0;
  std::uint32_t line_ = 0;
  std::int64_t failures_ = 0;
  Error error_ = Error::none;
  bool moves_messages_ = false;
  alignas(std::max_align_t) std::array<std::byte, 112> storage_;
};

}  // namespace brokersim

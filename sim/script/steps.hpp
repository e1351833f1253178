#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "analysis/metrics/expectation.hpp"
#include "models/broker/requests.hpp"
#include "sim/script/fields.hpp"
#include "sim/timeline/intervention.hpp"

namespace brokersim {
namespace script {

enum class StepKind : std::uint8_t {
  send,
  cancel,
  receive,
  receive_deferred,
  peek,
  complete,
  abandon,
  defer,
  dead_letter,
  release,
  renew,
  accept_session,
  close,
  set_state,
  get_state,
  transaction,
  wait,
  check,
  intervene,
};
constexpr auto names(StepKind /*unused*/) {
  return spelled("send", "cancel", "receive", "receive_deferred", "peek", "complete", "abandon", "defer",
                 "dead_letter", "release", "renew", "accept_session", "close", "set_state", "get_state",
                 "transaction", "wait", "check", "do");
}

struct ExpectedValue {
  Location where;
  std::string name;
  const Field* field = nullptr;  ///< null for an application property
  Value value;
};
using ExpectedValues = std::vector<ExpectedValue>;

struct Expected {
  Location where;
  Error error = Error::none;
  std::optional<std::int64_t> count;     ///< of answers
  ExpectedValues of_all;                 ///< of each answer; there must be one
  std::vector<ExpectedValues> in_order;  ///< of the first answer, the second and so on
};

/// An entity's path, or the name that an earlier step gave to a session.
struct Place {
  std::string text;
  bool is_session = false;
};

/// A name that an earlier step gave, or a bare sequence number.
using Reference = std::variant<std::string, SequenceNumber>;

/// One step, checked against the entities and the names before it. Each kind uses a few of the members.
struct Step {
  StepKind kind = StepKind::wait;
  Location where;
  std::string label;  ///< for verdicts: `receive work`
  std::optional<Rights> rights;
  std::int64_t repeat = 1;
  std::optional<Expected> expected;
  std::vector<std::string> as;

  std::optional<Place> place;
  std::vector<Reference> references;

  MessageFields fields;
  std::vector<MessageFields> batch;  ///< written over `fields`
  std::int64_t batch_size = 1;

  ReceiveMode mode = ReceiveMode::peek_lock;
  std::optional<std::int64_t> count;
  std::optional<std::int64_t> start;
  std::string cursor;
  Settlement settlement;
  std::optional<std::string> session_id;
  std::optional<std::string> state;
  std::optional<Bytes> state_size;

  std::vector<Step> steps;
  bool cross_entity = true;
  bool rollback = false;

  Duration duration{};
  std::vector<Expectation> checks;
  Intervention intervention;
};

/// Compares what a step was given with what it expects. A step that expects nothing has a verdict only if
/// it failed.
std::optional<Verdict> judge_step(const Step& step, Error error, std::string_view reason,
                                  std::span<const Answer> answers);

}  // namespace script

struct Script {
  std::vector<script::Step> steps;
};

}  // namespace brokersim

#include <gtest/gtest.h>

#include "tests/analysis/story.hpp"

namespace brokersim {
namespace {

using enum EventKind;

class Order : public testing::Test, public Story {
 protected:
  double metric(const std::string& name) { return (*this)[name]; }

  void expect_one_violation(const std::string& cause, const std::string& entity = "q") {
    EXPECT_EQ(metric("ordering_violations(" + entity + ")"), 1);
    EXPECT_EQ(metric("ordering_violations." + cause + "(" + entity + ")"), 1);
    EXPECT_TRUE(finish().balances());
  }

  void process_in_turn(Copy& first, Copy& second) {
    process(first);
    process(second);
  }

  Message bundle_of(std::uint64_t index) {
    Message bundle;
    bundle.origin.operations = std::make_shared<std::vector<Message>>(1, message(index));
    return bundle;
  }

  /// The running handler of a bundle passes its one operation on to `q`, where it is processed.
  void unbundle(Copy& bundle) {
    Message operation = bundle.message.origin.operations->front();
    operation.origin.purpose = Purpose::passed_on;
    operation.origin.note = bundle.facts.note;
    process(send(queue, operation));
    end(bundle, Outcome::send);
  }

  EntityId ledger = add("ledger");
  EntityId topic = add("t", Role::topic);
  EntityId left = add("t/left", Role::subscription, topic);
  EntityId right = add("t/right", Role::subscription, topic);
};

TEST_F(Order, InterleavedCategoriesAndDuplicatesAreInOrder) {
  for (const std::uint64_t index : {1U, 2U, 2U, 5U}) process(send(index));
  process(send(queue, message(1, 1)));
  for (const char* name : {"ordering_violations", "gaps", "overlaps", "reprocessed"})
    EXPECT_EQ(metric(name), 0);
}

TEST_F(Order, TwoThreeOneIsOneViolationOfSending) {
  process(send(2));
  process(send(3));
  wait(4s);
  process(send(1));
  expect_one_violation("send");
  const Violation found = analysis.finish(false).first_violations.at(0);
  EXPECT_EQ(std::tie(found.time, found.category, found.index, found.message_id, found.overtaken_by),
            std::tuple(Time{4s}, "order-1", 1U, "shop-3", 3U));
}

TEST_F(Order, AScheduledMessageFallsBehind) {
  Copy& first = send(queue, message(1), MessageState::scheduled);
  process(send(2));
  process(activate(first));
  expect_one_violation("schedule");
}

TEST_F(Order, EachRouteHasItsCause) {
  std::uint32_t slot = 0;
  for (const Route route : {Route::forward, Route::slow_topic, Route::slow_partition}) {
    process(store(queue, message(2, slot)));
    process(store(queue, message(1, slot++), route));
  }
  EXPECT_EQ(metric("ordering_violations.forwarding"), 2);
  EXPECT_EQ(metric("ordering_violations.partition"), 1);
}

TEST_F(Order, APartitionedEntityDeliversOutOfTurn) {
  history.entities[index_of(queue)].partitioned = true;
  Copy& first = send(1);
  process_in_turn(send(2), first);
  expect_one_violation("partition");
}

TEST_F(Order, AReleasedMessageIsRedeliveredLate) {
  Copy& first = send(1);
  happen(first, delivered);
  happen(first, lock_released);
  process_in_turn(send(2), first);
  expect_one_violation("redelivery");
}

TEST_F(Order, ADeferredMessageIsFetchedLate) {
  Copy& first = send(1);
  handle(first, Outcome::defer);
  happen(first, deferred);
  process_in_turn(send(2), first);
  expect_one_violation("deferral");
}

TEST_F(Order, DeferralCanRestoreOrder) {
  Copy& second = send(2);
  handle(second, Outcome::defer);
  happen(second, deferred);
  process_in_turn(send(1), second);
  EXPECT_EQ(metric("ordering_violations"), 0);
}

TEST_F(Order, ASlowHandlerIsOvertakenAndOverlapped) {
  Copy& first = send(1);
  begin(first);
  process(send(2));
  end(first);
  EXPECT_EQ(metric("overlaps"), 1);
  expect_one_violation("concurrency");
}

TEST_F(Order, TheFirstCauseSurvivesForwardingAndRedelivery) {
  Copy& second = send(ledger, message(2));
  Copy& first = send(ledger, message(1));
  Copy& overtaker = store(queue, made_from(second), Route::forward);
  Copy& late = store(queue, made_from(first), Route::forward);
  handle(late, Outcome::abandon);
  process_in_turn(overtaker, late);
  expect_one_violation("send");
}

TEST_F(Order, TrailingAMessageThatWentElsewhereIsNoCause) {
  const Message first = message(1);
  const Message second = message(2);
  tell(sent, topic, second);
  process(store(right, second));
  tell(sent, topic, first);
  Copy& slow = store(left, first);
  begin(slow);
  process(store(left, message(3)));
  end(slow);
  expect_one_violation("concurrency", "t");
}

TEST_F(Order, AStoredRetryIsLateButNoGap) {
  Copy& first = send(1);
  Copy& retry = send(queue, made_from(first, Purpose::retry), MessageState::scheduled);
  process(first, Outcome::retry_later);
  process(send(2));
  EXPECT_EQ(metric("gaps"), 0);
  process(activate(retry));
  expect_one_violation("schedule");
}

TEST_F(Order, ASwallowedRetryIsALossAndAGapAtItsSubscription) {
  Copy& first = store(left, message(1));
  begin(first);
  tell(duplicate_dropped, topic, made_from(first, Purpose::retry), &worker);
  end(first, Outcome::retry_later);
  leave(first, completed);
  process(store(left, message(2)));
  EXPECT_EQ(metric("gaps(t/left)"), 1);
  EXPECT_EQ(metric("lost.swallowed_retry"), 1);
}

TEST_F(Order, ResubmissionTurnsAGapIntoAViolation) {
  Copy& dead = dead_letter(send(1), "poison");
  EXPECT_EQ(metric("gaps"), 0);
  process(send(2));
  EXPECT_EQ(metric("gaps"), 1);
  process(send(queue, made_from(dead, Purpose::resubmission)));
  EXPECT_EQ(metric("gaps"), 0);
  expect_one_violation("redelivery");
}

TEST_F(Order, GapsAreUnprocessedMessagesBelowTheLastProcessed) {
  leave(send(1), expired);
  leave(send(2), taken);
  leave(send(3), forwarded);
  happen(send(4), deferred);
  process(send(6));  // 5 was never routed here
  leave(send(7), expired);
  finish();
  EXPECT_EQ(metric("gaps"), 3);
}

TEST_F(Order, AHandlerThatOutlastsItsCopyLeavesNoGap) {
  Copy& first = send(1);
  begin(first);
  happen(first, dead_lettered, "MaxDeliveryCountExceeded");
  end(first);
  happen(first, forgotten);
  process(send(2));
  EXPECT_EQ(metric("gaps"), 0);
}

TEST_F(Order, AClosedCategoryKeepsItsGapsAndFreesItsSlot) {
  leave(send(1), expired);
  process(send(2));
  history.record({.kind = category_closed, .amount = 0});
  process(send(1));
  EXPECT_EQ(metric("gaps"), 1);
  EXPECT_EQ(metric("ordering_violations"), 0);
}

TEST_F(Order, OneTwoOneIsStaleReprocessing) {
  Copy& first = send(1);
  handle(first, Outcome::complete);
  handle(first, Outcome::complete);
  process_in_turn(send(2), first);
  EXPECT_EQ(metric("reprocessed"), 2);
  EXPECT_EQ(metric("stale_reprocessed"), 1);
  EXPECT_EQ(metric("ordering_violations"), 0);
}

TEST_F(Order, ABatchOverlapsOnlyOtherCalls) {
  begin(send(queue, message(1, 1)));
  begin(send(1), "batch");
  begin(send(2), "batch");
  begin(store(left, message(1)));
  EXPECT_EQ(metric("overlaps"), 0);
  begin(send(3));
  begin(send(4), "batch");
  EXPECT_EQ(metric("overlaps"), 1);
}

TEST_F(Order, RacingHandlersAreTheCauseDownstream) {
  Copy& first = send(ledger, message(1));
  Copy& second = send(ledger, message(2));
  begin(first);
  begin(second);
  for (const Copy* copy : {&second, &first}) process(send(queue, made_from(*copy, Purpose::passed_on)));
  expect_one_violation("concurrency");
}

TEST_F(Order, OperationsInheritWhatDelayedTheirBundle) {
  const Message one = bundle_of(1);
  const Message two = bundle_of(2);
  for (const Message* bundle : {&two, &one}) {
    Copy& copy = send(ledger, *bundle);
    begin(copy);
    unbundle(copy);
  }
  EXPECT_EQ(metric("ordering_violations"), 1);
  expect_one_violation("send");
}

TEST_F(Order, BundlesUnpackedSideBySideRace) {
  Copy& first = send(ledger, bundle_of(1));
  Copy& second = send(ledger, bundle_of(2));
  begin(first);
  begin(second);
  unbundle(second);
  unbundle(first);
  EXPECT_EQ(metric("overlaps"), 0);
  expect_one_violation("concurrency");
}

}  // namespace
}  // namespace brokersim

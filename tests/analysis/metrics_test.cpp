#include <cmath>

#include <gmock/gmock.h>

#include "tests/analysis/story.hpp"

namespace brokersim {
namespace {

using enum EventKind;
using testing::HasSubstr;

TEST(Metrics, GaugesFollowStates) {
  Story story;
  story.send(1);
  story.happen(story.send(2), delivered);
  Story::Copy& twice = story.send(3);
  story.happen(twice, deferred);
  story.happen(twice, deferred);
  story.send(story.queue, story.message(4), MessageState::scheduled);
  story.dead_letter(story.send(5), "bad data");
  story.dead_letter(story.send(6), "");
  for (const char* text :
       {"sent == 6", "enqueued == 5", "active == 2", "deferred == 1", "deferrals == 2", "scheduled == 1",
        "in_dead_letter(q) == 2", "active(*) == 2", "active(q/$DeadLetterQueue) == 2",
        "active(*/$deadletterqueue) == 2", "dead_lettered.'bad data'(q) == 1",
        "dead_lettered.unspecified == 1", "dead_lettered.\"Session ID is null\" == 0", "lost == 0"}) {
    EXPECT_TRUE(story.check(text).passed) << text;
  }
  EXPECT_TRUE(story.finish().balances());
}

TEST(Metrics, NarrowingSelectsEachEntityOnce) {
  Story story;
  const EntityId topic = story.add("news", Role::topic);
  story.store(story.add("news/a", Role::subscription, topic), story.message(1));
  story.store(story.add("news/b", Role::subscription, topic), story.message(1));
  story.send(1);
  EXPECT_EQ(story["enqueued(news)"], 2);
  EXPECT_EQ(story["enqueued(NEWS*)"], 2);
  EXPECT_EQ(story["enqueued(news/Subscriptions/a)"], 1);
  EXPECT_EQ(story["enqueued( */b )"], 1);
}

TEST(Metrics, TransferDeadLettersCountAtTheViaEntity) {
  Story story;
  const EntityId transfer = story.add("q/$Transfer", Role::transfer_queue, story.queue);
  story.leave(story.store(transfer, story.message(1)), dead_lettered, "QuotaExceeded");
  story.store(story.add("q/$Transfer/$DeadLetterQueue", Role::dead_letter_queue, transfer), story.message(1));
  story.dead_letter(story.send(2), "poison");
  EXPECT_EQ(story["dead_lettered(q)"], 2);
  EXPECT_EQ(story["in_dead_letter(q)"], 2);
  EXPECT_EQ(story["in_transfer_dead_letter(q)"], 1);
  EXPECT_EQ(story["active(q/$Transfer/$DeadLetterQueue)"], 1);
  EXPECT_EQ(story["enqueued"], 1);
}

TEST(Metrics, LossesHaveCauses) {
  Story story;
  for (const EventKind fate : {expired, taken, destroyed, dropped, forwarded, cancelled}) {
    story.leave(story.send(1), fate);
  }
  Story::Copy& processed = story.send(2);
  story.handle(processed, Outcome::complete);
  story.leave(processed, expired);
  story.leave(story.send(story.queue, Story::made_from(processed, Purpose::reminder)), taken);
  story.tell(duplicate_dropped, story.queue, story.message(3));
  for (const std::string cause : {"expired", "receive_and_delete", "entity_deleted", "rule_error"}) {
    EXPECT_EQ(story["lost." + cause], 1) << cause;
  }
  EXPECT_EQ(story["lost"], 4);
  EXPECT_EQ(story["expired"], 2);
  EXPECT_EQ(story["completed"], 2);
}

TEST(Metrics, RefusalsAndBilling) {
  Story story;
  Message large = story.message(1);
  large.size = 96_KB;  // BILL-2
  story.tell(created, story.queue, large);
  story.process(story.send(story.queue, large));
  story.leave(story.send(2), forwarded);
  story.happen(story.send(3), lock_lost);
  story.tell(unrouted, story.queue, large);
  story.history.record({.kind = send_failed, .error = Error::quota_exceeded, .message = &large});
  story.history.record({.kind = throttled});
  story.history.record({.kind = request});
  for (const char* text :
       {"billed_operations.send == 4", "billed_operations.receive == 2", "billed_operations.settle == 2",
        "billed_operations.forward == 1", "billed_operations == 10", "send_failed.QuotaExceeded == 1",
        "throttled == 1", "lock_lost == 1", "unrouted == 1", "created == 1", "deliveries == handler_runs"}) {
    EXPECT_TRUE(story.check(text).passed) << text;
  }
}

TEST(Metrics, TheWindowBoundsThroughputAndLatency) {
  Story story({.warmup = 2s, .duration = 6s});
  for (std::uint64_t second = 0; second < 8; ++second) {
    Story::Copy& copy = story.send(second + 1);
    story.wait(second == 0 ? 900ms : 100ms);
    story.process(copy);
    story.history.now = Time{1s * (second + 1)};
  }
  EXPECT_EQ(story["completed"], 8);
  EXPECT_EQ(story["throughput"], 1);
  for (const std::string name : {"mean", "p50", "p99", "max"}) EXPECT_EQ(story["latency_" + name], 0.1);
}

TEST(Metrics, APipelineIsMeasuredEndToEnd) {
  for (const bool receive_and_delete : {false, true}) {
    Story story;
    const EntityId last = story.add("last");
    Story::Copy* copy = &story.send(1);
    for (const Outcome outcome : {Outcome::retry_later, Outcome::send, Outcome::complete}) {
      story.wait(1s);
      if (receive_and_delete) story.happen(*copy, taken);
      story.handle(*copy, outcome);
      story.happen(*copy, receive_and_delete ? forgotten : completed);
      copy = &story.store(outcome == Outcome::send ? last : story.queue, Story::made_from(*copy));
    }
    story.leave(story.send(last, Story::made_from(*copy, Purpose::reminder)), completed);
    EXPECT_DOUBLE_EQ(story["throughput"], 1.0 / 3);
    EXPECT_DOUBLE_EQ(story["throughput(q)"], 1.0 / 3);
    EXPECT_EQ(story["latency_mean"], 3);
    EXPECT_EQ(story["latency_mean(q)"], 2);
    EXPECT_EQ(story["lost"], 0);
  }
}

TEST(Histogram, PercentilesAreWithinOnePercentAtEveryScale) {
  for (const int count : {100, 5000}) {
    const auto sample = [&](int rank) { return from_nanoseconds(std::pow(9e18, 1.0 * rank / count)); };
    Histogram all;
    Histogram most;
    for (int rank = count; rank > 0; --rank) (rank % 10 == 0 ? all : most).add(sample(rank));
    all += most;
    EXPECT_EQ(all.max(), sample(count));
    for (int percent = 1; percent <= 100; ++percent) {
      const double exact = seconds(sample(percent * count / 100));
      EXPECT_NEAR(seconds(all.percentile(percent)), exact, exact / 100) << percent;
    }
  }
}

TEST(Histogram, TheMeanDoesNotOverflow) {
  Histogram histogram;
  for (int i = 0; i < 10; ++i) histogram.add(9'000'000'000s);
  EXPECT_EQ(histogram.mean_seconds(), 9e9);
}

TEST(Account, NamesEachFault) {
  const auto fault = [](auto spoil) {
    Story story;
    spoil(story, story.send(1));
    const Results results = story.finish();
    return results.balances() ? "" : results.imbalances.back().what;
  };
  EXPECT_EQ(fault([](Story& story, Story::Copy& copy) { story.process(copy); }), "");
  EXPECT_THAT(fault([](Story&, Story::Copy& copy) { copy.stored = false; }), HasSubstr("the broker holds 0"));
  EXPECT_THAT(fault([](Story&, Story::Copy& copy) { copy.facts.state = MessageState::deferred; }),
              HasSubstr("deferred copies"));
  EXPECT_THAT(fault([](Story& story, Story::Copy& copy) { story.happen(copy, forgotten); }),
              HasSubstr("without leaving"));
  EXPECT_THAT(fault([](Story& story, Story::Copy& copy) {
                story.send(2).stored = false;  // so that the sums agree
                story.happen(copy, completed);
                story.happen(copy, expired);
              }),
              HasSubstr("left twice"));
}

TEST(Fingerprint, SeesAnEarlyChangeButNoBookkeeping) {
  const auto after = [](Event first) {
    Story story;
    story.history.record(first);
    for (std::uint64_t index = 1; index < 200; ++index) story.process(story.send(index));
    return story.finish().fingerprint;
  };
  EXPECT_EQ(after({.kind = worked, .amount = 1}), after({.kind = worked, .amount = 2}));
  const Client client{.name = "other", .index = 5};
  for (const Event& changed :
       {Event{.kind = throttled}, Event{.kind = refused, .error = Error::argument},
        Event{.kind = refused, .entity = EntityId{0}}, Event{.kind = refused, .client = &client},
        Event{.kind = refused, .amount = 1}, Event{.kind = refused, .detail = "x"}}) {
    EXPECT_NE(after(changed), after({.kind = refused}));
  }
}

TEST(Expectations, CompareWithUnits) {
  Story story;
  Story::Copy& copy = story.send(1);
  story.wait(500ms);
  story.process(copy);
  for (const char* text :
       {"latency_max == 500ms", "latency_max == 0.5", "latency_max < PT1S", "throughput == 120/m",
        "throughput>=2", " sent = completed ", "sent != 0", "sent <= 1"}) {
    EXPECT_TRUE(story.check(text).passed) << text;
  }
  for (const char* text : {"sent < 1", "sent > 1", "sent != completed", "latency_p99 <= 499ms"}) {
    EXPECT_FALSE(story.check(text).passed) << text;
  }
  EXPECT_EQ(story.check("latency_max > 500.01ms").measured, "0.5 s");
}

TEST(Expectations, NoLatencyPassesWithoutSamples) {
  Story story;
  EXPECT_FALSE(story.check("latency_p99 < 1s").passed);
  EXPECT_FALSE(story.check("latency_p99 != 1s").passed);
  EXPECT_EQ(story.check("latency_mean >= 0").measured, "no samples");
}

TEST(Expectations, AnUnfinishedRunFailsUnlessThatIsNamed) {
  Story story;
  const Results results = story.finish(true);
  std::vector expectations{story.expectation("sent == 0")};
  EXPECT_FALSE(all_passed(judge(expectations, results)));
  expectations.push_back(story.expectation("unfinished == 1"));
  EXPECT_TRUE(all_passed(judge(expectations, results)));
}

TEST(Expectations, BadOnesSayWhatToDo) {
  const Vocabulary vocabulary{.paths = {"orders"}};
  for (const auto& [text, remedy] : std::vector<std::pair<std::string, std::string>>{
           {"", "METRIC OP VALUE"},
           {"0 == sent", "METRIC OP VALUE"},
           {"complted == 1", "did you mean completed?"},
           {"sent == creatd", "did you mean created?"},
           {"sent(ordres) == 1", "did you mean orders?"},
           {"sent(x-*) == 1", "matches no entity"},
           {"sent(orders == 1", "closing )"},
           {"sent.x == 1", "no breakdown"},
           {"send_failed.QuotaExceded == 1", "did you mean QuotaExceeded?"},
           {"dead_lettered.Session ID is null == 1", "dead_lettered.'Session ID is null'"},
           {"dead_lettered(orders).QuotaExceeded == 1", "METRIC.PART(PATH)"},
           {"dead_lettered(orders/$DeadLetterQueue) == 1", "write dead_lettered(orders)"},
           {"unfinished(orders) == 1", "whole run"},
           {"gaps == 0", "no message has a category"},
           {"sent", "no operator"},
           {"sent => 1", "no operator"},
           {"sent ==", "nothing follows"},
           {"sent == 1,000", "plain number"},
           {"sent == -inf", "plain number"},
           {"sent == created and lost == 0", "one comparison"},
           {"latency_max < sent", "different units"},
           {"latency_max < 5/s", "5/s"},
       }) {
    const auto parse = [&, &line = text] { parse_expectation(line, {"a.yaml", 3}, vocabulary); };
    EXPECT_THAT(parse,
                testing::ThrowsMessage<BadInput>(testing::AllOf(HasSubstr("a.yaml:3"), HasSubstr(remedy))))
        << text;
  }
}

}  // namespace
}  // namespace brokersim

#include <brokersim/service_bus.hpp>
#include <gtest/gtest.h>

namespace brokersim {
namespace {

TEST(Library, AMessageIsASnapshotThatOutlivesItsNamespace) {
  ReceivedMessage kept;
  {
    ServiceBus bus;
    bus.create_queue("q");
    bus.send("q", {.properties = {{"try", 1}, {Header::body, "hello"}}});
    kept = *bus.receive("q");
    EXPECT_TRUE(bus.abandon(kept, {{"try", 2}}));
    EXPECT_EQ(*bus.receive("q")->properties.find("try"), Value(2));
  }
  EXPECT_EQ(*kept.properties.find("try"), Value(1));
  EXPECT_EQ(kept.properties.text(Header::body), "hello");
  EXPECT_FALSE(kept.message_id.empty());
  EXPECT_THROW(ServiceBus().complete(kept), std::logic_error);
}

TEST(Library, RefusalsAreValuesAndMisuseThrows) {
  ServiceBus bus;
  const auto missing = bus.receive("nowhere");
  EXPECT_FALSE(missing);
  EXPECT_EQ(testing::PrintToString(missing.error), "MessagingEntityNotFound");
  EXPECT_THROW(*missing, std::logic_error);
  EXPECT_NE(bus.create_queue("q", {.lock_duration = 1s}).reason.find("lock_duration"), std::string::npos);
  EXPECT_THROW(bus.advance(-1s), std::invalid_argument);
  EXPECT_THROW(bus.advance(forever), std::invalid_argument);
  EXPECT_THROW(bus.commit(), std::logic_error);
  EXPECT_THROW(bus.complete({}), std::logic_error);
  EXPECT_THROW(ServiceBus({.tier = Tier::premium, .messaging_units = 3}), std::invalid_argument);
}

TEST(Library, TopicsRouteAndForwardBeforeTheReply) {
  ServiceBus bus;
  bus.create_queue("big");
  bus.create_topic("t");
  ASSERT_TRUE(bus.create_subscription("t", "s", {.forward_to = "big"}, {{.name = "r", .sql = "n > 5"}}));
  bus.send_batch(
      "t", {{.message_id = "a", .properties = {{"n", 1}}}, {.message_id = "b", .properties = {{"n", 9}}}});
  EXPECT_EQ(bus.receive("big", ReceiveMode::receive_and_delete)->message_id, "b");
  EXPECT_TRUE(bus.remove_rule("t/s", "r"));
  EXPECT_TRUE(bus.add_rule("t/s", {.name = "all", .sql = "1=1"}));
  bus.send("t", {.message_id = "c"});
  EXPECT_EQ(bus.peek("big")->at(0).message_id, "c");
  EXPECT_TRUE(bus.update("big", {.status = EntityStatus::disabled}));
  EXPECT_EQ(bus.peek("big").error, Error::messaging_entity_disabled);
  EXPECT_TRUE(bus.remove("t"));
  EXPECT_EQ(bus.describe("t/s").error, Error::messaging_entity_not_found);
}

TEST(Library, SchedulesDefersRenewsAndDeadLetters) {
  ServiceBus bus;
  bus.create_queue("q");
  EXPECT_TRUE(bus.cancel("q", *bus.send("q", {.scheduled_enqueue_time = bus.now() + 1h})));
  bus.send("q", {.scheduled_enqueue_time = bus.now() + 1h});
  bus.advance(1h);
  const auto first = bus.receive("q");
  EXPECT_EQ(first->enqueued_time, Time(1h));
  EXPECT_EQ(first->locked_until, Time(61min));
  bus.advance(50s);
  EXPECT_TRUE(bus.renew(*first));
  bus.advance(50s);
  EXPECT_TRUE(bus.defer(*first));
  const ReceivedMessage fetched = bus.receive_deferred("q", {first->sequence_number})->at(0);
  EXPECT_EQ(fetched.state, MessageState::deferred);
  EXPECT_TRUE(bus.dead_letter(fetched, "Bad"));
  EXPECT_EQ(bus.receive("q/$DeadLetterQueue")->properties.text(Header::dead_letter_reason), "Bad");
}

TEST(Library, Sessions) {
  ServiceBus bus;
  bus.create_queue("q", {.requires_session = true});
  bus.send("q", {.session_id = "s"});
  const AcceptedSession session = *bus.accept_session("q");
  EXPECT_EQ(session.session_id, "s");
  EXPECT_EQ(bus.accept_session("q", "s").error, Error::session_cannot_be_locked);
  EXPECT_FALSE(bus.get_state(session));
  EXPECT_TRUE(bus.set_state(session, "half way"));
  EXPECT_TRUE(bus.renew(session));
  const auto message = bus.receive(session);
  bus.close(session);
  EXPECT_EQ(bus.complete(*message).error, Error::session_lock_lost);
  EXPECT_EQ(*bus.get_state(*bus.accept_session("q", "s")), "half way");
}

TEST(Library, Transactions) {
  ServiceBus bus;
  bus.create_queue("in");
  bus.create_queue("out");
  bus.send("in", {});
  const auto message = bus.receive("in");
  const auto pass_on = [&] {
    bus.begin_transaction();
    EXPECT_TRUE(bus.complete(*message));
    EXPECT_TRUE(bus.send("out", *message));
    EXPECT_EQ(bus.send_batch("out", {{}, {.time_to_live = 0s}}).error, Error::argument);
  };
  pass_on();
  bus.rollback();
  EXPECT_TRUE(bus.peek("out")->empty());
  pass_on();
  EXPECT_TRUE(bus.commit());
  EXPECT_TRUE(bus.peek("in")->empty());
  EXPECT_EQ(bus.peek("out")->size(), 1U);
}

}  // namespace
}  // namespace brokersim

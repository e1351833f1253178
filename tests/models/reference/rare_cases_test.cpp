// Cases that take an unlikely sequence of operations, each pinned in its shortest form.
#include <gtest/gtest.h>

#include "models/broker/broker.hpp"

namespace brokersim {
namespace {

class RareCases : public testing::Test {
 protected:
  EntityId create(const EntityDescription& description) {
    EXPECT_TRUE(broker.create(description, {}).empty());
    return broker.resolve(description.path());
  }
  void remove(EntityId id) { EXPECT_TRUE(broker.remove(id, {}).empty()); }
  void send(EntityId id, const Message& message = {}) {
    EXPECT_FALSE(broker.send(id, {&message, 1}, {}).refusal);
    broker.finish_forwarding();
  }
  std::size_t count(std::string_view path) {
    return broker.peek({broker.resolve(path)}, {}, 250, {}).value.size();
  }
  Error enlist_send(Transaction& transaction, EntityId to, const Message& message = {}) {
    return broker.enlist(transaction, Transaction::Send{to, message}, {}).error;
  }

  History history;
  Broker broker{{}, history};
};

// FWD-13, FWD-17
TEST_F(RareCases, AForwardThatWaitsForAPartitionIsDeadLetteredWhenItsDestinationGoes) {
  const EntityId destination = create({.name = "destination"});
  const EntityId source = create({.name = "source", .options = {.forward_to = "destination"}});
  ASSERT_TRUE(broker.set_health(destination, 0, {.is_down = true}).empty());
  send(source);
  EXPECT_EQ(count("source/$DeadLetterQueue"), 0U);
  remove(destination);
  broker.finish_forwarding();
  EXPECT_EQ(count("source/$DeadLetterQueue"), 1U);
}

// FWD-22, and ENT-2: a Premium namespace of one unit holds 1 TB.
TEST(FullNamespace, DeadLettersMoveOnWhenAnotherEntityMakesRoom) {
  History history;
  Broker broker({.tier = Tier::premium}, history);
  std::vector<EntityDescription> entities{
      {.name = "morgue"},
      {.name = "work", .options = {.max_delivery_count = 1, .forward_dead_lettered_messages_to = "morgue"}}};
  for (int i = 0; i < 16; ++i) {
    entities.push_back(
        {.name = "ballast" + std::to_string(i), .options = {.max_size = 80_GB, .max_message_size = 64_MB}});
  }
  ASSERT_TRUE(broker.install(entities).empty());
  const auto send = [&](const std::string& to, Bytes size) {
    const Message message{.size = size};
    return broker.send(broker.resolve(to), {&message, 1}, {}).refusal.error;
  };
  const auto receive = [&](const char* from, ReceiveMode mode) {
    Delivery delivery;
    EXPECT_FALSE(broker.receive({broker.resolve(from)}, mode, {}, delivery));
  };
  const auto in_morgue = [&] {
    broker.finish_forwarding();
    return broker[broker.resolve("morgue")].available;
  };

  for (int i = 0; i < 2; ++i) ASSERT_EQ(send("work", 1_KB), Error::none);
  for (int i = 0; i < 8192; ++i)  // each counts twice (QUOTA-5)
    ASSERT_EQ(send("ballast" + std::to_string(i % 16), 64_MB), Error::none);
  ASSERT_EQ(send("morgue", 1_KB), Error::quota_exceeded);
  for (int i = 0; i < 2; ++i) receive("work", ReceiveMode::peek_lock);
  broker.run_until(Time{2min});
  EXPECT_EQ(in_morgue(), 0);
  receive("ballast0", ReceiveMode::receive_and_delete);
  EXPECT_EQ(in_morgue(), 2);
}

// TTL-6, TTL-8
TEST_F(RareCases, AnExpiredMessageTakesAlongThoseThatLoseTheSessionWithIt) {
  const EntityId queue = create({.name = "queue", .options = {.requires_session = true}});
  for (const Duration ttl : {forever, Duration(1s), forever})
    send(queue, {.session_id = "a", .time_to_live = ttl});
  const Source session = broker.accept_session(queue, nullptr, {}).value;
  Delivery delivery;
  for (int i = 0; i < 3; ++i) ASSERT_FALSE(broker.receive(session, ReceiveMode::peek_lock, {}, delivery));
  broker.run_until(Time{2s});
  broker.close_session(session);
  EXPECT_EQ(count("queue"), 0U);
}

// RULE-5, RULE-7
TEST_F(RareCases, CorrelationFiltersOnOverlappingPropertiesEachMatchOnce) {
  const EntityId topic = create({.role = Role::topic, .name = "t"});
  const std::string text(100, 'x');
  const std::vector<Properties> wanted{{{"a", true}},
                                       {{"a", true}, {"b", text}},
                                       {{"b", text}},
                                       {{"a", true}, {"c", true}},
                                       {{"b", text + "y"}}};
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    create({.role = Role::subscription,
            .topic = "t",
            .name = std::to_string(i),
            .rules = {{.name = "r", .correlation = {.properties = wanted[i]}, .action = "SET seen = 1"}}});
  }
  send(topic, {.properties = {{"b", text}, {"A", true}}});
  send(topic, {.properties = {{"a", true}}});
  const std::vector<std::size_t> copies{count("t/0"), count("t/1"), count("t/2"), count("t/3"), count("t/4")};
  EXPECT_EQ(copies, (std::vector<std::size_t>{2, 1, 1, 0, 0}));
}

// TX-6, PART-3
TEST_F(RareCases, ACommitFailsIfItsEntityWasMadeAgainWithOtherPartitions) {
  const EntityId queue = create({.name = "queue"});
  Transaction transaction;
  ASSERT_EQ(enlist_send(transaction, queue), Error::none);
  remove(queue);
  create({.name = "queue", .options = {.enable_partitioning = true}});
  EXPECT_EQ(broker.commit(transaction, {}).error, Error::invalid_operation);
  EXPECT_EQ(count("queue"), 0U);
}

// TX-7, ENT-11
TEST_F(RareCases, ATransactionDoesNotFollowItsQueuesNameToASubscription) {
  create({.role = Role::topic, .name = "a"});
  const EntityId other = create({.name = "other"});
  const EntityId via = create({.name = "a/x"});
  Transaction transaction;
  ASSERT_EQ(enlist_send(transaction, via), Error::none);
  remove(via);
  create({.role = Role::subscription, .topic = "a", .name = "x"});
  EXPECT_EQ(enlist_send(transaction, other), Error::messaging_entity_not_found);
  EXPECT_EQ(broker.commit(transaction, {}).error, Error::messaging_entity_not_found);
}

// AUTH-5
TEST_F(RareCases, RightsOnATopicDoNotCoverAQueueNamedAfterItsDeletedSubscription) {
  create({.role = Role::topic, .name = "a"});
  remove(create({.role = Role::subscription, .topic = "a", .name = "x"}));
  const auto manager_of = [&](const char* path) { return broker.caller(nullptr, {{{Right::manage, path}}}); };
  const Broker::Objections objections = broker.create({.name = "a/x"}, manager_of("a"));
  ASSERT_EQ(objections.size(), 1U);
  EXPECT_EQ(objections[0].error, Error::unauthorized_access);
  EXPECT_TRUE(broker.create({.name = "a/x"}, manager_of("a/x")).empty());
}

// IDLE-3, IDLE-5
TEST_F(RareCases, ATopicIsIdleFromTheDeletionOfTheSubscriptionThatKeptItBusy) {
  const EntityId topic = create({.role = Role::topic, .name = "a", .options = {.auto_delete_on_idle = 5min}});
  const EntityId subscription = create({.role = Role::subscription, .topic = "a", .name = "x"});
  broker.count_waiting(subscription, 1);
  broker.run_until(Time{4min});
  remove(subscription);
  broker.run_until(Time{5min});
  broker.count_waiting(subscription, -1);
  broker.run_until(Time{9min - 1ns});
  EXPECT_TRUE(broker[topic].exists);
  broker.run_until(Time{9min});
  EXPECT_FALSE(broker[topic].exists);
}

}  // namespace
}  // namespace brokersim

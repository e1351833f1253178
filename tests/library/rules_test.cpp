// The rules that no script can show.

#include <brokersim/service_bus.hpp>
#include <gtest/gtest.h>

namespace brokersim {
namespace {

TEST(Rules, ERR_1_ERR_2_ERR_3_OnlyFourErrorsAreTransient) {
  std::vector<std::string_view> transient;
  for (const std::string_view name : names_of<Error>) {
    if (is_transient(*named<Error>(name))) transient.push_back(name);
  }
  EXPECT_EQ(transient, (std::vector<std::string_view>{"ServiceBusy", "ServiceTimeout",
                                                      "ServiceCommunicationProblem", "GeneralError"}));
}

TEST(Rules, ENT_4_DUP_3_Defaults) {
  ServiceBus bus;
  bus.create_queue("q");
  const EntityOptions options = *bus.describe("q");
  EXPECT_EQ(options.lock_duration, 60s);
  EXPECT_EQ(options.max_delivery_count, 10);
  EXPECT_EQ(options.default_message_time_to_live, forever);
  EXPECT_EQ(options.max_size, 1024_MB);
  EXPECT_EQ(options.duplicate_detection_history_time_window, 10min);
  EXPECT_EQ(options.auto_delete_on_idle, forever);
  EXPECT_TRUE(options.dead_lettering_on_filter_evaluation_exceptions);
  EXPECT_FALSE(options.dead_lettering_on_message_expiration || options.requires_session ||
               options.requires_duplicate_detection || options.enable_partitioning ||
               options.support_ordering);
}

TEST(Rules, ENT_1_BasicHasQueuesAndSchedulingOnly) {
  ServiceBus bus({.tier = Tier::basic});
  EXPECT_TRUE(bus.create_queue("q"));
  EXPECT_TRUE(bus.send("q", {.scheduled_enqueue_time = Time(1s)}));
  EXPECT_FALSE(bus.create_topic("t"));
  EXPECT_FALSE(bus.create_queue("a", {.requires_session = true}));
  EXPECT_FALSE(bus.create_queue("a", {.requires_duplicate_detection = true}));
  EXPECT_FALSE(bus.create_queue("a", {.forward_to = "q"}));
}

/// How many times `create` succeeds before it meets a quota.
int count_until_quota(const std::function<Reply<>(const std::string&)>& create) {
  for (int made = 0; made < 200'000; ++made) {
    const Reply<> reply = create("e" + std::to_string(made));
    if (!reply) return reply.error == Error::quota_exceeded ? made : -1;
  }
  return -1;
}

TEST(Rules, ENT_2_EntitiesInANamespace) {
  const auto queues = [](const NamespaceOptions& tier, const EntityOptions& options) {
    ServiceBus bus(tier);
    return count_until_quota([&](const std::string& name) { return bus.create_queue(name, options); });
  };
  EXPECT_EQ(queues({.tier = Tier::standard}, {}), 10'000);
  EXPECT_EQ(queues({.tier = Tier::standard}, {.enable_partitioning = true}), 100);
  EXPECT_EQ(queues({.tier = Tier::premium, .messaging_units = 2}, {}), 2'000);
}

TEST(Rules, ENT_3_SubscriptionsAndFiltersInATopic) {
  ServiceBus bus;
  bus.create_topic("t");
  EXPECT_EQ(
      count_until_quota([&](const std::string& name) { return bus.create_subscription("t", name, {}, {}); }),
      2'000);
  EXPECT_EQ(count_until_quota([&](const std::string& name) { return bus.add_rule("t/e0", {name, "1=1"}); }),
            2'000);
  EXPECT_EQ(count_until_quota([&](const std::string& name) {
              return bus.add_rule("t/e1", {.name = name, .correlation = {.message_id = name}});
            }),
            100'000);
}

TEST(Rules, ENT_8_Names) {
  ServiceBus bus;
  EXPECT_TRUE(bus.create_topic("t"));
  EXPECT_TRUE(bus.create_queue("a.b-c_d/1"));
  EXPECT_TRUE(bus.create_queue(std::string(260, 'q')));
  EXPECT_TRUE(bus.create_subscription("t", std::string(50, 's')));
  for (const std::string& name : std::vector<std::string>{"", "-a", "a.", "a b", std::string(261, 'q')})
    EXPECT_EQ(bus.create_queue(name).error, Error::argument) << name;
  for (const std::string& name : std::vector<std::string>{"a/b", std::string(51, 's')}) {
    EXPECT_EQ(bus.create_subscription("t", name).error, Error::argument) << name;
    EXPECT_EQ(bus.create_subscription("t", "s", {}, {{name, "1=1"}}).error, Error::argument) << name;
  }
}

TEST(Rules, ENT_8_ENT_10_ANameMayLookLikeTheLongPathOfASubscription) {
  ServiceBus bus;
  EXPECT_FALSE(bus.send("a/subscriptions/b", {}));
  bus.create_queue("a/subscriptions/b");
  EXPECT_TRUE(bus.send("a/subscriptions/b", {}));
  EXPECT_TRUE(bus.dead_letter(*bus.receive("A/Subscriptions/B")));
  EXPECT_TRUE(bus.receive("a/subscriptions/b/$deadletterqueue"));
}

TEST(Rules, SEND_3_DLQ_5_Lengths) {
  ServiceBus bus;
  bus.create_queue("q");
  const auto text = [](std::size_t length) { return std::string(length, 'x'); };
  const auto error = [&](const Message& message) { return bus.send("q", message).error; };
  EXPECT_EQ(error({.message_id = text(128), .session_id = text(128)}), Error::none);
  EXPECT_EQ(error({.message_id = text(129)}), Error::argument);
  EXPECT_EQ(error({.session_id = text(129)}), Error::argument);
  EXPECT_EQ(error({.properties = {{Header::partition_key, text(129)}}}), Error::argument);
  EXPECT_EQ(error({.properties = {{"a", text(32'000)}, {"b", text(32'000)}}}), Error::none);
  EXPECT_EQ(error({.properties = {{"a", text(32'769)}}}), Error::message_size_exceeded);
  EXPECT_EQ(error({.properties = {{"a", text(32'000)}, {"b", text(32'000)}, {"c", text(2'000)}}}),
            Error::message_size_exceeded);

  const auto message = bus.receive("q");
  EXPECT_EQ(bus.dead_letter(*message, text(4097)).error, Error::argument);
  EXPECT_EQ(bus.dead_letter(*message, "", text(4097)).error, Error::argument);
  EXPECT_TRUE(bus.dead_letter(*message, text(4096), text(4096)));
}

TEST(Rules, DLQ_6_AnActionThatMakesHeadersTooLarge) {
  ServiceBus bus;
  bus.create_topic("t");
  bus.create_subscription("t", "s", {},
                          {{.name = "r", .sql = "1=1", .action = "SET b = a; SET c = a; SET d = a"}});
  bus.send("t", {.properties = {{"a", std::string(20'000, 'x')}}});
  EXPECT_EQ(bus.receive("t/s/$DeadLetterQueue")->properties.text(Header::dead_letter_reason),
            "HeaderSizeExceeded");
}

TEST(Rules, SEND_6_GivenIdsDiffer) {
  ServiceBus bus;
  bus.create_queue("q");
  bus.send_batch("q", {{}, {}});
  EXPECT_NE(bus.receive("q")->message_id, bus.receive("q")->message_id);
}

TEST(Rules, SEND_8_APropertyHasItsFirstSpellingAndLastValue) {
  ServiceBus bus;
  bus.create_queue("q");
  bus.send("q", {.properties = {{"Region", "eu"}, {"REGION", "us"}}});
  const Properties properties = bus.receive("q")->properties;
  ASSERT_EQ(properties.end() - properties.begin(), 1);
  EXPECT_EQ(properties.begin()->name.spelling(), "Region");
  EXPECT_EQ(properties.text("region"), "us");
}

TEST(Rules, SESS_7_ARandomNextSessionFollowsTheSeed) {
  const auto order = [](NextSession choice, std::uint64_t seed) {
    ServiceBus bus({.assumptions = {.next_session = choice}, .seed = Seed{seed}});
    bus.create_queue("q", {.requires_session = true});
    for (char id = 'a'; id <= 'j'; ++id) bus.send("q", {.session_id = std::string(1, id)});
    std::string ids;
    while (const auto session = bus.accept_session("q")) ids += session->session_id;
    return ids;
  };
  EXPECT_EQ(order(NextSession::oldest, 1), "abcdefghij");
  EXPECT_EQ(order(NextSession::random, 1), order(NextSession::random, 1));
  EXPECT_NE(order(NextSession::random, 1), order(NextSession::random, 2));
}

TEST(Rules, PART_3_PART_8_KeysChooseThePartition) {
  ServiceBus bus;
  bus.create_queue("q", {.enable_partitioning = true});
  bus.create_queue("source", {.forward_to = "q"});
  bus.create_queue("unique", {.requires_duplicate_detection = true, .enable_partitioning = true});
  const auto partition = [&](const char* to, const Message& message) { return *bus.send(to, message) >> 48; };
  for (const std::string key : {"a", "b", "c", "d", "e"}) {
    const Message keyed{.properties = {{Header::partition_key, key}}};
    const std::int64_t home = partition("q", keyed);
    EXPECT_EQ(partition("q", {.session_id = key}), home);
    EXPECT_EQ(partition("unique", {.message_id = key}), home);
    bus.send("source", keyed);
    for (int i = 0; i < 3; ++i) EXPECT_EQ(bus.receive("q")->sequence_number >> 48, home);
  }
}

TEST(Rules, PART_1_EachTierHasItsNumberOfPartitions) {
  const auto spread = [](const NamespaceOptions& tier, const EntityOptions& options) {
    ServiceBus bus(tier);
    bus.create_queue("q", options);
    std::int64_t highest = 0;
    for (int i = 0; i < 64; ++i) highest = std::max(highest, *bus.send("q", {}) >> 48);
    return highest + 1;
  };
  EXPECT_EQ(spread({.tier = Tier::standard}, {.enable_partitioning = true}), 16);
  EXPECT_EQ(spread({.tier = Tier::premium, .messaging_units = 4, .partitions = 4}, {}), 4);
  EXPECT_THROW(ServiceBus({.tier = Tier::premium, .messaging_units = 4, .partitions = 3}),
               std::invalid_argument);
}

}  // namespace
}  // namespace brokersim

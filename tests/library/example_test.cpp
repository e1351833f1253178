#include <brokersim/service_bus.hpp>
#include <gtest/gtest.h>

using namespace brokersim;

TEST(Orders, ASlowHandlerLosesItsLock) {
  ServiceBus bus;
  bus.create_queue("orders", {.lock_duration = 30s});
  bus.send("orders", {.message_id = "order-1"});

  const auto slow = bus.receive("orders");
  bus.advance(30s);
  EXPECT_EQ(bus.complete(*slow).error, Error::message_lock_lost);

  const auto again = bus.receive("orders");
  EXPECT_EQ(again->message_id, "order-1");
  EXPECT_EQ(again->delivery_count, 2);
  EXPECT_TRUE(bus.complete(*again));
  EXPECT_FALSE(bus.receive("orders"));
}

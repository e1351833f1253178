// Sends, receives and completes one message at a time through the public library.
#include <iostream>

#include <brokersim/service_bus.hpp>

int main(int count, char** arguments) {
  using namespace brokersim;
  const std::int64_t cycles = count > 1 ? std::stoll(arguments[1]) : 1'000'000;
  ServiceBus bus;
  bus.create_queue("work");
  const Message order{.message_id = "order"};
  std::int64_t completed = 0;
  Duration waited{};
  for (std::int64_t i = 0; i < cycles; ++i) {
    bus.send("work", order);
    const auto message = bus.receive("work");
    waited += bus.now() - message->enqueued_time;
    completed += bus.complete(*message) ? 1 : 0;
  }
  std::cout << R"({"metrics": {"completed": )" << completed << R"(, "latency_mean": )"
            << seconds(waited) / static_cast<double>(cycles) << "}}\n";
}

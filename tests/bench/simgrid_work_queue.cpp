// scenarios/work-queue.yaml as bare SimGrid actors with mailboxes, with no locks and no checks.
// The producer, the broker and each worker are actors, and a message takes five communications.

#include <cstdint>
#include <deque>
#include <iostream>
#include <random>
#include <string>

#include <simgrid/s4u.hpp>

namespace {

namespace s4u = simgrid::s4u;

struct Packet {
  enum class Kind : std::uint8_t { send, receive, complete };

  Kind kind = Kind::send;
  double created = 0;
  s4u::Mailbox* reply_to = nullptr;
};

/// Does not wait for the packet to arrive.
void post(s4u::Mailbox* mailbox, const Packet& packet) {
  mailbox->put_init(new Packet(packet), 1024)->detach([](void* lost) { delete static_cast<Packet*>(lost); });
}

class WorkQueue {
 public:
  WorkQueue(s4u::Host* host, std::int64_t messages) : messages_(messages) {
    // With a permanent receiver, a packet sets out at once and not when the broker asks for it.
    broker_->set_receiver(s4u::Actor::create("broker", host, [this] { serve(); }));
    s4u::Actor::create("producer", host, [this] { produce(); });
    for (int i = 0; i < 16; ++i) {
      const std::string name = "worker-" + std::to_string(i);
      s4u::Actor::create(name, host, [this, name] { work(s4u::Mailbox::by_name(name)); })->daemonize();
    }
  }

  void print() const {
    std::cout << R"({"metrics": {"completed": )" << completed_ << R"(, "latency_mean": )"
              << total_latency_ / static_cast<double>(completed_) << "}}\n";
  }

 private:
  void sleep_exponential(double mean) {
    s4u::this_actor::sleep_for(std::exponential_distribution(1 / mean)(random_));
  }

  void produce() {
    for (std::int64_t i = 0; i < messages_; ++i) {
      sleep_exponential(0.001);
      post(broker_, {Packet::Kind::send, s4u::Engine::get_clock()});
    }
  }

  void work(s4u::Mailbox* inbox) {
    while (true) {
      post(broker_, {Packet::Kind::receive, 0, inbox});
      const double created = inbox->get_unique<Packet>()->created;
      sleep_exponential(0.010);
      total_latency_ += s4u::Engine::get_clock() - created;
      post(broker_, {Packet::Kind::complete, 0, inbox});
      inbox->get_unique<Packet>();
    }
  }

  void serve() {
    std::deque<Packet> queue;
    std::deque<s4u::Mailbox*> waiting;
    while (completed_ < messages_) {
      const auto request = broker_->get_unique<Packet>();
      if (request->kind == Packet::Kind::send) {
        queue.push_back(*request);
      } else if (request->kind == Packet::Kind::receive) {
        waiting.push_back(request->reply_to);
      } else {
        ++completed_;
        post(request->reply_to, {});
      }
      if (queue.empty() || waiting.empty()) continue;
      post(waiting.front(), queue.front());
      waiting.pop_front();
      queue.pop_front();
    }
    broker_->set_receiver(nullptr);
  }

  s4u::Mailbox* broker_ = s4u::Mailbox::by_name("broker");
  std::mt19937_64 random_;
  std::int64_t messages_;
  std::int64_t completed_ = 0;
  double total_latency_ = 0;
};

}  // namespace

int main(int argc, char** argv) {
  const s4u::Engine engine(&argc, argv);
  if (argc != 2) {
    std::cerr << "usage: simgrid_work_queue MESSAGES\n";
    return 2;
  }
  // The simplest of SimGrid's network models: every communication takes the same time.
  s4u::Engine::set_config("network/model:Constant");
  s4u::Engine::set_config("network/latency-factor:0.001");
  s4u::NetZone* zone = s4u::create_empty_zone("world");
  s4u::Host* host = zone->create_host("host", 1e9);
  zone->seal();
  WorkQueue model(host, std::stoll(argv[1]));
  engine.run();
  model.print();
}

// scenarios/work-queue.yaml as a bare ns-3 model: a queue and its workers, with no locks and no checks.
// A message takes seven events, one for each function of WorkQueue that is scheduled.

#include <cstdint>
#include <deque>
#include <iostream>
#include <string>

#include <ns3/nstime.h>
#include <ns3/object-factory.h>
#include <ns3/random-variable-stream.h>
#include <ns3/simulator.h>

namespace {

using ns3::Simulator;
using ns3::Time;

class WorkQueue {
 public:
  explicit WorkQueue(std::int64_t messages) : to_create_(messages) {
    Simulator::Schedule(exponential(0.001), &WorkQueue::create, this);
  }

  void print() const {
    std::cout << R"({"metrics": {"completed": )" << completed_ << R"(, "latency_mean": )"
              << total_latency_.GetSeconds() / static_cast<double>(completed_) << "}}\n";
  }

 private:
  Time exponential(double mean) {
    return ns3::NanoSeconds(static_cast<std::uint64_t>(random_->GetValue(mean, 0) * 1e9));
  }

  void create() {
    Simulator::Schedule(latency_, &WorkQueue::send_arrives, this, Simulator::Now());
    if (--to_create_ > 0) Simulator::Schedule(exponential(0.001), &WorkQueue::create, this);
  }

  void send_arrives(const Time& created) {
    queue_.push_back(created);
    deliver();
  }

  void deliver() {
    if (queue_.empty() || waiting_workers_ == 0) return;
    --waiting_workers_;
    Simulator::Schedule(latency_, &WorkQueue::delivery_arrives, this, queue_.front());
    queue_.pop_front();
  }

  void delivery_arrives(const Time& created) {
    Simulator::Schedule(exponential(0.010), &WorkQueue::handler_ends, this, created);
  }

  void handler_ends(const Time& created) {
    total_latency_ += Simulator::Now() - created;
    Simulator::Schedule(latency_, &WorkQueue::complete_arrives, this);
  }

  void complete_arrives() {
    ++completed_;
    Simulator::Schedule(latency_, &WorkQueue::acknowledgement_arrives, this);
  }

  void acknowledgement_arrives() { Simulator::Schedule(latency_, &WorkQueue::receive_arrives, this); }

  void receive_arrives() {
    ++waiting_workers_;
    deliver();
  }

  const Time latency_ = ns3::MilliSeconds(1);
  ns3::Ptr<ns3::ExponentialRandomVariable> random_ = ns3::CreateObject<ns3::ExponentialRandomVariable>();
  std::deque<Time> queue_;
  int waiting_workers_ = 16;
  std::int64_t to_create_;
  std::int64_t completed_ = 0;
  Time total_latency_;
};

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) {
    std::cerr << "usage: ns3_work_queue MESSAGES\n";
    return 2;
  }
  // With so few events pending, the list is the fastest of ns-3's schedulers.
  Simulator::SetScheduler(ns3::ObjectFactory("ns3::ListScheduler"));
  WorkQueue model(std::stoll(argv[1]));
  Simulator::Run();
  model.print();
  Simulator::Destroy();
}

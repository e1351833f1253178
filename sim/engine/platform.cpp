#include "sim/engine/platform.hpp"

#include <algorithm>
#include <array>
#include <fstream>
#include <map>

#include <absl/container/flat_hash_map.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <simgrid/s4u.hpp>

#include "sim/engine/engine.hpp"
#include "sim/processes/children.hpp"

namespace brokersim {
namespace {

namespace s4u = simgrid::s4u;

constexpr double flops_of_a_core = 1e9;
constexpr const char* own_broker_host = "$broker";

void build(const PlatformSpec& spec) {
  if (!spec.file.empty()) return s4u::Engine::get_instance()->load_platform(spec.file);
  s4u::NetZone* zone = s4u::create_full_zone("$world");
  s4u::Host* broker = zone->create_host(own_broker_host, flops_of_a_core)->seal();
  std::map<std::string, const s4u::Link*> links;
  for (const LinkSpec& link : spec.links) {
    links[link.name] = zone->create_split_duplex_link(link.name, link.bytes_per_second)
                           ->set_latency(seconds(link.latency))
                           ->seal();
  }
  for (const HostSpec& host : spec.hosts) {
    s4u::Host* made =
        zone->create_host(host.name, flops_of_a_core)->set_core_count(static_cast<int>(host.cores))->seal();
    if (host.link.empty()) continue;
    zone->add_route(made->get_netpoint(), broker->get_netpoint(), nullptr, nullptr,
                    {{links.at(host.link), s4u::LinkInRoute::Direction::UP}}, true);
  }
  zone->seal();
}

/// The latency of the way from one host to another, or nothing if there is no link on it.
std::optional<Duration> latency_between(const s4u::Host* from, const s4u::Host* to) {
  if (from == to) return std::nullopt;
  std::vector<s4u::Link*> links;
  double latency = 0;
  from->route_to(to, links, &latency);
  return links.empty() ? std::nullopt : std::optional(from_seconds(latency));
}

}  // namespace

class Platform::Activities {
 public:
  using Start = std::function<s4u::ActivityPtr()>;

  Activities(Calendar& calendar, bool& has_news) : calendar_(calendar), has_news_(has_news) {
    s4u::Engine::on_time_advance_cb([this](double /*delta*/) { catch_up(); });
    s4u::Activity::on_completion_cb([this](const s4u::Activity& activity) { on_completion(activity); });
  }

  std::uint64_t add(Start start, Action done) {
    has_news_ = true;
    to_start_.emplace_back(++serial_, std::move(start));
    jobs_[serial_].done = done;
    return serial_;
  }

  void cancel(std::uint64_t serial) {
    has_news_ = true;
    const auto job = jobs_.find(serial);
    if (job->second.activity) to_cancel_.push_back(job->second.activity);
    serials_.erase(job->second.activity.get());
    jobs_.erase(job);
  }

 private:
  struct Job {
    s4u::ActivityPtr activity;
    Action done;
  };

  void catch_up() {
    has_news_ = false;
    cancelled_ = std::exchange(to_cancel_, {});
    for (const s4u::ActivityPtr& activity : cancelled_) activity->cancel();
    for (const auto& [serial, start] : to_start_) {
      const auto job = jobs_.find(serial);
      if (job == jobs_.end()) continue;
      job->second.activity = start();
      serials_[job->second.activity.get()] = serial;
    }
    to_start_.clear();
  }

  void on_completion(const s4u::Activity& activity) {
    const auto serial = serials_.extract(&activity);
    if (!serial) return;
    has_failed_ |= activity.get_state() == s4u::Activity::State::FAILED;
    finished_.push(serial.mapped());
    const Time now(from_seconds(s4u::Engine::get_clock()));
    calendar_.at(std::max(now, calendar_.now()), Action::of<&Activities::finish_next>(*this));
  }

  void finish_next() {
    if (has_failed_)
      throw CannotFinish(
          "the platform file turns a host or link off; use the timeline's crash or disconnect");
    if (const auto job = jobs_.extract(finished_.pop())) job.mapped().done();
  }

  Calendar& calendar_;
  bool& has_news_;
  bool has_failed_ = false;
  std::uint64_t serial_ = 0;
  std::vector<std::pair<std::uint64_t, Start>> to_start_;
  std::vector<s4u::ActivityPtr> to_cancel_;
  std::vector<s4u::ActivityPtr> cancelled_;  ///< SimGrid still reads them in this step
  absl::flat_hash_map<std::uint64_t, Job> jobs_;
  absl::flat_hash_map<const s4u::Activity*, std::uint64_t> serials_;
  Fifo<std::uint64_t> finished_;
};

class Platform::SimGridWire final : public Wire {
 public:
  SimGridWire(Activities& activities, s4u::Host* client, s4u::Host* broker, std::array<Duration, 2> latencies)
      : ways_{Way{activities, client, broker}, Way{activities, broker, client}}, latencies_(latencies) {}

  void carry(Direction direction, Bytes size, Action done) override {
    Way& way = ways_[static_cast<std::size_t>(direction)];
    way.queue.push({size, done});
    if (way.queue.size() == 1) way.start_next();
  }

  [[nodiscard]] Duration latency(Direction direction) const override {
    return latencies_[static_cast<std::size_t>(direction)];
  }

 private:
  struct Way {
    Activities& activities;
    s4u::Host* from;
    s4u::Host* to;
    Fifo<std::pair<Bytes, Action>> queue;

    /// Requests and answers without a message only keep their place in the queue.
    void start_next() {
      while (!queue.empty() && queue.front().first == Bytes{}) queue.pop().second();
      if (queue.empty()) return;
      activities.add(
          [this] {
            return s4u::Comm::sendto_async(from, to, static_cast<std::uint64_t>(queue.front().first.count));
          },
          Action::of<&Way::finish>(*this));
    }

    void finish() {
      queue.pop().second();
      start_next();
    }
  };

  std::array<Way, 2> ways_;
  std::array<Duration, 2> latencies_;
};

class Platform::SimGridHost final : public Host {
 public:
  SimGridHost(Activities& activities, s4u::Host* host, s4u::Host* broker)
      : activities_(activities),
        host_(host),
        broker_(broker),
        there_(latency_between(host, broker)),
        back_(latency_between(broker, host)) {}

  [[nodiscard]] const std::string& name() const { return host_->get_name(); }

  std::unique_ptr<Wire> connect() override {
    if (!there_ || !back_) return nullptr;
    return std::make_unique<SimGridWire>(activities_, host_, broker_, std::array{*there_, *back_});
  }

  Execution execute(Duration time, Action done) override {
    const auto start = [this, time] {
      s4u::ExecPtr execution = s4u::Exec::init()
                                   ->set_flops_amount(std::max(1.0, seconds(time) * flops_of_a_core))
                                   ->set_host(host_);
      execution->start();
      return execution;
    };
    return Execution{activities_.add(start, done)};
  }

  void cancel(Execution execution) override { activities_.cancel(static_cast<std::uint64_t>(execution)); }

 private:
  Activities& activities_;
  s4u::Host* host_;
  s4u::Host* broker_;
  std::optional<Duration> there_, back_;
};

Platform::Platform(const PlatformSpec& spec, const std::vector<std::string>& used_hosts, Calendar& calendar)
    : activities_(std::make_unique<Activities>(calendar, has_news_)) {
  build(spec);
  s4u::Engine& engine = *s4u::Engine::get_instance();
  engine.seal_platform();
  s4u::Host* broker = engine.host_by_name(spec.file.empty() ? own_broker_host : spec.broker_host);
  for (const std::string& name : used_hosts) {
    if (find_host(name) == nullptr)
      hosts_.push_back(std::make_unique<SimGridHost>(*activities_, engine.host_by_name(name), broker));
  }
  // A connection sends its next message while the last still travels, so latency passes in the calendar.
  for (s4u::Link* link : engine.get_all_links()) link->set_latency(0);
}

Platform::~Platform() = default;

Host* Platform::find_host(const std::string& name) {
  const auto found = std::ranges::find(hosts_, name, &SimGridHost::name);
  return found != hosts_.end() ? found->get() : nullptr;
}

std::vector<std::string> hosts_in_platform_file(const PlatformSpec& spec, const Location& where) {
  if (!std::ifstream(spec.file))
    throw BadInput(where, spec.file + " cannot be read", "check the path, which is relative to this file");
  const ChildResult result = run_in_child([&] {
    const Engine engine;
    build(spec);
    s4u::Engine& simgrid = *s4u::Engine::get_instance();
    simgrid.seal_platform();
    const s4u::Host* broker = simgrid.host_by_name_or_null(spec.broker_host);
    if (broker == nullptr)
      throw CannotFinish("it has no host " + spec.broker_host + ", which broker_host names");
    std::vector<std::string> names;
    for (const s4u::Host* host : simgrid.get_all_hosts()) {
      if (host == broker || (latency_between(host, broker) && latency_between(broker, host)))
        names.push_back(host->get_name());
    }
    return absl::StrJoin(names, "\n");
  });
  if (result.status == ChildResult::Status::done) return absl::StrSplit(result.text, '\n');
  const std::vector<std::string> lines = absl::StrSplit(result.text, '\n', absl::SkipWhitespace());
  throw BadInput(where, "SimGrid refuses " + spec.file + ": " + (lines.empty() ? "" : lines.front()),
                 "correct it; the format is SimGrid's platform XML, version 4.1");
}

}  // namespace brokersim

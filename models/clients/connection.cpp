#include "models/clients/connection.hpp"

namespace brokersim {
namespace {

/// No trip takes longer, so that sums of latencies cannot overflow.
constexpr Duration longest_latency = 10 * 365 * 24h;

}  // namespace

Connection::Connection(World& world, const ClientSpec& spec, const std::string& name,
                       const std::string& streams)
    : caller(world.service.broker.caller(&world.service.history.add_client(name, spec.name), spec.rights)),
      host(spec.host.empty() ? nullptr : world.find_host(spec.host)),
      world_(world),
      spec_(spec),
      latency_(spec.latency ? &*spec.latency : &world.latency),
      wire_(host != nullptr ? host->connect() : nullptr),
      latencies_{Random(world.seed(), streams, "latency there"),
                 Random(world.seed(), streams, "latency back")},
      jitter_(world.seed(), streams, "retry") {
  if (latency_->constant() != nullptr) {
    constant_latency_ = draw_latency(0);
    latency_ = nullptr;
  }
}

Duration Connection::draw_latency(std::size_t way) {
  return std::min(latency_->duration(latencies_[way]), longest_latency);
}

void Connection::carry(Direction direction, Bytes size, const Cargo& cargo) {
  wire_->carry(direction, size, Action::of<&Cargo::unload>(cargoes_.take() = cargo));
}

void Connection::Cargo::unload() {
  connection->schedule(static_cast<std::size_t>(direction), delay, order, arrive);
  connection->cargoes_.give_back(*this);
}

void Connection::drop(Duration lasting) {
  ++line_;
  down_until_ = std::max(down_until_, later(world_.service.now(), lasting));
}

void Connection::kill() {
  ++life_;
  busy_until_ = {};
}

}  // namespace brokersim

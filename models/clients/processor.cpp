#include "models/clients/group.hpp"

namespace brokersim {

Processor::Processor(Group& owner, const std::string& name)
    : group(owner),
      connection(owner.world, owner.spec, name, "consumer " + name),
      facts_(owner.world.service.history.clients[connection.caller.client->index]),
      next_change_(owner.world.service.calendar, Action::of<&Processor::update>(*this)) {
  const std::int64_t count = group.takes_sessions ? group.spec.max_concurrent_sessions : 1;
  facts_.source = group.entity;
  facts_.calls =
      group.takes_sessions ? group.spec.max_concurrent_calls_per_session : group.spec.max_concurrent_calls;
  facts_.session_slots = group.takes_sessions ? count : 0;
  facts_.prefetch_count = group.spec.prefetch_count;
  facts_.batch = group.spec.batch;
  while (std::ssize(receivers) < count) receivers.push_back(std::make_unique<Receiver>(*this));
  next_change_.set(resumes_at());
}

Time Processor::resumes_at() const {
  return std::max({group.world.service.now(), Time(group.spec.start), away_until_, connection.down_until()});
}

bool Processor::will_receive() const { return is_wanted_ && resumes_at() < Time(group.spec.stop); }

void Processor::update() {
  const Time now = group.world.service.now();
  const Time stop(group.spec.stop);
  has_stopped_ = !is_wanted_ || now >= stop;
  is_receiving_ = !has_stopped_ && resumes_at() == now;
  facts_.presence = has_stopped_ ? Presence::stopped : is_receiving_ ? Presence::receiving : Presence::away;
  next_change_.set(has_stopped_ ? never : is_receiving_ ? stop : std::min(resumes_at(), stop));
  for (const auto& receiver : receivers) receiver->pump();
}

void Processor::note(std::string_view what) const {
  group.world.service.history.record(
      {.kind = EventKind::intervention, .client = connection.caller.client, .detail = what});
}

void Processor::report(std::string_view operation, Error error) const {
  group.world.service.history.record({.kind = EventKind::refused,
                                      .error = error,
                                      .entity = group.entity,
                                      .client = connection.caller.client,
                                      .detail = operation});
}

void Processor::pause(Duration lasting) {
  note("pause");
  away_until_ = std::max(away_until_, later(group.world.service.now(), lasting));
  update();
}

void Processor::crash(Duration lasting, LinkLoss loss) {
  note(loss == LinkLoss::silent ? "hang" : "crash");
  connection.kill();
  for (const auto& receiver : receivers) receiver->lose_link(loss, true);
  away_until_ = std::max(away_until_, later(group.world.service.now(), lasting));
  update();
}

void Processor::disconnect(Duration lasting) {
  note("disconnect");
  connection.drop(lasting);
  for (const auto& receiver : receivers) receiver->lose_link(LinkLoss::dropped, false);
  update();
}

void Processor::resume() {
  note("resume");
  away_until_ = {};
  update();
}

void Processor::set_wanted(bool is_wanted) {
  if (std::exchange(is_wanted_, is_wanted) != is_wanted) update();
}

}  // namespace brokersim

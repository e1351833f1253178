#include "sim/engine/memory_guard.hpp"

#include <fstream>

#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

namespace brokersim {

MemoryGuard::MemoryGuard() : limit_{sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE)} {
  if (Bytes of_container; std::ifstream("/sys/fs/cgroup/memory.max") >> of_container.count)
    limit_ = std::min(limit_, of_container);
  limit_.count /= 2;
}

void MemoryGuard::check() const {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  if (1_KB * usage.ru_maxrss > limit_) throw std::bad_alloc();
}

std::string describe_backlog(const Broker& broker, const Clients& clients) {
  std::int64_t most = 0;
  std::string where;
  for (std::uint32_t id = 0; id < broker.history().entities.size(); ++id) {
    const Entity& entity = broker[EntityId{id}];
    const std::int64_t stored = entity.available + std::ssize(entity.deferred) + std::ssize(entity.held);
    if (stored <= most) continue;
    most = stored;
    where = "are stored in " + entity.path;
  }
  for (const auto& producer : clients.producers) {
    if (producer->unanswered() <= most) continue;
    most = producer->unanswered();
    where = fmt::format("of producer {} are on their way to {}", producer->connection.caller.client->name,
                        producer->destination());
  }
  return most > 0 ? fmt::format("{} messages {}", most, where) : "no message is waiting";
}

}  // namespace brokersim

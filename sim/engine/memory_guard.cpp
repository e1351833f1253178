// One event can allocate without bound, so memory is sampled by a timer. When there is too much, the timer
// makes the heap stop growing, and the next `new` that needs more calls the handler. That ends the process
// without unwinding, as destructors allocate too, and containers that failed to grow are left broken.
#include "sim/engine/memory_guard.hpp"

#include <atomic>
#include <csignal>
#include <fstream>
#include <new>

#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

#include "models/clients/clients.hpp"
#include "sim/processes/children.hpp"

namespace brokersim {
namespace {

/// The runs under way in this process and all of its forks.
struct Ledger {
  std::atomic<std::int64_t> runs;
  std::atomic<std::int64_t> bytes;
};

Ledger* shared_ledger() noexcept {
  static Ledger unshared;
  void* page = mmap(nullptr, sizeof(Ledger), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  return page != MAP_FAILED ? new (page) Ledger : &unshared;
}

Ledger* const ledger = shared_ledger();

/// Of this process's run. Handlers take no argument.
struct Watch {
  std::function<std::string()> describe;
  Bytes most_alone;
  Bytes most_together;
  Bytes at_start;
  std::atomic<std::int64_t> grown;
  rlimit heap{};
  std::vector<char> room_for_last_words;
} watch;

Bytes resident() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return 1_KB * usage.ru_maxrss;
}

Bytes machine_memory() {
  const Bytes physical{sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE)};
  Bytes of_container;
  return std::ifstream("/sys/fs/cgroup/memory.max") >> of_container.count ? std::min(physical, of_container)
                                                                          : physical;
}

void sample(int /*signal*/) {
  const Bytes own = resident();
  const std::int64_t grown = (own - watch.at_start).count;
  const Bytes together{ledger->bytes += grown - watch.grown.exchange(grown)};
  const bool is_too_much =
      own > watch.most_alone || (together > watch.most_together && Bytes{grown} * ledger->runs >= together);
  const rlimit heap{is_too_much ? 1 : watch.heap.rlim_cur, watch.heap.rlim_max};  // Linux ignores 0
  setrlimit(RLIMIT_DATA, &heap);
}

void sample_every(suseconds_t microseconds) {
  const itimerval timer{{0, microseconds}, {0, microseconds}};
  setitimer(ITIMER_VIRTUAL, &timer, nullptr);
}

void stop_watching() {
  sample_every(0);
  setrlimit(RLIMIT_DATA, &watch.heap);
  std::set_new_handler(nullptr);
  watch.room_for_last_words = std::vector<char>();
  ledger->bytes -= watch.grown.exchange(0);
  --ledger->runs;
}

[[noreturn]] void run_out() {
  stop_watching();
  abandon_work("memory runs out " + watch.describe() + "; drain them faster, lower max_size, " +
               (ledger->runs > 0 ? "shorten the run, or lower --jobs" : "or shorten the run"));
}

std::int64_t stored_in(const Entity& entity) {
  std::int64_t stored = entity.available + std::ssize(entity.deferred) + std::ssize(entity.held) +
                        std::ssize(entity.unforwardable);
  for (const Lock& lock : entity.locks)
    stored += lock.session != nullptr ? std::ssize(lock.session->unsettled) : 1;
  return stored;
}

std::int64_t buffered_by(const Group& group) {
  std::int64_t buffered = 0;
  for (const auto& processor : group.processors) {
    for (const auto& receiver : processor->receivers) buffered += receiver->buffered();
  }
  return buffered;
}

}  // namespace

MemoryGuard::MemoryGuard(std::function<std::string()> describe) {
  watch.describe = std::move(describe);
  const Bytes machine = machine_memory();
  rlimit granted{};
  getrlimit(RLIMIT_RSS, &granted);
  watch.most_alone = {machine.count / 2};
  watch.most_together = {
      static_cast<std::int64_t>(std::min(static_cast<rlim_t>(machine.count / 4 * 3), granted.rlim_cur))};
  watch.at_start = resident();
  getrlimit(RLIMIT_DATA, &watch.heap);
  watch.room_for_last_words.reserve(1 << 21);
  ++ledger->runs;
  std::set_new_handler(run_out);
  std::signal(SIGVTALRM, sample);
  sample_every(20'000);
}

MemoryGuard::~MemoryGuard() { stop_watching(); }

std::string describe_backlog(const Broker& broker, const Clients* clients) {
  std::int64_t most = 0;
  std::string where = "are waiting";
  const auto consider = [&](std::int64_t count, const auto& place) {
    if (count <= most) return;
    most = count;
    where = place();
  };
  const History& history = broker.history();
  for (std::uint32_t id = 0; id < history.entities.size(); ++id) {
    const Entity& entity = broker[EntityId{id}];
    consider(stored_in(entity), [&] { return "are stored in " + entity.path; });
  }
  if (clients != nullptr) {
    for (const auto& producer : clients->producers) {
      consider(producer->unanswered(), [&] {
        return fmt::format("of producer {} are on their way to {}", producer->connection.caller.client->name,
                           producer->destination());
      });
    }
    for (const auto& group : clients->groups) {
      consider(buffered_by(*group), [&] {
        return fmt::format("from {} are buffered by {}", broker[group->entity].path, group->spec.name);
      });
    }
  }
  return fmt::format("at {}, when {} messages {}", approximately(history.now.time_since_epoch()), most,
                     where);
}

}  // namespace brokersim

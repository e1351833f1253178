#pragma once

#include <vector>

#include "models/service/capacity.hpp"

namespace brokersim {

class Dispatcher;
class Link;

/// Receivers that wait for one entity or one session, first come, first served (LOCK-2).
struct WaitingLine {
  struct Grant {
    Link* link = nullptr;
    std::int64_t count = 0;
  };

  Dispatcher* dispatcher = nullptr;
  Source source;
  Fifo<Grant> grants;
  std::size_t wanted = 0;    ///< the sum of the grants
  std::size_t promised = 0;  ///< those of them that the namespace is working on

  void keep_promise();
};

/// The broker's end of a receiver. Each call tells what the broker has just sent down it.
class Link {
 public:
  Link(const Link&) = delete;
  virtual ~Link() = default;

  /// `departure` is when the broker's work on it ends.
  virtual void on_delivery(Delivery& delivery, Time departure) = 0;
  virtual void on_session(const Source& session) = 0;
  virtual void on_session_lost() = 0;
  virtual void on_refusal(Refusal refusal) = 0;

 protected:
  Link(EntityId entity, ReceiveMode mode, bool takes_sessions, bool prefetches, const Caller& caller)
      : caller_(caller),
        entity_(entity),
        mode_(mode),
        takes_sessions_(takes_sessions),
        prefetches_(prefetches) {}

 private:
  friend class Dispatcher;

  const Caller& caller_;
  EntityId entity_;
  ReceiveMode mode_;
  bool takes_sessions_;
  bool prefetches_;
  Watcher watcher_ = Watcher::none;
  std::int64_t granted_ = 0;
  WaitingLine session_line_;
};

/// Gives messages and sessions to the receivers that wait for them. Waiting itself costs nothing.
class Dispatcher {
 public:
  Dispatcher(Broker& broker, Capacity& capacity) : broker_(broker), capacity_(capacity) {}

  /// The link wants `count` more messages or, if it takes sessions and holds none, the next session.
  Refusal grant(Link& link, std::int64_t count);
  /// The link wants nothing any more.
  void revoke(Link& link);
  Refusal accept_by_name(Link& link, const std::string& session_id);
  [[nodiscard]] static bool holds_session(const Link& link) {
    return link.session_line_.source.session_lock.was_issued();
  }
  /// Parts the link from its session. Unless it is closed, the session stays locked until its lock expires.
  void leave_session(Link& link, bool close);

  /// Acts on the broker's wakeups.
  void run();

 private:
  friend struct WaitingLine;

  WaitingLine& entity_line(EntityId entity);
  WaitingLine& line_of(Link& link) {
    return holds_session(link) ? link.session_line_ : entity_line(link.entity_);
  }
  Watcher watcher_of(Link& link);
  void count(WaitingLine& line, Link& link, std::int64_t change);
  std::int64_t& receives_at(EntityId entity);
  void dispatch(WaitingLine& line);
  void serve(WaitingLine& line);
  void use_grant(WaitingLine& line);
  void begin_session(Link& link, const Source& session);

  Broker& broker_;
  Capacity& capacity_;
  Slots<std::unique_ptr<WaitingLine>> lines_;  ///< by entity
  Slots<std::int64_t> receives_;               ///< that wait, by queue or topic (THR-8)
  std::vector<Link*> watchers_;
  Delivery delivery_;
};

}  // namespace brokersim

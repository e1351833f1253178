#pragma once

#include <set>

#include "models/broker/broker.hpp"
#include "tests/models/reference/operation.hpp"

namespace brokersim::reference {

/// Gives operations to the real core, and translates its answers.
class CoreDriver : private Observer {
 public:
  explicit CoreDriver(const NamespaceOptions& options);

  Reply apply(const Operation& operation);

 private:
  void record(const Event& event) override;
  Reply perform(const Operation& operation, const Caller& caller);
  Reply manage(const Operation& operation, const Caller& caller);
  Reply read(const Operation& operation, const Caller& caller);
  Refusal enlist(const Operation& operation, const Caller& caller);
  Reply audit();
  [[nodiscard]] std::vector<std::pair<Source, Watcher>> starved_waiters() const;
  EntityId resolve(const Operation& operation);

  History history_;
  std::vector<SeenMessage> census_;
  Broker broker_;
  std::multiset<EntityId> waiting_;
  std::map<Label, Delivery> deliveries_;
  std::map<Label, Source> sessions_;
  std::map<Label, Transaction> transactions_;
};

}  // namespace brokersim::reference

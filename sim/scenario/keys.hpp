#pragma once

#include "sim/scenario/section.hpp"

/// The sections of a scenario.
namespace brokersim::loading {

const Section<Scenario>& scenario_keys();
/// The assumptions, and the costs that the scenario's tier uses, by key.
std::vector<std::pair<std::string, std::string>> assumed_values(const Scenario& scenario);

/// The properties of a queue, a topic or a subscription.
const Section<EntityOptions>& entity_keys(Role role);
/// A SQL filter, or `{sql | correlation, action}`. The caller gives it its name.
Type<RuleOptions> rule();
/// Adds `queues` and `topics`, and checks the topology once they are read.
void add_entity_keys(Section<Scenario>& section);

const Section<MessageFields>& message_keys();
const Section<FamilySpec>& family_keys();
Type<ProducerSpec> producer();
Type<ConsumerSpec> consumer();

/// Adds what producers and consumers share.
template <class Client>
void add_client_keys(Section<Client>& section);

/// Whether the fields give a message a session, and so a category.
bool gives_session(const MessageFields& fields);

}  // namespace brokersim::loading

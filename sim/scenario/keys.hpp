#pragma once

#include "sim/scenario/section.hpp"

/// The sections of a scenario.
namespace brokersim::loading {

const Section<Scenario>& scenario_keys();
/// The assumptions, and the costs that the scenario's tier uses, by key.
std::vector<std::pair<std::string, std::string>> assumed_values(const Scenario& scenario);

/// The properties of a queue, a topic or a subscription.
const Section<EntityOptions>& entity_keys(Role role);
const Section<RuleOptions>& rule_keys();
/// A SQL filter, or `{sql | correlation, action}`. The caller gives it its name.
Type<RuleOptions> rule();
/// Adds `queues` and `topics`, and checks the topology once they are read.
void add_entity_keys(Section<Scenario>& section);

const Section<MessageFields>& message_keys();
const Section<FamilySpec>& family_keys();
Type<ProducerSpec> producer();
/// Checks each trace and gives it to its producer, once the consumers have been read.
void prepare_replays(Node& producers, Reader& reader);
Type<ConsumerSpec> consumer();

/// The keys of a timeline entry, or of a script's `do` step. The role matters to `create` and `update`.
const Section<Intervention>& intervention_keys(Verb verb, Role role, bool is_timed);
/// A script's `do` step, once the caller has taken its own keys out of the node.
Type<Intervention> intervention();
/// Lets everything name the entities that the timeline or the script creates.
void declare_later_entities(const Node& root, Reader& reader);
void read_timeline(Node& node, Scenario& scenario, Reader& reader);

void read_script(Node& node, Scenario& scenario, Reader& reader);
Type<std::vector<Expectation>> expectations();
Type<Rights> rights();

Type<PlatformSpec> platform();
Type<std::string> host();

/// Adds what producers and consumers share.
template <class Client>
void add_client_keys(Section<Client>& section);

/// Whether the fields give a message a session, and so a category.
bool gives_session(const MessageFields& fields);

}  // namespace brokersim::loading

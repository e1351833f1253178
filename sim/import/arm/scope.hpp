#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "sim/import/arm/evaluation.hpp"

namespace brokersim::importing {

/// A name that holds in part of a template, in a chain from the innermost.
struct Binding {
  enum class Of : std::uint8_t { resource_loop, value_loop, lambda, function };

  Of of;
  std::string_view name;
  Json value;
  const Binding* outer;
};

/// One template with the values of its parameters. Parameters, variables and the outputs of nested
/// deployments are worked out once, when first used.
class Scope {
 public:
  /// `arguments` is the `parameters` object of a parameter file or a deployment.
  Scope(Json source, Json arguments, Evaluation& evaluation)
      : source_(std::move(source)), arguments_(std::move(arguments)), evaluation_(evaluation) {}

  /// The value with each expression and `copy` worked out. Those that fail become faults within it.
  Json evaluate(const Json& value, const Binding* bindings);

  /// Calls `visit` for each copy of a resource, or once if it has no `copy`.
  void for_each_copy(const Json& resource, const Binding* bindings,
                     const std::function<void(const Binding*)>& visit);

  /// Calls `visit` with the inline template of a deployment, and with the scope and bindings that hold in it.
  void enter(const Json& deployment, const Binding* bindings,
             const std::function<void(const Json&, Scope&, const Binding*)>& visit);

 private:
  struct Site {
    const Location& where;
    const Binding* bindings;
  };
  /// One copy of a resource.
  struct Instance {
    const Json* resource;
    std::optional<Binding> loop;
  };

  Json evaluate_text(const Json& value, const Binding* bindings);
  Json evaluate_object(const Json& object, const Binding* bindings);
  Json evaluate_loop(const Json& loop, const Binding* bindings);

  Json evaluate(const Expression& expression, const Site& site);
  Json access(const Expression& expression, const Site& site);
  Json call(const Expression& expression, const Site& site);
  Json choose(const Expression& expression, const Site& site);
  Json connect(const Expression& expression, const Site& site);
  Json iterate(const Expression& expression, const Site& site);
  Json invoke(const Expression& lambda, std::span<const Json> values, const Site& site,
              std::size_t bound = 0);
  Json call_own(const Call& call);

  /// Whether a member is a `copy` that makes other members.
  static bool is_loop_list(const Json& member);
  [[noreturn]] void refuse_missing(const Json& owner, const std::string& cause, const std::string& name,
                                   const Location& where);

  Json parameter(const Call& call);
  Json variable(const Call& call);
  Json reference(const Call& call);
  const Instance* find_instance(const std::string& name_or_id);
  Json once(const Json& declaration, const Call& call, const std::string& copy,
            const std::function<Json()>& work);

  Json source_;
  Json arguments_;
  Evaluation& evaluation_;
  std::map<std::pair<const Json*, std::string>, std::optional<Json>>
      results_;                                               ///< empty while being worked out
  std::optional<std::map<std::string, Instance>> instances_;  ///< by symbol, and deployments by name too
};

/// A template's resources, which language version 2.0 keeps by symbolic name.
std::span<const Json> resources_of(const Json& owner);
bool is_deployment(const Json& resource);

}  // namespace brokersim::importing

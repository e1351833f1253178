#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "models/sql/program.hpp"

namespace brokersim::sql {

/// What a text is meant to be.
enum class Form : std::uint8_t { filter, expression, action };

/// Makes a program's tree on a stack as the grammar recognises its parts, and checks what the grammar
/// leaves open. Every `source` is a part of the program's text. A mistake throws `SyntaxError`.
class Builder {
 public:
  Builder(Program& program, Dialect dialect, const Parameters& parameters);

  // These push a node.
  void null(std::string_view source) { constant(source, Null{}); }
  void boolean(std::string_view source, bool flag) { constant(source, flag); }
  void number(std::string_view source);
  void string(std::string_view source);
  void parameter(std::string_view source);
  void property(std::string_view source);
  void new_id(std::string_view source);

  /// The scope of the next `property`.
  void scope(std::string_view source);

  // These replace the nodes on top.
  void group(std::string_view source);
  void wrap(std::string_view source, Op op);
  void append(std::string_view source);
  void chain(std::string_view source, Op op);
  void comparison(std::string_view source, Relation relation);
  void computed_property(std::string_view source);
  void like(std::string_view source);
  void step(std::string_view source);

  void descend(const char* place);
  void ascend() { --depth_; }
  void finish(Form form);

  [[noreturn]] void unknown_function(std::string_view source) const;
  [[noreturn]] void expected(const char* place, std::string_view what, std::string_view remedy) const;

 private:
  [[noreturn]] void refuse(const char* place, std::string_view cause, std::string_view remedy) const;

  Node& push(std::string_view source, Op op);
  void constant(std::string_view source, Datum datum);
  Node pop();
  Node pop_value();
  Node pop_condition();
  Node pop_name();
  Node pop_operand_of(Op op);
  [[nodiscard]] std::string name_in(std::string_view source) const;
  [[nodiscard]] const SystemProperty& system_property(const char* place, const std::string& name) const;

  Program& program_;
  Dialect dialect_;
  const Parameters& parameters_;
  std::vector<bool> used_;
  std::vector<Node> stack_;
  std::string_view scope_;
  int depth_ = 0;
};

}  // namespace brokersim::sql

#include "sim/traces/trace_layout.hpp"

#include <algorithm>

#include <absl/strings/str_replace.h>

#include "models/base/text.hpp"
#include "sim/files/json_lines.hpp"

namespace brokersim {
namespace {

std::vector<PropertyName> read_by(const TraceField& field) {
  return field.formula ? field.formula->expression.properties() : std::vector<PropertyName>();
}

std::vector<std::string> spellings(std::initializer_list<const TraceField*> fields) {
  std::vector<std::string> all;
  for (const TraceField* field : fields) {
    for (const PropertyName name : read_by(*field)) all.emplace_back(name.spelling());
  }
  return all;
}

Formula default_time(const Table& table, const Location& where) {
  const char* column = table.find("timestamp") && !table.find("time") ? "timestamp" : "time";
  return {std::get<sql::Expression>(sql::Expression::compile(column)), where};
}

void add_name(TraceLayout& layout, PropertyName name, std::size_t column) {
  if (std::ranges::find(layout.names, name, &TraceLayout::Name::name) == layout.names.end())
    layout.names.push_back({name, column});
}

/// Expressions may write `Order Id` or `order.id` as order_id or OrderId.
void add_headers(TraceLayout& layout) {
  for (const char* gap : {static_cast<const char*>(nullptr), "_", ""}) {
    for (std::size_t column = 0; column < layout.columns.size(); ++column) {
      const std::string& name = layout.columns[column].name;
      add_name(layout, gap == nullptr ? name : absl::StrReplaceAll(name, {{" ", gap}, {".", gap}}), column);
    }
  }
}

void find_columns(TraceField& field, TraceLayout& layout, const Table& table, std::vector<Problem>& missing) {
  for (const PropertyName name : read_by(field)) {
    const auto column = table.find(name.spelling());
    if (!column) {
      missing.push_back(table.no_column(name.spelling(), field.formula->where));
      continue;
    }
    add_name(layout, name, *column);
    const std::string text = folded(trimmed(field.formula->expression.text()));
    if (const std::string word = folded(name.spelling()); text == word || text == "[" + word + "]")
      field.column = column;
  }
}

/// Whether a filter that could test the property as a number fails on it as text.
bool needs_number(const sql::Filter& filter, PropertyName name) {
  const auto fails_on = [&](Value value) {
    const Message message{.properties = {{name, std::move(value)}}};
    Random random(Seed{}, "trace", "newid");
    return filter.test({message, random}) == sql::Truth::error;
  };
  return fails_on(std::string("text")) && !fails_on(1.0);
}

/// Elsewhere in the scenario a name may mean another producer's property, so there a column that is all text
/// proves no fault.
void refuse_text(const TraceLayout& layout, const TraceSpec& spec) {
  for (const TraceLayout::Name& each : layout.names) {
    const ColumnType& type = layout.types[each.column];
    if (type.type != CellType::text) continue;
    const auto has_it = [&](const auto& list) { return std::ranges::count(list, each.name) > 0; };
    const auto tests_it = [&](const sql::Filter& filter) { return needs_number(filter, each.name); };
    if (has_it(read_by(layout.time)) || has_it(read_by(layout.size)) ||
        (type.has_numbers && (has_it(spec.numbers) || std::ranges::any_of(spec.filters, tests_it)))) {
      throw BadInput({why_text(layout.columns[each.column].name, type)});
    }
  }
}

}  // namespace

TraceLayout::TraceLayout(const TraceSpec& spec, std::uint64_t rows)
    : file{spec.file, spec.where},
      is_json_lines(is_json(file)),
      unit(spec.unit),
      time{"time", spec.time},
      size{"size", spec.size},
      category{"category", spec.category},
      session_id{"session_id", spec.session_id},
      to{"to", spec.to} {
  TypeHints hints{spellings({&time, &size}), spec.date_order};
  file.likely_columns = spellings({&time, &size, &category, &session_id, &to});
  for (std::vector<std::string>* list : {&hints.numbers, &file.likely_columns}) {
    if (!spec.time) list->insert(list->end(), {"time", "timestamp"});
    for (const PropertyName name : spec.numbers) list->emplace_back(name.spelling());
  }

  const std::unique_ptr<Table> table = open();
  types = infer_types(*table, rows, hints);
  columns = table->columns();
  if (columns.empty()) throw BadInput({spec.file.string(), 0}, "the trace has no rows", "add some");
  if (!spec.time) time.formula = default_time(*table, spec.where);

  add_headers(*this);
  std::vector<Problem> missing;
  for (TraceField* field : {&time, &size, &category, &session_id, &to})
    find_columns(*field, *this, *table, missing);
  if (!spec.time && !missing.empty() && !table->find("time"))
    missing.front().remedy = "name the column of times with the trace's `time`";
  if (!missing.empty()) throw BadInput(std::move(missing));
  for (const PropertyName name : spec.numbers) {
    if (const auto column = table->find(name.spelling())) add_name(*this, name, *column);
  }
  refuse_text(*this, spec);
  std::ranges::copy_if(names, std::back_inserter(checked_names), [&](const Name& each) {
    const auto needs_it = [&](const TraceField* field) {
      return !field->column && std::ranges::count(read_by(*field), each.name) > 0;
    };
    return types[each.column].type != CellType::text ||
           std::ranges::any_of(std::array{&category, &session_id, &to}, needs_it);
  });
}

std::unique_ptr<Table> TraceLayout::open() const {
  return is_json_lines ? read_json_lines(file, columns) : std::make_unique<TableReader>(file);
}

}  // namespace brokersim

#include <bitset>

#include "sim/traces/trace_file.hpp"
#include "tests/fuzz/fuzzer.hpp"
#include "tests/support/files.hpp"

namespace brokersim::fuzzing {
namespace {

Formula formula(std::string_view text) {
  return {std::get<sql::Expression>(sql::Expression::compile(text)), {"fuzz.yaml", 2}};
}

void choose_keys(TraceSpec& spec, std::bitset<8> choice) {
  if (choice[0]) spec.time = formula("at - d");
  if (choice[1]) spec.unit = TimeUnit::ms, spec.is_unit_given = true, spec.speed = 0.5;
  if (choice[2]) spec.size = formula("n"), spec.numbers = {"x"};
  if (choice[3]) spec.loop = 3;
  if (choice[4]) spec.from = 1s, spec.until = 1h;
  if (choice[5]) spec.date_order = DateOrder::day_first;
  if (choice[6]) spec.category = formula("id"), spec.session_id = formula("id + id");
  if (choice[7]) spec.to = formula("id");
  spec.find_destination = [](const std::string& name, const Location& /*row*/) { return name; };
}

}  // namespace

/// The input is a CSV or JSON Lines file, and then a byte that chooses the trace's keys.
void try_input(std::string_view input) {
  if (input.empty()) return;
  static const test::TemporaryFolder folder;
  TraceSpec spec{folder.write("fuzz.log", input.substr(0, input.size() - 1)), {"fuzz.yaml", 1}};
  choose_keys(spec, static_cast<unsigned char>(input.back()));
  Trace trace;
  if (!accepts([&] { trace = prepare_trace(spec); })) return;

  // Whatever is wrong must have been found by now.
  const std::unique_ptr<TraceRows> rows = trace.open();
  Duration last{};
  for (TraceRow row; rows->next(row); last = row.offset) {
    require(row.offset >= last, "rows come in time order");
    require(row.size.value_or(Bytes{}) >= Bytes{}, "a size is not negative");
    require(!spec.to || row.destination < trace.destinations.size(), "a row's destination is listed");
  }
}

}  // namespace brokersim::fuzzing

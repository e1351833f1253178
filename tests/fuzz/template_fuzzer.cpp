#include "sim/import/arm/scope.hpp"
#include "tests/fuzz/fuzzer.hpp"

namespace brokersim::fuzzing {

using namespace importing;

/// The input is what stands between the brackets of an expression.
void try_input(std::string_view input) {
  const Location where("fuzz.json", 1);
  Notes notes;
  static const Json declarations = parse_json(R"json({
    "parameters": {"p": {"type": "int", "defaultValue": 9223372036854775807}, "q": {"type": "string"}},
    "variables": {"a": [1, -2.5, "é", null, [true]], "o": {"k": {"k": "v"}}, "v": "[variables('v')]",
                  "copy": [{"name": "c", "count": 2, "input": "[copyIndex('c')]"}]},
    "functions": [{"namespace": "my", "members": {
      "f": {"parameters": [{"name": "x"}], "output": {"value": "[createArray(parameters('x'))]"}}}}],
    "resources": []})json",
                                              where, notes);
  Evaluation evaluation{notes};
  accepts([&] {
    const Json expression{Json::Kind::text, "[" + std::string(input) + "]", where};
    return Scope(declarations, {}, evaluation).evaluate(expression, nullptr).dump();
  });
}

}  // namespace brokersim::fuzzing

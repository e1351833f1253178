// JSON and the template language, by the definitions in Azure's reference.
#include <gmock/gmock.h>

#include "sim/import/arm/scope.hpp"
#include "sim/import/limits.hpp"

namespace brokersim::importing {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

Json json(const std::string& text) {
  Notes notes;
  return parse_json(text, {"t.json", 1}, notes);
}

/// `declarations` are the members of the template around the expression.
Json evaluate(const std::string& expression, const std::string& declarations = "") {
  Notes notes;
  Evaluation evaluation{notes};
  return Scope(json("{" + declarations + "}"), {}, evaluation)
      .evaluate({Json::Kind::text, "[" + expression + "]", {"t.json", 7}}, nullptr);
}

std::string times(const std::string& text, std::size_t count) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

TEST(ImportJson, ReadsWhatAzureReads) {
  const Json value = json(
      "\xEF\xBB\xBF/* a */ {\r\n// b\r\n\"A\": [1, True, null,],\r\n"
      "\"b\": \"x // y\ny\\u00e9\\ud83d\\ude00\\t\", \"c\": -1.5e3,}");
  EXPECT_EQ(value["a"].dump(), "[1,true,null]");
  EXPECT_EQ(value["B"].text, "x // y\nyé😀\t");
  EXPECT_EQ(value["a"].where.line, 3);
  EXPECT_EQ(value["c"].where.line, 5);
}

TEST(ImportJson, ALaterKeyWinsInSmallAndLargeObjects) {
  for (const std::size_t size : {1U, 100U}) {
    std::string members;
    for (std::size_t i = 0; i < size; ++i) members += "\"k" + std::to_string(i) + "\": 1, ";
    const Json value = json("{" + members + R"("K0": 2, "last": 3})");
    EXPECT_EQ(value.members().size(), size + 1);
    EXPECT_EQ(value["k0"].integer(), 2);
    EXPECT_EQ(value["LAST"].integer(), 3);
  }
}

TEST(ImportJson, NamesTheLineAndWhatIsMissing) {
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"{\"a\": 1\n\"b\": 2}", ":2: not valid JSON: expected a comma or }"},
           {"[\n\"open\n\n", ":2: not valid JSON: expected text that ends in a quote"},
           {"{}\n/* open\n", ":2: not valid JSON: expected a comment that ends"},
           {"{'a': 1}", "a key in double quotes"},
           {R"(["C:\dir"])", "an escape"},
           {R"(["\ud83d"])", "surrogate"},
           {"[1,,2]", "expected a value"},
           {"{} {}", "nothing more"},
           {times("[", 100'000), "limit of 128 levels"},
           {"[" + times("0,", limits::values) + "]", "limit of 1000000 values"}}) {
    const std::string& input = text;
    EXPECT_THAT([&] { json(input); }, ThrowsMessage<BadInput>(HasSubstr(message)));
  }
}

TEST(TemplateFunctions, GiveWhatTheReferenceDefines) {
  for (
      const auto& [expression, expected] : std::vector<std::pair<std::string, std::string>>{
          {" ConCat( 'it''s',\n 1 ) ", R"("it's1")"},
          {"concat(createArray(1), array(2))", "[1,2]"},
          {"format('{1}{{{0:D3}}}{2}', 7, 'a', true())", R"("a{007}True")"},
          {"padLeft(42, 4, '0')", R"("0042")"},
          {"split('a,b;;c', createArray(',', ';'))", R"(["a","b","","c"])"},
          {"join(skip(range(3, 4), 1), '-')", R"("4-5-6")"},
          {"replace(toUpper(trim(' a.b ')), '.', '--')", R"("A--B")"},
          {"createArray(substring('abcd', 1, 2), take('abc', 9), first('abc'), last(range(0, 3)))",
           R"(["bc","abc","a",2])"},
          {"createArray(indexOf('aBab', 'b'), lastIndexOf(createArray(1, 2, 1), 1), indexOf('a', 'z'))",
           "[1,2,-1]"},
          {"createArray(contains('Ab', 'a'), contains(createObject('A', 1), 'a'), startsWith('Ab', 'a'))",
           "[false,true,true]"},
          {"createArray(add(1, -2), sub(1, 2), mul(3, 4), div(7, 2), mod(7, 2), max(1, 3), min(range(4, 2)))",
           "[-1,-1,12,3,1,3,4]"},
          {"createArray(less(2, 10), greater('b', 'a'), equals('a', 'A'), equals(1, '1'), empty(null()))",
           "[true,true,false,false,true]"},
          {"createArray(int('12'), bool('False'), bool(2), string(createArray('a')))",
           R"([12,false,true,"[\"a\"]"])"},
          {"union(createArray(1, 2), createArray(2, 3))", "[1,2,3]"},
          {"intersection(range(1, 3), range(2, 3))", "[2,3]"},
          {"union(json('{''a'': {''x'': 1}}'), json('{\"a\": {\"y\": 2}}'))", R"({"a":{"x":1,"y":2}})"},
          {"shallowMerge(createArray(createObject('a', 1, 'b', 2), createObject('a', 3)))",
           R"({"a":3,"b":2})"},
          {"items(createObject('b', 1, 'a', 2))[0]", R"({"key":"a","value":2})"},
          {"coalesce(tryGet(createObject('a', null()), 'a', 'b'), tryGet(range(0, 1), 5), 9)", "9"},
          {"createArray(indexFromEnd(range(0, 3), 1), tryIndexFromEnd(range(0, 3), 4))", "[2,null]"},
          {"base64ToJson(base64('[1]'))", "[1]"},
          {"last(split(resourceId('Microsoft.ServiceBus/namespaces/queues', 'n', 'q'), '/'))", R"("q")"},
          {"if(true(), 1, div(1, 0))", "1"},
          {"and(false(), div(1, 0))", "false"},
          {"map(range(5, 2), lambda('x', 'i', mul(lambdaVariables('x'), lambdaVariables('i'))))", "[0,6]"},
          {"filter(range(0, 4), lambda('x', equals(mod(lambdaVariables('x'), 2), 1)))", "[1,3]"},
          {"reduce(range(1, 4), 0, lambda('a', 'b', add(lambdaVariables('a'), lambdaVariables('b'))))", "10"},
          {"sort(createArray(2, 3, 1), lambda('a', 'b', greater(lambdaVariables('a'), "
           "lambdaVariables('b'))))",
           "[3,2,1]"},
          {"toObject(range(1, 2), lambda('x', concat('k', lambdaVariables('x'))))", R"({"k1":1,"k2":2})"},
          {"mapValues(groupBy(split('ab,ac,b', ','), lambda('x', first(lambdaVariables('x')))), "
           "lambda('g', length(lambdaVariables('g'))))",
           R"({"a":2,"b":1})"},
          {"flatten(createArray(range(0, 1), range(5, 2)))", "[0,5,6]"},
          {"[x] = [y", R"("[x] = [y]")"}}) {
    EXPECT_EQ(evaluate(expression).dump(), expected) << expression;
  }
}

TEST(TemplateFunctions, LoopsAndFunctionsOfTheTemplate) {
  const std::string declarations = R"json(
    "variables": {
      "copy": [{"name": "top", "count": 2, "input": "[shop.twice(copyIndex('top', 1))]"}],
      "group": {"copy": [{"name": "inner", "count": 1, "input": {"[concat('k', 1)]": "[copyIndex('inner')]"}}],
                "unused": "[div(1, 0)]"}},
    "functions": [{"namespace": "shop", "members": {"twice": {
      "parameters": [{"name": "n"}], "output": {"value": "[mul(parameters('n'), 2)]"}}}}])json";
  EXPECT_EQ(evaluate("variables('top')", declarations).dump(), "[2,4]");
  EXPECT_EQ(evaluate("variables('GROUP').Inner", declarations).dump(), R"([{"k1":0}])");
}

TEST(TemplateFunctions, ReferenceReadsTheOutputsOfADeployment) {
  const std::string declarations = R"json("resources": [{"type": "Microsoft.Resources/deployments",
    "copy": {"name": "c", "count": 2}, "name": "[concat('d', copyIndex())]",
    "properties": {"template": {"outputs": {"n": {"value": "[copyIndex(5)]"}}}}}])json";
  EXPECT_EQ(evaluate("createArray(reference('d0').outputs.n.value, reference('d0', '2022-09-01', "
                     "'Full').properties.outputs.n.value,"
                     "reference(resourceId('Microsoft.Resources/deployments', 'd1')).outputs.n.value)",
                     declarations)
                .dump(),
            "[5,5,6]");
}

TEST(TemplateFunctions, WhatIsNotKnownStaysMarked) {
  const std::string declarations = R"("parameters": {"stage": {"type": "string"}})";
  const Json name =
      evaluate("toLower(format('Q-{0}-{1}', parameters('stage'), resourceGroup().name))", declarations);
  EXPECT_TRUE(name.is(Json::Kind::unknown));
  EXPECT_EQ(name.text, "q-{stage}-{resourcegroup}-name");
  EXPECT_TRUE(evaluate("equals(parameters('stage'), 'stage')", declarations).is(Json::Kind::unknown));
  EXPECT_EQ(evaluate("or(empty(parameters('stage')), true())", declarations).dump(), "true");
  EXPECT_NE(evaluate("guid('a')").text, evaluate("guid('b')").text);
}

TEST(TemplateFunctions, AFaultNamesItsCause) {
  for (const auto& [expression, message] : std::vector<std::pair<std::string, std::string>>{
           {"concat('a' 'b')", "t.json:7: not a valid expression: expected a comma or )"},
           {"concat('a)", "text that ends in a quote"},
           {"", "expected a value"},
           {"conact('a')", "did you mean concat?"},
           {"variables('lop')", "did you mean loop?"},
           {"variables('loop')", "depends on itself"},
           {"range(0, 2)[2]", "has no item 2"},
           {"substring('abc', 2, 2)", "reaches outside"},
           {"div(1, 0)", "divides by zero"},
           {"add(9223372036854775807, 1)", "beyond 64 bits"},
           {"format('{1}', 'a')", "too few arguments"},
           {"copyIndex()", "outside its loop"},
           {"fail('no stage')", "no stage"}}) {
    const Json value = evaluate(
        expression, R"("variables": {"loop": "[variables('pool')]", "pool": "[variables('loop')]"})");
    EXPECT_THAT([&] { return value.dump(); }, ThrowsMessage<BadInput>(HasSubstr(message)));
  }
}

TEST(TemplateFunctions, EachLimitIsNamed) {
  const auto doubled = [](const std::string& start, const std::string& function, const std::string& count) {
    return "reduce(range(0, " + count + "), " + start + ", lambda('a', " + function + "))";
  };
  const std::string twice = "(lambdaVariables('a'), lambdaVariables('a'))";
  for (const auto& [expression, message] : std::vector<std::pair<std::string, std::string>>{
           {times("not(", 201) + "true()" + times(")", 201), "200 levels"},
           {"'" + times("a", limits::text) + "'", "131072 characters"},
           {"range(0, 100001)", "100000 repetitions"},
           {"padLeft('a', 9000000000)", "131072 characters"},
           {doubled("'a'", "concat" + twice, "60"), "131072 characters"},
           {doubled("1", "createArray" + twice, "60"), "1000000 values"},
           {doubled("1", "createArray(lambdaVariables('a'))", "200"), "128 levels"},
           {"map(range(0, 100000), lambda('a', length(range(0, 100000))))", "8000000 steps"},
           {"my.again()", "1000 levels"}}) {
    const std::string& input = expression;
    const std::string function =
        R"("functions": [{"namespace": "my", "members": {"again": {"output": {"value": "[my.again()]"}}}}])";
    EXPECT_THAT([&] { evaluate(input, function); }, ThrowsMessage<OverLimit>(HasSubstr(message)));
  }
}

}  // namespace
}  // namespace brokersim::importing

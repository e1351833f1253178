#include "analysis/html/page.hpp"

#include <algorithm>
#include <ostream>

#include <absl/strings/escaping.h>
#include <fmt/core.h>
#include <kainjow/mustache.hpp>

#include "analysis/html/assets.hpp"
#include "analysis/reports/json_text.hpp"
#include "analysis/reports/markup.hpp"

namespace brokersim::html {
namespace {

using Data = kainjow::mustache::data;
using Object = kainjow::mustache::object;
using List = kainjow::mustache::list;

template <class Enum>
std::string word_for(Enum value, std::initializer_list<const char*> words) {
  return std::data(words)[static_cast<std::size_t>(value)];
}

// What the template sees of each part. Empty text is false, so that it can leave the element out.
Data view(const std::string& text) { return text.empty() ? Data(false) : Data(text); }
Data view(Tone tone) { return word_for(tone, {"plain", "strong", "good", "bad", "faint"}); }
template <class Part>
Data view(const std::vector<Part>& parts);

Data view(const Headline& headline) {
  return Object{{"label", headline.label},
                {"value", headline.value},
                {"detail", view(headline.detail)},
                {"tone", view(headline.tone)}};
}

Data view(const Item& item) {
  return Object{{"label", item.label},
                {"tone", view(item.tone)},
                {"subject", view(item.subject)},
                {"text", view(item.text)},
                {"advice", view(item.advice)}};
}

Data view(const Table& table) {
  const auto holds_numbers = [&](std::size_t column) {
    return column > 0 && std::all_of(table.rows.begin() + 1, table.rows.end(), [&](const auto& row) {
             return column >= row.size() || row[column].empty() || row[column] == "same" ||
                    row[column].find_first_of("+-0123456789") == 0;
           });
  };
  List rows;
  for (const auto& row : table.rows) {
    List cells;
    for (const std::string& cell : row)
      cells.emplace_back(Object{{"text", cell}, {"is_number", holds_numbers(cells.size())}});
    rows.emplace_back(Object{{"cells", cells}});
  }
  return Object{{"caption", view(table.caption)},
                {"heading", rows.front()},
                {"rows", List(rows.begin() + 1, rows.end())}};
}

Data view(const Chart& chart) {
  nlohmann::json curves;
  for (const Curve& curve : chart.curves)
    curves.push_back({{"name", curve.name}, {"x", curve.x}, {"y", curve.y}, {"margin", curve.margin}});
  const nlohmann::json json{{"scale", word_for(chart.scale, {"count", "per_second", "seconds", "share"})},
                            {"form", word_for(chart.form, {"lines", "bars"})},
                            {"axis", chart.axis},
                            {"labels", chart.labels},
                            {"curves", curves},
                            {"marks", chart.marks}};
  return Object{{"title", chart.title},
                {"bars", chart.form == Chart::Form::bars ? Data(std::to_string(chart.labels.size())) : false},
                {"json", json_text(json)}};
}

Data view(const Bar& bar) {
  return Object{{"text", bar.text},
                {"hint", bar.hint},
                {"part", word_for(bar.part, {"other", "late", "overtaker"})},
                {"is_wait", bar.is_wait},
                {"is_at_end", bar.from > 100 - Bar::label_width},
                {"has_failed", bar.has_failed},
                {"from", fmt::format("{:.2f}", bar.from)},
                {"width", fmt::format("{:.2f}", bar.width)},
                {"row", std::to_string(bar.row + 1)}};
}

Data view(const Lane& lane) { return Object{{"name", lane.name}, {"bars", view(lane.bars)}}; }

Data view(const Lanes& lanes) {
  return Object{{"title", lanes.title},
                {"text", lanes.text},
                {"lanes", view(lanes.lanes)},
                {"ticks", view(lanes.ticks)}};
}

Data view(const Picture& picture) { return Object{{"wide", picture.wide}, {"tall", picture.tall}}; }

Data view(const Assumption& assumption) {
  return Object{{"name", assumption.name}, {"value", assumption.value}};
}

Data view(const Section& section) {
  return Object{{"title", section.title},         {"lead", view(section.lead)},
                {"items", view(section.items)},   {"pictures", view(section.pictures)},
                {"charts", view(section.charts)}, {"races", view(section.lanes)},
                {"tables", view(section.tables)}, {"remarks", view(section.remarks)},
                {"values", view(section.values)}, {"commands", view(section.commands)}};
}

template <class Part>
Data view(const std::vector<Part>& parts) {
  List list;
  for (const Part& part : parts) list.push_back(view(part));
  return list;
}

}  // namespace

void write_page(std::ostream& out, const Page& page, const Source& source) {
  kainjow::mustache::mustache markup{std::string(assets::markup)};
  markup.set_custom_escape([](const std::string& text) { return escape_markup(text); });
  const Data data =
      Object{{"style", std::string(assets::style)},
             {"script", std::string(assets::script)},
             {"script_hash", absl::Base64Escape(absl::HexStringToBytes(std::string(assets::script_sha256)))},
             {"program", source.program},
             {"command", source.command},
             {"files", source.files},
             {"command_line", source.command_line},
             {"title", page.title.empty() ? source.files : page.title},
             {"subtitle", view(page.subtitle)},
             {"tone", page.warns ? Data("warning") : view(page.tone)},
             {"verdict", page.verdict},
             {"reasons", view(page.reasons)},
             {"headlines", view(page.headlines)},
             {"sections", view(page.sections)}};
  markup.render(data, out);
}

bool shows_anything(const Curve& curve) {
  return std::ranges::any_of(curve.y, [](double value) { return value > 0; });
}

}  // namespace brokersim::html

#include "analysis/story/transcript.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "analysis/reports/terminal.hpp"
#include "analysis/wording.hpp"
#include "models/base/text.hpp"

namespace brokersim {
namespace {

constexpr int most_times = 2;
constexpr std::size_t most_entities = 2;
constexpr std::size_t first_lines = 40;
constexpr std::size_t last_lines = 15;
constexpr std::size_t most_sorts = 10'000;

}  // namespace

void Transcript::add(Time time, std::string subject, std::string text, const std::string& sort,
                     EntityId entity) {
  if (shown_.size() >= most_sorts) shown_.clear();
  auto& places = shown_[sort];
  if (places.size() >= most_entities && !places.contains(entity)) {
    Line& line = *places.rbegin()->second.last;
    line.elsewhere.insert(entity);
    line.until = time;
    return;
  }
  Shown& shown = places[entity];
  if (shown.times == most_times) {
    ++shown.last->repeats;
    shown.last->until = time;
    return;
  }
  ++shown.times;
  shown.last = lines_.emplace_back(std::make_shared<Line>(Line{time, std::move(subject), std::move(text)}));
  if (lines_.size() <= first_lines + last_lines) return;
  lines_.erase(lines_.begin() + first_lines);
  ++left_out_;
}

void Transcript::write(std::ostream& out) const {
  const auto are_close = [](const auto& one, const auto& next) {
    return next->time != one->time && next->time - one->time < 1ms;
  };
  const int digits = std::ranges::adjacent_find(lines_, are_close) != lines_.end() ? 6 : 3;
  const auto clock = [&](Time time) { return fmt::format("{:.{}f} s", seconds(time), digits); };
  std::size_t width = 0;
  for (const auto& line : lines_) width = std::max(width, characters(line->subject));

  Terminal terminal(out, false);
  for (std::size_t i = 0; i < lines_.size(); ++i) {
    const Line& line = *lines_[i];
    const std::size_t margin = clock(lines_.back()->time).size();
    if (i == first_lines && left_out_ > 0)
      terminal.line(fmt::format("{:>{}}  {} left out", "...", margin, counted(left_out_, "line")));
    std::string folded;
    if (line.repeats > 0) folded += ", and " + counted(line.repeats, "more time");
    if (!line.elsewhere.empty())
      folded += ", and likewise in " + counted(std::ssize(line.elsewhere), "other place");
    if (!folded.empty() && line.until != line.time) folded += " until " + clock(line.until);
    terminal.line(fmt::format("{:>{}}  {:<{}}  {}{}", clock(line.time), margin, line.subject, width,
                              line.text, folded));
  }
}

}  // namespace brokersim

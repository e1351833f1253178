#include "sim/files/cell.hpp"

#include <algorithm>
#include <charconv>

#include "models/base/text.hpp"

namespace brokersim {
namespace {

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

std::string_view without_sign(std::string_view text) { return text.substr(text.starts_with('-') ? 1 : 0); }

template <class Number>
std::optional<Value> parse_number(std::string_view text) {
  const std::string_view digits = without_sign(text);
  if (digits.empty() || !(is_digit(digits[0]) || digits[0] == '.')) return std::nullopt;
  if (digits.size() > 1 && digits[0] == '0' && is_digit(digits[1])) return std::nullopt;
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return number;
}

std::optional<Value> parse_decimal(std::string_view text) {
  if (std::ranges::all_of(without_sign(text), is_digit) && !parse_number<std::int64_t>(text))
    return std::nullopt;
  return parse_number<double>(text);
}

std::optional<Value> parse_decimal_comma(std::string_view text) {
  if (text.find('.') != std::string_view::npos) return std::nullopt;
  std::string pointed(text);
  std::ranges::replace(pointed, ',', '.');
  return parse_decimal(pointed);
}

std::optional<Value> parse_boolean(std::string_view text) {
  const std::string word = folded(text);
  if (word != "true" && word != "false") return std::nullopt;
  return word == "true";
}

/// Reads a date. The general parsers (absl::ParseTime, date::parse) take longer than a whole row may.
class DateScanner {
 public:
  explicit DateScanner(std::string_view text) : rest_(text) {}

  std::optional<Value> scan(CellType type) {
    const bool year_first = type == CellType::zoned_date || type == CellType::plain_date;
    const std::chrono::sys_days day = year_first ? iso_date() : local_date(type == CellType::day_first_date);
    skip(",");
    const Duration time = skip("Tt") || skip_space() ? time_of_day() : Duration{};
    const Duration offset =
        (year_first ? type == CellType::zoned_date : !rest_.empty()) ? zone() : Duration{};
    if (!valid_ || !rest_.empty()) return std::nullopt;
    return Time{day.time_since_epoch() + time - offset};
  }

 private:
  bool skip(std::string_view any_of) {
    const bool found = !rest_.empty() && std::ranges::find(any_of, rest_[0]) != any_of.end();
    if (found) rest_.remove_prefix(1);
    return found;
  }

  /// Browsers and Java put a no-break space before AM and PM.
  bool skip_space() {
    for (const std::string_view space : {" ", "\u202F", "\u00A0"}) {
      if (!rest_.starts_with(space)) continue;
      rest_.remove_prefix(space.size());
      return true;
    }
    return false;
  }

  void expect(std::string_view any_of) { valid_ = skip(any_of) && valid_; }
  [[nodiscard]] bool at_digit() const { return !rest_.empty() && is_digit(rest_[0]); }

  int number(int fewest_digits, int most_digits, int lowest, int highest) {
    int value = 0;
    int digits = 0;
    for (; digits < most_digits && at_digit(); ++digits, rest_.remove_prefix(1))
      value = value * 10 + (rest_[0] - '0');
    valid_ = valid_ && digits >= fewest_digits && value >= lowest && value <= highest;
    return value;
  }

  std::chrono::year year() { return std::chrono::year{number(4, 4, 1678, 2261)}; }  // the range of Time

  int before_mark(int value) {
    expect("-/.");
    return value;
  }

  std::chrono::sys_days checked(std::chrono::year_month_day day) {
    valid_ = valid_ && day.ok();
    return day;
  }

  std::chrono::sys_days iso_date() {
    const std::chrono::year first = year();
    expect("-/.");
    const int month = before_mark(number(1, 2, 1, 12));
    return checked(first / month / number(1, 2, 1, 31));
  }

  std::chrono::sys_days local_date(bool day_first) {
    const int first = before_mark(number(1, 2, 1, 31));
    const int second = before_mark(number(1, 2, 1, 31));
    return checked(year() / (day_first ? second : first) / (day_first ? first : second));
  }

  Duration time_of_day() {
    const int hour = number(1, 2, 0, 23);
    expect(":");
    Duration time = 1min * number(2, 2, 0, 59);
    if (skip(":")) {
      time += 1s * number(2, 2, 0, 60);
      if (skip(".,")) time += fraction();
    }
    return time + 1h * (rest_.size() < 2 ? hour : on_24_hour_clock(hour));
  }

  Duration fraction() {
    valid_ = valid_ && at_digit();
    Duration time{};
    for (Duration unit = 100ms; at_digit(); unit /= 10) time += unit * number(1, 1, 0, 9);
    return time;
  }

  int on_24_hour_clock(int hour) {
    skip_space();
    const bool afternoon = skip("Pp");
    if (!afternoon && !skip("Aa")) return hour;
    expect("Mm");
    valid_ = valid_ && hour >= 1 && hour <= 12;
    return hour % 12 + (afternoon ? 12 : 0);
  }

  Duration zone() {
    skip_space();
    if (rest_ == "Z" || rest_ == "z" || rest_ == "UTC") {
      rest_ = {};
      return {};
    }
    const int sign = rest_.starts_with('-') ? -1 : 1;
    expect("+-");
    Duration offset = 1h * number(2, 2, 0, 23);
    if (skip(":") || at_digit()) offset += 1min * number(2, 2, 0, 59);
    return sign * offset;
  }

  std::string_view rest_;
  bool valid_ = true;
};

}  // namespace

std::optional<Value> parse_cell(std::string_view text, CellType type) {
  switch (type) {
    case CellType::integer:
      return parse_number<std::int64_t>(text);
    case CellType::decimal_point:
      return parse_decimal(text);
    case CellType::decimal_comma:
      return parse_decimal_comma(text);
    case CellType::boolean:
      return parse_boolean(text);
    case CellType::zoned_date:
    case CellType::plain_date:
    case CellType::day_first_date:
    case CellType::month_first_date:
      return DateScanner(text).scan(type);
    case CellType::text:
      break;
  }
  return std::string(text);
}

bool may_group_thousands(std::string_view decimal) {
  const std::string_view digits = without_sign(decimal);
  const std::size_t mark = digits.find_first_of(".,");
  return mark >= 1 && mark <= 3 && digits[0] != '0' && digits.size() == mark + 4 &&
         std::ranges::all_of(digits.substr(mark + 1), is_digit);
}

}  // namespace brokersim

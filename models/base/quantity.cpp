#include "models/base/quantity.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <span>
#include <string>

#include <absl/strings/charconv.h>
#include <fmt/core.h>

#include "models/base/text.hpp"

namespace brokersim {
namespace {

/// Holds .NET's largest TimeSpan in nanoseconds.
using Wide = __int128;

constexpr Wide largest = std::numeric_limits<std::int64_t>::max();
constexpr Wide too_large = largest << 20U;
constexpr std::size_t longest_text = 100;

constexpr std::int64_t second = Duration{1s}.count();
constexpr std::int64_t minute = 60 * second;
constexpr std::int64_t hour = 60 * minute;
constexpr std::int64_t day = 24 * hour;

/// Azure writes "infinite" as TimeSpan.MaxValue, which tools cut short anywhere after its days.
constexpr Wide infinite_from = Wide{10675199} * day;
constexpr Wide infinite_to = infinite_from + 2 * hour + 48 * minute + 6 * second;

struct Unit {
  std::string_view name;
  std::int64_t worth;
};

constexpr auto time_units = std::to_array<Unit>({{"ns", 1},
                                                 {"us", 1'000},
                                                 {"µs", 1'000},
                                                 {"μs", 1'000},
                                                 {"ms", 1'000'000},
                                                 {"s", second},
                                                 {"sec", second},
                                                 {"m", minute},
                                                 {"min", minute},
                                                 {"h", hour},
                                                 {"d", day}});
// A year and a month are as long as .NET takes them to be.
constexpr auto iso_date_units =
    std::to_array<Unit>({{"y", 365 * day}, {"m", 30 * day}, {"w", 7 * day}, {"d", day}});
constexpr auto iso_time_units = std::to_array<Unit>({{"h", hour}, {"m", minute}, {"s", second}});
constexpr auto size_units = std::to_array<Unit>({{"b", 1},
                                                 {"kb", (1_KB).count},
                                                 {"kib", (1_KB).count},
                                                 {"mb", (1_MB).count},
                                                 {"mib", (1_MB).count},
                                                 {"gb", (1_GB).count},
                                                 {"gib", (1_GB).count},
                                                 {"tb", (1024_GB).count},
                                                 {"tib", (1024_GB).count}});
constexpr auto bit_units = std::to_array<Unit>(
    {{"bps", 1}, {"kbps", 1'000}, {"mbps", 1'000'000}, {"gbps", 1'000'000'000}, {"tbps", 1'000'000'000'000}});

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

/// A number as it was written.
struct Decimal {
  std::string_view text;
  double approximate = 0;

  /// The whole number nearest to this times `worth`, held at `too_large`. No double takes part in it.
  [[nodiscard]] Wide times(std::int64_t worth) const {
    const double estimate = approximate * static_cast<double>(worth);
    if (estimate >= static_cast<double>(too_large)) return too_large;
    if (estimate < 0.25) return 0;
    const std::size_t mark = text.find_first_of("eE");
    int exponent = mark == std::string_view::npos ? 0 : std::stoi(std::string(text.substr(mark + 1)));
    Wide product = 0;
    bool in_fraction = false;
    for (const char letter : text.substr(0, mark)) {
      if (letter == '.') {
        in_fraction = true;
      } else if (product < Wide{1} << 120U) {  // later digits are worth far less than one
        product = product * 10 + Wide{letter - '0'} * worth;
        exponent -= in_fraction ? 1 : 0;
      } else {
        exponent += in_fraction ? 0 : 1;
      }
    }
    for (; exponent > 0; --exponent) product *= 10;
    for (; exponent < 0; ++exponent) product = (product + (exponent == -1 ? 5 : 0)) / 10;
    return product;
  }
};

/// Reads one quantity from left to right.
class Reader {
 public:
  Reader(std::string_view text, const Location& where, std::string_view kind, std::string_view remedy)
      : text_(text), rest_(text), where_(where), kind_(kind), remedy_(remedy) {
    if (text.size() > longest_text) refuse("it is too long");
    if (done()) refuse("it is empty");
    if (take("-")) refuse("it is negative");
    take("+");
  }

  [[noreturn]] void refuse(std::string_view reason, std::string_view remedy = {}) const {
    const std::string_view shown = text_.size() > longest_text ? "..." : text_;
    throw BadInput(where_, fmt::format("'{}' is not a {}: {}", shown, kind_, reason),
                   std::string(remedy.empty() ? remedy_ : remedy));
  }

  /// What is still unread, after any spaces.
  std::string_view rest() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    return rest_;
  }

  bool done() { return rest().empty(); }

  void finish() {
    if (!done()) refuse(fmt::format("'{}' is left over", rest_));
  }

  bool take(std::string_view word) {
    if (folded(rest().substr(0, word.size())) != word) return false;
    rest_.remove_prefix(word.size());
    return true;
  }

  Decimal number() {
    if (done() || !(is_digit(rest_.front()) || rest_.front() == '.')) refuse("a number is missing");
    Decimal number;
    const std::string_view decimal = rest_.substr(0, rest_.find_first_of("xX"));  // Abseil would read 0x10
    const char* end =
        absl::from_chars(decimal.data(), decimal.data() + decimal.size(), number.approximate).ptr;
    number.text = std::string_view(rest_.data(), end);
    if (number.text.empty()) refuse("a number is missing");
    rest_.remove_prefix(number.text.size());
    if (rest_.starts_with(',')) refuse("it has a comma", "use a point for decimals, and do not group digits");
    if (number.approximate > 1e100) refuse("it is too large", "use a smaller number");
    return number;
  }

  /// Whether the rest is a bare zero, which needs no unit.
  bool is_zero() {
    Reader ahead = *this;
    return !done() && is_digit(rest_.front()) && ahead.number().approximate == 0 && ahead.done();
  }

  /// The letters of the next unit, as they were written.
  std::string_view word() { return rest().substr(0, rest().find_first_of("0123456789. \t\r\n")); }

  std::int64_t unit(std::span<const Unit> units) {
    const std::string_view name = word();
    if (name.empty()) refuse("it has no unit");
    const auto found = std::ranges::find(units, folded(name), &Unit::name);
    if (found == units.end()) refuse(fmt::format("'{}' is not one of its units", name));
    rest_.remove_prefix(name.size());
    return found->worth;
  }

  std::int64_t time_unit() {
    if (word() == "M") refuse("'M' could mean minutes or months", "write m for minutes, or use days");
    return unit(time_units);
  }

  /// A number that is not zero must not silently become zero.
  [[nodiscard]] Wide whole(const Decimal& number, std::int64_t worth) const {
    const Wide count = number.times(worth);
    if (count == 0 && number.approximate > 0) refuse("it rounds to zero", "write 0, or a larger number");
    return count;
  }

 private:
  std::string_view text_;
  std::string_view rest_;
  const Location& where_;
  std::string_view kind_;
  std::string_view remedy_;
};

/// `90s` or `1m30s`
Wide plain_duration(Reader& reader) {
  Wide total = 0;
  for (std::int64_t previous = forever.count(); !reader.done();) {
    const Decimal number = reader.number();
    const std::int64_t worth = reader.time_unit();
    if (worth >= previous) reader.refuse("its units do not go from larger to smaller");
    previous = worth;
    total += reader.whole(number, worth);
  }
  return total;
}

/// At least one number with one of `units`, in their order.
Wide iso_part(Reader& reader, std::span<const Unit> units) {
  Wide total = 0;
  do {
    const Decimal number = reader.number();
    while (!units.empty() && !reader.take(units.front().name)) units = units.subspan(1);
    if (units.empty()) reader.refuse("it does not follow ISO 8601", "write it like P14D, PT30S or P1DT2H30M");
    total += reader.whole(number, units.front().worth);
    units = units.subspan(1);
  } while (!reader.done() && is_digit(reader.rest().front()));
  return total;
}

/// What follows the `P` of `P1DT12H`.
Wide iso_duration(Reader& reader) {
  if (reader.take("t")) return iso_part(reader, iso_time_units);
  const Wide date = iso_part(reader, iso_date_units);
  return date + (reader.take("t") ? iso_part(reader, iso_time_units) : 0);
}

/// .NET's `[d.]hh:mm:ss[.ff]`
Wide time_span(Reader& reader) {
  const auto require = [&](bool holds) {
    if (!holds)
      reader.refuse("it is not [d.]hh:mm:ss[.ff] with hours below 24",
                    "write it like 00:00:30 or 1.12:00:00");
  };
  const auto field = [&](std::int64_t worth, double limit) {
    require(!reader.done() && is_digit(reader.rest().front()));
    const std::string_view digits = reader.rest().substr(0, reader.rest().find_first_not_of("0123456789"));
    const Decimal number{digits, std::stod(std::string(digits))};
    require(reader.take(digits) && number.approximate < limit);
    return number.times(worth);
  };
  Wide total = 0;
  if (reader.rest().find('.') < reader.rest().find(':')) {
    total += field(day, std::numeric_limits<double>::max());
    require(reader.take("."));
  }
  total += field(hour, 24);
  require(reader.take(":"));
  total += field(minute, 60);
  require(reader.take(":"));
  total += field(second, 60);
  return total + (reader.rest().starts_with('.') ? reader.number().times(second) : 0);
}

}  // namespace

std::vector<std::string_view> unit_names(Dimension dimension) {
  const std::array<std::span<const Unit>, 3> tables{time_units, size_units, bit_units};
  std::vector<std::string_view> names;
  for (const Unit& unit : tables.at(static_cast<std::size_t>(dimension))) names.push_back(unit.name);
  return names;
}

Duration parse_duration(std::string_view text, const Location& where) {
  Reader reader(text, where, "duration", "write it like 250ms, 30s, 5m, 2h, 14d, PT30S, 00:00:30 or never");
  if (reader.take("never")) return reader.finish(), forever;
  const bool has_colon = text.find(':') != std::string_view::npos;
  if (reader.is_zero()) return Duration::zero();
  const Wide count = reader.take("p") ? iso_duration(reader)
                     : has_colon      ? time_span(reader)
                                      : plain_duration(reader);
  reader.finish();
  if (count >= infinite_from && count <= infinite_to) return forever;
  if (count >= largest) reader.refuse("it is over the limit of 292 years", "shorten it, or write never");
  return Duration{static_cast<std::int64_t>(count)};
}

Bytes parse_size(std::string_view text, const Location& where) {
  Reader reader(text, where, "size", "write it like 512B, 64KB, 1.5MB or 5GB");
  if (reader.is_zero()) return {};
  const Decimal number = reader.number();
  const std::string_view name = reader.word();
  const std::int64_t worth = reader.unit(size_units);
  if (name.back() == 'b' && name != folded(name)) {
    reader.refuse(fmt::format("'{}' could mean bits", name), "write a capital B for bytes");
  }
  reader.finish();
  const Wide count = reader.whole(number, worth);
  if (count > largest) reader.refuse("it is too large", "use less than 8388608TB");
  return {static_cast<std::int64_t>(count)};
}

double parse_rate(std::string_view text, const Location& where) {
  Reader reader(text, where, "rate", "write it like 100/s, 6/m, 50/h or 2/d");
  if (reader.is_zero()) return 0;
  const Decimal number = reader.number();
  if (!reader.take("/")) reader.refuse("it has no unit such as /s");
  const Duration period{reader.time_unit()};
  reader.finish();
  return number.approximate / seconds(period);
}

double parse_bandwidth(std::string_view text, const Location& where) {
  Reader reader(text, where, "bandwidth", "write it in bits a second, like 500Kbps, 100Mbps or 1Gbps");
  if (reader.is_zero()) return 0;
  const Decimal number = reader.number();
  if (reader.word().ends_with("Bps")) reader.refuse("a capital B could mean bytes");
  const std::int64_t worth = reader.unit(bit_units);
  reader.finish();
  return number.approximate * static_cast<double>(worth) / 8;
}

}  // namespace brokersim

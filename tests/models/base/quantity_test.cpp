#include "models/base/quantity.hpp"

#include <gmock/gmock.h>

namespace brokersim {
namespace {

using testing::HasSubstr;

const Location here("a.yaml", 7);

Duration duration(std::string_view text) { return parse_duration(text, here); }

std::string refusal(auto parse, std::string_view text) {
  try {
    parse(text, here);
  } catch (const BadInput& error) {
    return error.what();
  }
  return "accepted";
}

TEST(Quantity, DurationsAreExact) {
  const std::vector<std::pair<std::string_view, Duration>> cases{
      {"7ns", 7ns},
      {"94us", 94us},
      {"250ms", 250ms},
      {" 30 S ", 30s},
      {"5m", 5min},
      {"5 MIN", 5min},
      {"1.5h", 90min},
      {"14d", 336h},
      {".1s", 100ms},
      {"1e-3s", 1ms},
      {"2E3ms", 2s},
      {"1h30m", 90min},
      {"0", 0s},
      {"0ms", 0s},
      {"Never", forever},
      {"9000000000.000000001s", 9'000'000'000s + 1ns},
      {"0.33333333333333333333333333333333333333333h", 20min},
      {"PT30S", 30s},
      {"P14D", 336h},
      {"pt1m", 1min},
      {"P1DT2H3M4.5S", 26h + 3min + 4500ms},
      {"PT0S", 0s},
      {"P0Y1M0DT0H1M0S", 720h + 1min},
      {"P1W", 168h},
      {"00:00:30", 30s},
      {"00:00:00", 0s},
      {"1.02:03:04.0000005", 26h + 3min + 4s + 500ns}};
  for (const auto& [text, expected] : cases) EXPECT_EQ(duration(text).count(), expected.count()) << text;
}

TEST(Quantity, AzuresInfiniteIsForever) {
  EXPECT_EQ(duration("P10675199DT2H48M5.4775807S"), forever);
  EXPECT_EQ(duration("10675199.02:48:05.4775807"), forever);
  EXPECT_EQ(duration("P10675199D"), forever);
}

TEST(Quantity, WhatIsPrintedReadsBack) {
  for (const Duration value : {Duration{1}, Duration{90s}, Duration{48h}, forever - 1ns, forever}) {
    EXPECT_EQ(duration(to_string(value)), value);
  }
  for (const Bytes value : {Bytes{0}, Bytes{1500}, 64_KB, 2048_GB})
    EXPECT_EQ(parse_size(to_string(value), here), value);
}

TEST(Quantity, ABadDurationNamesItsCause) {
  const std::vector<std::pair<std::string_view, std::string>> cases{
      {"30", "a.yaml:7: '30' is not a duration: it has no unit; write it like"},
      {"", "empty"},
      {"-1s", "negative"},
      {"5M", "minutes or months"},
      {"1,5s", "comma"},
      {"0x10s", "'x' is not one of its units"},
      {"0Xec4us", "'Xec' is not one of its units"},
      {"PT0x10S", "ISO 8601"},
      {"3 weeks", "'weeks'"},
      {"soon", "number"},
      {"1s1h", "larger"},
      {"110000d", "292 years"},
      {"P99999999D", "292 years"},
      {"1e99d", "292 years"},
      {"1e999s", "too large"},
      {"0.1ns", "rounds to zero"},
      {"P", "number"},
      {"P1DT", "number"},
      {"P30S", "ISO 8601"},
      {"PT1S1M", "ISO 8601"},
      {"05:00", "hh:mm:ss"},
      {"24:00:00", "hh:mm:ss"},
      {"00:60:00", "hh:mm:ss"},
      {"never again", "left over"}};
  for (const auto& [text, cause] : cases)
    EXPECT_THAT(refusal(parse_duration, text), HasSubstr(cause)) << text;
  EXPECT_THAT(refusal(parse_duration, std::string(1000, '9') + "s"), HasSubstr("too long"));
}

TEST(Quantity, SizesAreBinary) {
  EXPECT_EQ(parse_size("512B", here).count, 512);
  EXPECT_EQ(parse_size("64 kb", here).count, 64 * 1024);
  EXPECT_EQ(parse_size("1.5MiB", here).count, 1536 * 1024);
  EXPECT_EQ(parse_size("0.1KB", here).count, 102);
  EXPECT_EQ(parse_size("1TB", here).count, std::int64_t{1} << 40);
  EXPECT_THAT(refusal(parse_size, "1024"), HasSubstr("no unit"));
  EXPECT_THAT(refusal(parse_size, "0x10KB"), HasSubstr("'x'"));
  EXPECT_THAT(refusal(parse_size, "1Mb"), HasSubstr("bits"));
  EXPECT_THAT(refusal(parse_size, "8388608TB"), HasSubstr("too large"));
}

TEST(Quantity, RatesAreANumberASecond) {
  EXPECT_EQ(parse_rate("100/s", here), 100);
  EXPECT_EQ(parse_rate("6 / m", here), 0.1);
  EXPECT_EQ(parse_rate("1800/h", here), 0.5);
  EXPECT_EQ(parse_rate("8.64e4/d", here), 1);
  EXPECT_EQ(parse_rate("0", here), 0);
  EXPECT_THAT(refusal(parse_rate, "100"), HasSubstr("no unit"));
  EXPECT_THAT(refusal(parse_rate, "inf/s"), HasSubstr("number"));
}

TEST(Quantity, BandwidthIsInDecimalBits) {
  EXPECT_EQ(parse_bandwidth("100Mbps", here), 12'500'000);
  EXPECT_EQ(parse_bandwidth("2.5 gbps", here), 312'500'000);
  EXPECT_THAT(refusal(parse_bandwidth, "100MBps"), HasSubstr("bytes"));
  EXPECT_THAT(refusal(parse_bandwidth, "-1Gbps"), HasSubstr("negative"));
}

}  // namespace
}  // namespace brokersim

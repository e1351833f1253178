#include "analysis/reports/junit.hpp"

#include <algorithm>
#include <ostream>

#include <fmt/core.h>

#include "analysis/reports/markup.hpp"

namespace brokersim {

void write_junit(std::ostream& out, std::span<const TestReport> tests) {
  using Status = TestReport::Status;
  const auto count = [&](Status status) { return std::ranges::count(tests, status, &TestReport::status); };
  out << fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="brokersim" tests="{}" failures="{}" errors="{}" skipped="{}">
)",
                     tests.size(), count(Status::failed), count(Status::error), count(Status::skipped));
  for (const auto& [file, variant, status, text] : tests) {
    out << fmt::format(R"(    <testcase classname="{0}" name="{1}" file="{0}">)", escape_markup(file),
                       escape_markup(variant.empty() ? file : variant));
    if (status != Status::passed) {
      out << fmt::format(R"(<{0} message="{1}">{2}</{0}>)",
                         status == Status::failed  ? "failure"
                         : status == Status::error ? "error"
                                                   : "skipped",
                         escape_markup(text.substr(0, text.find('\n'))), escape_markup(text));
    }
    out << "</testcase>\n";
  }
  out << "  </testsuite>\n</testsuites>\n";
}

}  // namespace brokersim

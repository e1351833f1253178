// What an HTML report says, as plain text and numbers. assets/page.html gives it its markup.
#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include "analysis/reports/run_facts.hpp"
#include "analysis/reports/terminal.hpp"

namespace brokersim::html {

struct Headline {
  std::string label;
  std::string value;
  std::string detail;
  Tone tone = Tone::plain;
};

/// A finding, an expectation or a remark with a label.
struct Item {
  std::string label;
  Tone tone = Tone::plain;
  std::string subject;
  std::string text;
  std::string advice;
};

/// Columns of numbers are aligned to the right.
struct Table {
  std::string caption;
  std::vector<std::vector<std::string>> rows;  ///< the first is the heading
};

enum class Scale { count, per_second, seconds, share };

struct Curve {
  std::string name;
  std::vector<double> x;       ///< empty if the chart has `labels`
  std::vector<double> y;       ///< NaN where there is no value
  std::vector<double> margin;  ///< half of each value's interval, or empty
};

struct Chart {
  enum class Form { lines, bars };

  std::string title;
  Scale scale = Scale::count;
  Form form = Form::lines;
  std::string axis;                 ///< what the values are plotted against
  std::vector<std::string> labels;  ///< the places on that axis; without any, it is in seconds
  std::vector<Curve> curves;
  std::vector<double> marks;  ///< times, which are numbered from 1
};

/// A stretch of a lane. `from` and `width` are percentages of it.
struct Bar {
  enum class Part { other, late, overtaker };
  static constexpr double label_width = 12;

  std::string text;
  std::string hint;
  Part part = Part::other;
  bool is_wait = false;
  bool has_failed = false;
  double from = 0;
  double width = 0;
  std::size_t row = 0;
};

struct Lane {
  std::string name;
  std::vector<Bar> bars;
};

struct Lanes {
  std::string title;
  std::string text;
  std::vector<Lane> lanes;
  std::vector<std::string> ticks;  ///< evenly spaced
};

/// SVG, which goes into the page as it stands.
struct Picture {
  std::string wide;
  std::string tall;
};

/// Its parts come in this order.
struct Section {
  std::string title;
  std::string lead;
  std::vector<Item> items;
  std::vector<Picture> pictures;
  std::vector<Chart> charts;
  std::vector<Lanes> lanes;
  std::vector<Table> tables;
  std::vector<Assumption> values;
  std::vector<std::string> remarks;
  std::vector<std::string> commands;
};

/// Where a page came from.
struct Source {
  std::string program;  ///< with its version
  std::string command;  ///< `run`
  std::string files;    ///< as the user typed them
  std::string command_line;
};

struct Page {
  std::string title;
  std::string subtitle;
  Tone tone = Tone::plain;
  bool warns = false;  ///< of trouble, though nothing failed
  std::string verdict;
  std::vector<std::string> reasons;
  std::vector<Headline> headlines;
  std::vector<Section> sections;
};

inline constexpr std::string_view simulation_caveat =
    "This is a simulation. The broker's rules follow Azure's documentation, and its capacity is a model. "
    "What the documentation does not settle is assumed.";

/// Whether any value is above zero.
bool shows_anything(const Curve& curve);

/// One file that needs no other, and may fetch none.
void write_page(std::ostream& out, const Page& page, const Source& source);

}  // namespace brokersim::html

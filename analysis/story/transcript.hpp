#pragma once

#include <deque>
#include <iosfwd>
#include <map>
#include <memory>
#include <set>
#include <string>

#include "models/base/ids.hpp"
#include "models/base/time.hpp"

namespace brokersim {

/// Timed lines that fit a screen or two. Repeats and fan-outs are folded, and a long middle is left out.
class Transcript {
 public:
  /// Lines of one `sort` say the same thing, again or at another entity.
  void add(Time time, std::string subject, std::string text, const std::string& sort, EntityId entity);

  void write(std::ostream& out) const;

 private:
  struct Line {
    Time time;
    std::string subject;
    std::string text;
    std::int64_t repeats = 0;
    std::set<EntityId> elsewhere;
    Time until;
  };

  struct Shown {
    int times = 0;
    std::shared_ptr<Line> last;
  };

  std::deque<std::shared_ptr<Line>> lines_;
  std::int64_t left_out_ = 0;
  std::map<std::string, std::map<EntityId, Shown>> shown_;  ///< by sort
};

}  // namespace brokersim

#include "models/service/calendar.hpp"

#include <deque>
#include <map>

#include <gtest/gtest.h>

#include "models/base/random.hpp"

namespace brokersim {
namespace {

struct Numbered {
  int number;
  int& last_run;

  void run() { last_run = number; }
};

// A multimap keeps equal times in the order they were added, which is the calendar's rule.
TEST(Calendar, EveryWayInComesOutByTimeAndThenInTurn) {
  for (const Duration usual : {0ns, 3ns}) {
    for (const std::size_t population : {1U, 10U, 48U, 500U}) {
      Random random(Seed{population}, "calendar", "test");
      Time now;
      Calendar calendar(now, usual);
      std::multimap<Time, int> expected;
      std::deque<Numbered> actions;
      int last_run = -1;
      for (int number = 0; number < 5000; ++number) {
        const Action action = Action::of<&Numbered::run>(actions.emplace_back(number, last_run));
        const std::uint64_t way = random.below(5);
        const Duration delay = way == 0 ? usual : Duration(random.below(way == 1 ? 3 : 40));
        if (way <= 2) calendar.after(delay, action);
        if (way == 3) calendar.in_turn(now + delay, action);
        if (way == 4) calendar.remind(now + delay, action);
        if (number % 1000 == 999) calendar.after(forever, action);
        expected.emplace(now + delay, number);

        for (const std::size_t left = random.below(20) == 0 ? population / 2 : population;
             expected.size() > left; expected.erase(expected.begin())) {
          now = calendar.next_time();
          ASSERT_EQ(now, expected.begin()->first);
          calendar.take_next()();
          ASSERT_EQ(last_run, expected.begin()->second);
        }
      }
    }
  }
}

TEST(Calendar, HasNoNextTimeWhenNothingIsDue) {
  const Time now(1s);
  Calendar calendar(now, 1ms);
  EXPECT_EQ(calendar.next_time(), never);
  calendar.after(forever, {});
  EXPECT_EQ(calendar.next_time(), never);
}

}  // namespace
}  // namespace brokersim

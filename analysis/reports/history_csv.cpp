#include "analysis/reports/history_csv.hpp"

#include <ostream>

#include "analysis/reports/csv.hpp"

namespace brokersim {

HistoryCsv::HistoryCsv(const History& history, std::ostream& out)
    : history_(history),
      out_(out),
      rows_("time,event,entity,message,category,index,sequence_number,delivery_count,client,detail\n") {}

void HistoryCsv::record(const Event& event) {
  if (is_bookkeeping(event.kind)) return;
  const Category* category = event.message != nullptr ? event.message->origin.category.get() : nullptr;
  append_seconds(rows_, event.time.time_since_epoch());
  rows_ += ',';
  rows_ += name_of(event.kind);
  rows_ += ',';
  if (event.entity != EntityId::none) append_text(rows_, history_[event.entity].path);
  rows_ += ',';
  if (event.message != nullptr) append_text(rows_, event.message->id());
  rows_ += ',';
  if (category != nullptr) append_text(rows_, category->name);
  rows_ += ',';
  if (category != nullptr) append_number(rows_, event.message->origin.index);
  rows_ += ',';
  if (event.copy != nullptr) append_number(rows_, value_of(event.copy->sequence_number));
  rows_ += ',';
  if (event.copy != nullptr && event.client != nullptr && event.amount > 0) {
    append_number(rows_, static_cast<std::uint64_t>(event.amount));
  }
  rows_ += ',';
  if (event.client != nullptr) append_text(rows_, event.client->name);
  rows_ += ',';
  add_detail(event);
  rows_ += '\n';

  constexpr std::size_t buffered = 1U << 16U;
  if (rows_.size() >= buffered) flush();
}

void HistoryCsv::add_detail(const Event& event) {
  detail_.clear();
  const auto add = [&](std::string_view text) {
    if (!detail_.empty()) detail_ += "; ";
    detail_ += text;
  };
  if (event.kind == EventKind::enqueued) add(name_of(event.route));
  if (event.kind == EventKind::handler_ended) add(name_of(event.outcome));
  if (event.kind == EventKind::peeked) add(std::to_string(event.amount));
  if (event.error != Error::none) add(name_of(event.error));
  if (!event.detail.empty()) add(event.detail);
  append_text(rows_, detail_);
}

void HistoryCsv::flush() {
  out_ << rows_;
  rows_.clear();
}

}  // namespace brokersim

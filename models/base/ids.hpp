#pragma once

#include <cstddef>
#include <cstdint>

namespace brokersim {

/// A queue, topic, subscription or sub-queue. Ids are dense, and a path keeps its id when it is re-created.
enum class EntityId : std::uint32_t { none = 0xFFFFFFFF };

/// SEQ-1. On a partitioned entity the top 16 bits are the partition (PART-5).
enum class SequenceNumber : std::uint64_t { none = 0 };

constexpr std::size_t index_of(EntityId id) { return static_cast<std::size_t>(id); }
constexpr std::uint64_t value_of(SequenceNumber number) { return static_cast<std::uint64_t>(number); }
constexpr std::size_t partition_of(SequenceNumber number) { return value_of(number) >> 48U; }

}  // namespace brokersim

#pragma once

#include <filesystem>
#include <fstream>
#include <memory>
#include <span>

#include "models/base/failure.hpp"

namespace brokersim {

/// Streams the bytes of a user's file, unpacked if it is gzipped.
class ByteReader {
 public:
  /// Throws BadInput at `named_at` if the file cannot be read.
  ByteReader(const std::filesystem::path& file, const Location& named_at);
  ~ByteReader();

  /// Returns the bytes read, which fill `into` except at the end. A damaged file is BadInput.
  std::size_t read(std::span<char> into);

 private:
  struct Gzip;

  std::size_t read_as_stored(std::span<char> into);

  std::ifstream in_;
  Location where_;
  std::unique_ptr<Gzip> gzip_;
};

}  // namespace brokersim

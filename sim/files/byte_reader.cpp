#include "sim/files/byte_reader.hpp"

#include <array>
#include <cerrno>
#include <system_error>

#include <fmt/core.h>
#include <zlib.h>

namespace brokersim {

/// zlib's own gzread would pass over a damaged member in silence, as if the file ended before it.
struct ByteReader::Gzip {
  z_stream stream{};
  std::array<char, 1U << 16U> packed{};
  bool between_members = true;

  Gzip() {
    if (inflateInit2(&stream, MAX_WBITS + 16) != Z_OK) throw std::bad_alloc();  // 16 asks for gzip
  }
  Gzip(const Gzip&) = delete;
  ~Gzip() { inflateEnd(&stream); }
};

ByteReader::ByteReader(const std::filesystem::path& file, const Location& named_at)
    : where_(file.string(), 0) {
  // Files are read more than once, which a pipe does not allow.
  std::error_code error;
  if (std::filesystem::is_regular_file(file, error)) {
    in_.open(file, std::ios::binary);
    if (!in_) error.assign(errno, std::generic_category());
  }
  if (!in_.is_open()) {
    const std::string reason = error ? error.message() : "it is not a regular file";
    throw BadInput(named_at, fmt::format("cannot read {}: {}", file.string(), reason), "check the path");
  }
  if (in_.get() == 0x1F && in_.get() == 0x8B) gzip_ = std::make_unique<Gzip>();
  in_.clear();
  in_.seekg(0);
}

ByteReader::~ByteReader() = default;

std::size_t ByteReader::read_as_stored(std::span<char> into) {
  in_.read(into.data(), std::ssize(into));
  if (in_.bad()) throw BadInput(where_, "the file could not be read to its end", "check its disk");
  return static_cast<std::size_t>(in_.gcount());
}

std::size_t ByteReader::read(std::span<char> into) {
  if (!gzip_) return read_as_stored(into);
  z_stream& stream = gzip_->stream;
  stream.next_out = reinterpret_cast<Bytef*>(into.data());
  stream.avail_out = static_cast<uInt>(into.size());
  while (stream.avail_out > 0) {
    if (stream.avail_in == 0) {
      stream.next_in = reinterpret_cast<Bytef*>(gzip_->packed.data());
      stream.avail_in = static_cast<uInt>(read_as_stored(gzip_->packed));
    }
    if (stream.avail_in == 0 && gzip_->between_members) break;
    const int state = inflate(&stream, Z_NO_FLUSH);
    if (state != Z_OK && state != Z_STREAM_END) {
      throw BadInput(where_, state == Z_BUF_ERROR ? "the gzip file is cut short" : "the gzip file is damaged",
                     "copy or compress it again");
    }
    gzip_->between_members = state == Z_STREAM_END;
    if (gzip_->between_members) inflateReset(&stream);
  }
  return into.size() - stream.avail_out;
}

}  // namespace brokersim

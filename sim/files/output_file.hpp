#pragma once

#include <filesystem>
#include <memory>
#include <ostream>

namespace brokersim {

/// A result file that appears whole or not at all. Until `commit`, an earlier file of its name is untouched,
/// however the program ends. `-` is standard output. A device or a FIFO is written as the text comes, and a
/// symbolic link is followed.
class OutputFile {
 public:
  /// Throws BadInput if `path` cannot be written.
  explicit OutputFile(const std::filesystem::path& path);
  OutputFile(OutputFile&&) noexcept;
  OutputFile& operator=(OutputFile&&) noexcept;
  ~OutputFile();

  std::ostream& stream() { return *stream_; }

  /// Throws CannotFinish if anything could not be written.
  void commit();

 private:
  class Draft;

  std::filesystem::path path_;
  std::unique_ptr<Draft> draft_;
  std::unique_ptr<std::ostream> file_;
  std::ostream* stream_ = nullptr;
};

}  // namespace brokersim

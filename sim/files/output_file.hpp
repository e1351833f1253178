#pragma once

#include <filesystem>
#include <memory>
#include <ostream>
#include <span>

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

  std::ostream& stream();

  /// Throws CannotFinish if a write has failed.
  void check() const;
  /// Throws CannotFinish if anything could not be written.
  void commit();
  /// No file appears unless all are whole.
  static void commit(std::span<OutputFile* const> files);

 private:
  class Draft;
  class Sink;

  void attempt(void (Draft::*step)() const) const;
  [[noreturn]] void fail(const std::error_code& error) const;

  std::filesystem::path path_;
  std::unique_ptr<Draft> draft_;
  std::unique_ptr<Sink> sink_;
};

}  // namespace brokersim

#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace brokersim::test {

/// A path from the root of the project.
std::filesystem::path source_path(const std::filesystem::path& relative = {});

std::string read_file(const std::filesystem::path& file);

/// The text of the shipped incident whose name begins with `number`, such as "07" or "13b".
std::string incident(const std::string& number);

/// Makes the folders above `file` too.
void write_file(const std::filesystem::path& file, std::string_view text);

/// A new, empty folder that goes with this object.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

  /// Returns the path of the file.
  std::filesystem::path write(const std::filesystem::path& name, std::string_view text) const;

 private:
  std::filesystem::path path_;
};

}  // namespace brokersim::test

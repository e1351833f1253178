#include "tests/support/files.hpp"

#include <cstdlib>
#include <fstream>
#include <sstream>

namespace brokersim::test {

namespace fs = std::filesystem;

fs::path source_path(const fs::path& relative) { return BROKERSIM_SOURCE_DIR / relative; }

std::string read_file(const fs::path& file) {
  const std::ifstream in(file, std::ios::binary);
  if (!in) throw std::runtime_error("cannot read " + file.string());
  std::ostringstream text;
  text << in.rdbuf();
  return text.str();
}

std::string incident(const std::string& number) {
  for (const auto& entry : fs::directory_iterator(source_path("scenarios/incidents"))) {
    if (entry.path().filename().string().starts_with(number + "-")) return read_file(entry.path());
  }
  throw std::invalid_argument("there is no incident " + number);
}

void write_file(const fs::path& file, std::string_view text) {
  fs::create_directories(fs::absolute(file).parent_path());
  std::ofstream out(file, std::ios::binary);
  if (!(out << text << std::flush)) throw std::runtime_error("cannot write " + file.string());
}

TemporaryFolder::TemporaryFolder() {
  std::string name = fs::temp_directory_path() / "brokersim-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path TemporaryFolder::write(const fs::path& name, std::string_view text) const {
  write_file(path_ / name, text);
  return path_ / name;
}

}  // namespace brokersim::test

#include "sim/files/output_file.hpp"

#include <cerrno>
#include <fstream>
#include <iostream>
#include <random>
#include <system_error>

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include "models/base/failure.hpp"

namespace brokersim {
namespace {

namespace fs = std::filesystem;

void require(bool succeeded) {
  if (!succeeded) throw std::system_error(errno != 0 ? errno : EIO, std::generic_category());
}

bool same_file(const fs::path& one, const fs::path& other) {
  std::error_code unlike;
  return fs::equivalent(one, other, unlike);
}

/// Unlike `canonical`, this also follows a link to a file that does not exist yet.
fs::path behind_links(fs::path path) {
  while (fs::is_symlink(path)) path = path.parent_path() / fs::read_symlink(path);
  return path;
}

}  // namespace

/// A file without a name in the target's folder. The kernel removes it when the process ends.
class OutputFile::Draft {
 public:
  explicit Draft(fs::path target)
      : target_(std::move(target)),
        temporary_(target_.parent_path() / fmt::format(".brokersim-{:08x}", std::random_device{}())) {
    require(!fs::exists(target_) || access(target_.c_str(), W_OK) == 0);
    descriptor_ = open(target_.parent_path().c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
    if (descriptor_ >= 0) return;
    // Network file systems lack O_TMPFILE.
    descriptor_ = open(temporary_.c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, 0666);
    require(descriptor_ >= 0);
    unlink(temporary_.c_str());
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() {
    close(descriptor_);
    unlink(temporary_.c_str());
  }

  [[nodiscard]] fs::path path() const { return fmt::format("/proc/self/fd/{}", descriptor_); }

  /// A link cannot replace a file, so the draft takes a temporary name first.
  void publish() const {
    if (linkat(AT_FDCWD, path().c_str(), AT_FDCWD, temporary_.c_str(), AT_SYMLINK_FOLLOW) != 0) {
      fs::copy_file(path(), temporary_);
    }
    if (fs::exists(target_)) fs::permissions(temporary_, fs::status(target_).permissions());
    fs::rename(temporary_, target_);
  }

 private:
  fs::path target_;
  fs::path temporary_;
  int descriptor_ = -1;
};

OutputFile::OutputFile(const fs::path& path) : path_(path) {
  // Replacing a file that the shell opened for us would lose what else is written to it.
  if (path == "-" || same_file(path, "/dev/stdout")) {
    stream_ = &std::cout;
  } else if (same_file(path, "/dev/stderr")) {
    stream_ = &std::cerr;
  } else {
    try {
      if (!fs::exists(path) || fs::is_regular_file(path)) {
        draft_ = std::make_unique<Draft>(behind_links(fs::absolute(path)));
      }
      file_ = std::make_unique<std::ofstream>(draft_ ? draft_->path() : path, std::ios::binary);
      require(file_->good());
      stream_ = file_.get();
    } catch (const std::system_error& error) {
      throw BadInput({path.string(), 0}, "cannot be written: " + error.code().message(),
                     "name a file in a folder that exists and that you may write to");
    }
  }
}

OutputFile::OutputFile(OutputFile&&) noexcept = default;
OutputFile& OutputFile::operator=(OutputFile&&) noexcept = default;
OutputFile::~OutputFile() = default;

void OutputFile::commit() {
  try {
    // Writing the buffer again brings back the reason for an earlier failure.
    errno = 0;
    require(stream_->rdbuf()->pubsync() == 0 && stream_->good());
    if (draft_) draft_->publish();
  } catch (const std::system_error& error) {
    throw CannotFinish(fmt::format("{} could not be written: {}",
                                   path_ == "-" ? "standard output" : path_.string(),
                                   error.code().message()));
  }
}

}  // namespace brokersim

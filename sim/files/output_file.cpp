#include "sim/files/output_file.hpp"

#include <array>
#include <cerrno>
#include <csignal>
#include <fstream>
#include <iostream>
#include <random>
#include <system_error>

#include <absl/cleanup/cleanup.h>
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

/// A temporary name must be gone before a signal can end the process.
class SignalsHeld {
 public:
  SignalsHeld() {
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before_);
  }
  SignalsHeld(const SignalsHeld&) = delete;
  SignalsHeld& operator=(const SignalsHeld&) = delete;
  ~SignalsHeld() { sigprocmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

}  // namespace

/// A stream that keeps the reason for its first failure, which the standard ones forget.
class OutputFile::Sink final : public std::streambuf {
 public:
  explicit Sink(std::streambuf* target) : target_(target) {}
  explicit Sink(const fs::path& path) : target_(file_.open(path, std::ios::out | std::ios::binary)) {
    require(target_ != nullptr);
  }

  std::ostream stream{this};
  int error = 0;

 private:
  /// After a failure it only sets `errno`, for a Sink that writes to this one.
  bool pass_on(const auto& write) {
    errno = error;
    if (error == 0 && !write()) error = errno != 0 ? errno : EIO;
    return error == 0;
  }

  std::streamsize xsputn(const char* text, std::streamsize count) override {
    return pass_on([&] { return target_->sputn(text, count) == count; }) ? count : 0;
  }
  int overflow(int letter) override {
    return pass_on([&] { return target_->sputc(static_cast<char>(letter)) != EOF; }) ? letter : EOF;
  }
  int sync() override {
    return pass_on([&] { return target_->pubsync() == 0; }) ? 0 : -1;
  }

  std::filebuf file_;
  std::streambuf* target_;
};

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
    const SignalsHeld held;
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
  void stage() const {
    if (linkat(AT_FDCWD, path().c_str(), AT_FDCWD, temporary_.c_str(), AT_SYMLINK_FOLLOW) != 0) {
      fs::copy_file(path(), temporary_);
    }
    if (fs::exists(target_)) fs::permissions(temporary_, fs::status(target_).permissions());
  }

  void publish() const { fs::rename(temporary_, target_); }

 private:
  fs::path target_;
  fs::path temporary_;
  int descriptor_ = -1;
};

OutputFile::OutputFile(const fs::path& path) : path_(path) {
  // Replacing a file that the shell opened for us would lose what else is written to it.
  if (path == "-" || same_file(path, "/dev/stdout")) {
    sink_ = std::make_unique<Sink>(std::cout.rdbuf());
  } else if (same_file(path, "/dev/stderr")) {
    sink_ = std::make_unique<Sink>(std::cerr.rdbuf());
  } else {
    try {
      if (!fs::exists(path) || fs::is_regular_file(path)) {
        draft_ = std::make_unique<Draft>(behind_links(fs::absolute(path)));
      }
      sink_ = std::make_unique<Sink>(draft_ ? draft_->path() : path);
    } catch (const std::system_error& error) {
      throw BadInput({path.string(), 0}, "cannot be written: " + error.code().message(),
                     "name a file in a folder that exists and that you may write to");
    }
  }
}

OutputFile::OutputFile(OutputFile&&) noexcept = default;
OutputFile& OutputFile::operator=(OutputFile&&) noexcept = default;
OutputFile::~OutputFile() = default;

std::ostream& OutputFile::stream() { return sink_->stream; }

void OutputFile::check() const {
  if (sink_->error != 0) fail({sink_->error, std::generic_category()});
  if (!sink_->stream) fail(std::io_errc::stream);
}

void OutputFile::commit() { commit(std::array{this}); }

void OutputFile::commit(std::span<OutputFile* const> files) {
  for (OutputFile* file : files) {
    file->stream().flush();
    file->check();
  }
  const SignalsHeld held;
  const absl::Cleanup remove_temporaries = [&] {
    for (OutputFile* file : files) file->draft_.reset();
  };
  for (const OutputFile* file : files) file->attempt(&Draft::stage);
  for (const OutputFile* file : files) file->attempt(&Draft::publish);
}

void OutputFile::attempt(void (Draft::*step)() const) const {
  try {
    if (draft_) (*draft_.*step)();
  } catch (const std::system_error& error) {
    fail(error.code());
  }
}

void OutputFile::fail(const std::error_code& error) const {
  throw CannotFinish(fmt::format("{} could not be written: {}",
                                 path_ == "-" ? "standard output" : path_.string(), error.message()));
}

}  // namespace brokersim

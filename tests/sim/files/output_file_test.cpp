#include "sim/files/output_file.hpp"

#include <csignal>

#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "models/base/failure.hpp"
#include "tests/support/files.hpp"

namespace brokersim {
namespace {

namespace fs = std::filesystem;
using test::read_file;

void write_and_commit(const fs::path& path, const std::string& text) {
  OutputFile file(path);
  file.stream() << text;
  file.commit();
}

class OutputFileTest : public testing::Test {
 protected:
  void expect_only_result(const std::string& text) const {
    EXPECT_EQ(read_file(result), text);
    EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);
  }

  test::TemporaryFolder folder;
  fs::path result = folder.write("result.json", "earlier");
};

TEST_F(OutputFileTest, ReplacesOnlyOnCommitAndKeepsPermissions) {
  fs::permissions(result, fs::perms::owner_read | fs::perms::owner_write);
  OutputFile file(result);
  file.stream() << "later" << std::flush;
  expect_only_result("earlier");
  file.commit();
  expect_only_result("later");
  EXPECT_EQ(fs::status(result).permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(OutputFileTest, LeavesNothingWithoutCommit) {
  OutputFile(result).stream() << "half";
  OutputFile(folder / "new.json").stream() << "half";
  expect_only_result("earlier");
}

TEST_F(OutputFileTest, LeavesNothingWhenKilled) {
  const auto die_writing = [&] {
    OutputFile file(result);
    file.stream() << "half" << std::flush;
    raise(SIGKILL);
  };
  EXPECT_EXIT(die_writing(), testing::KilledBySignal(SIGKILL), "");
  expect_only_result("earlier");
}

TEST_F(OutputFileTest, CannotFinishWhenSpaceRunsOut) {
  const auto write_too_much = [&] {
    signal(SIGXFSZ, SIG_IGN);
    const rlimit limit{1000, 1000};
    setrlimit(RLIMIT_FSIZE, &limit);
    try {
      write_and_commit(result, std::string(100'000, 'x'));
    } catch (const CannotFinish&) {
      _exit(3);
    }
  };
  EXPECT_EXIT(write_too_much(), testing::ExitedWithCode(3), "");
  expect_only_result("earlier");
}

TEST_F(OutputFileTest, RefusesAnUnwritablePathAtOnce) {
  fs::create_symlink("loop", folder / "loop");
  for (const fs::path& path : {folder / "missing/out", folder.path(), result / "out", folder / "loop",
                               folder / std::string(300, 'n'), fs::path()}) {
    EXPECT_THROW(OutputFile{path}, BadInput) << path;
  }
}

TEST_F(OutputFileTest, FollowsLinks) {
  for (const std::string target : {"result.json", "new.json"}) {
    const fs::path link = folder / ("to-" + target);
    fs::create_symlink(target, link);
    write_and_commit(link, "later");
    EXPECT_TRUE(fs::is_symlink(link));
    EXPECT_EQ(read_file(folder / target), "later");
  }
}

TEST_F(OutputFileTest, WritesThroughAFifo) {
  const fs::path fifo = folder / "fifo";
  ASSERT_EQ(mkfifo(fifo.c_str(), 0600), 0);
  const int reader = open(fifo.c_str(), O_RDONLY | O_NONBLOCK);
  write_and_commit(fifo, "later");
  std::string text(5, ' ');
  EXPECT_EQ(read(reader, text.data(), text.size()), 5);
  close(reader);
  EXPECT_EQ(text, "later");
  EXPECT_TRUE(fs::is_fifo(fifo));
}

TEST_F(OutputFileTest, SharesStandardOutput) {
  testing::internal::CaptureStdout();
  write_and_commit("-", "one ");
  write_and_commit("/dev/stdout", "two");
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "one two");
}

}  // namespace
}  // namespace brokersim

#include "base/file_lock.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <thread>

#include "base/refusal.h"

namespace myriad {
namespace {

constexpr int lock_attempts = 25;
constexpr std::chrono::milliseconds pause_between_attempts(20);

int open_to_lock(const std::filesystem::path& path) {
  std::error_code ignored;
  return open(path.c_str(), (is_directory(path, ignored) ? O_RDONLY : O_RDWR | O_CREAT | O_NOFOLLOW) | O_CLOEXEC, 0600);
}

}  // namespace

FileLock::FileLock(std::filesystem::path path) : path_(std::move(path)), descriptor_(open_to_lock(path_)) {
  if (descriptor_ < 0) refuse("open");
}

FileLock::~FileLock() { close(descriptor_); }

bool FileLock::take() {
  if (flock(descriptor_, LOCK_EX | LOCK_NB) == 0) return true;
  if (errno != EWOULDBLOCK) refuse("lock");
  return false;
}

bool FileLock::take_soon() {
  for (int attempt = 1; !take(); ++attempt) {
    if (attempt == lock_attempts) return false;
    std::this_thread::sleep_for(pause_between_attempts);
  }
  return true;
}

void FileLock::rewrite(std::string_view bytes) {
  if (pwrite(descriptor_, bytes.data(), bytes.size(), 0) != std::ssize(bytes) ||
      ftruncate(descriptor_, std::ssize(bytes)) != 0 || fsync(descriptor_) != 0) {
    refuse("write");
  }
}

void FileLock::refuse(std::string_view action) const {
  throw Refusal(fmt::format("{}: cannot {}: {}", path_.string(), action, std::generic_category().message(errno)));
}

}  // namespace myriad

#include "base/files.h"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "base/refusal.h"

namespace myriad {
namespace {

using File = std::unique_ptr<std::FILE, decltype([](std::FILE* file) { (void)std::fclose(file); })>;

Refusal failure(const std::filesystem::path& path, std::string_view action) {
  return Refusal(fmt::format("{}: cannot {}: {}", path.string(), action, std::generic_category().message(errno)));
}

bool write_all(const File& file, std::string_view bytes) {
  if (!file) return false;
  if (bytes.empty()) return true;  // Its data may be null, which fwrite forbids.
  return std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size() && std::fflush(file.get()) == 0;
}

}  // namespace

bool is_there(const std::filesystem::path& path) {
  std::error_code ignored;
  return exists(path, ignored);
}

std::string read_file(const std::filesystem::path& path, size_t most_bytes) {
  const File file(std::fopen(path.c_str(), "rb"));
  if (!file) throw failure(path, "read");
  const auto check = [&](uintmax_t size) {
    if (size > most_bytes)
      throw Refusal(fmt::format("{}: larger than the limit of {} bytes", path.string(), most_bytes));
  };
  std::error_code no_size;
  if (const uintmax_t size = std::filesystem::file_size(path, no_size); !no_size) check(size);
  std::string bytes;
  std::array<char, 65536> block{};
  while (std::feof(file.get()) == 0) {
    bytes.append(block.data(), std::fread(block.data(), 1, block.size(), file.get()));
    if (std::ferror(file.get()) != 0) throw failure(path, "read");
    check(bytes.size());
  }
  return bytes;
}

void write_file(const std::filesystem::path& path, std::string_view bytes) {
  std::error_code ignored;
  const auto status = std::filesystem::symlink_status(path, ignored);
  if (std::filesystem::exists(status) && !std::filesystem::is_regular_file(status)) {
    // Renaming would replace the link, pipe or device itself.
    if (!write_all(File(std::fopen(path.c_str(), "wb")), bytes)) throw failure(path, "write");
    return;
  }
  const std::string draft = fmt::format("{}.{}.part", path.string(), getpid());
  const File file(std::fopen(draft.c_str(), "wb"));
  if (write_all(file, bytes) && fsync(fileno(file.get())) == 0 && std::rename(draft.c_str(), path.c_str()) == 0) return;
  const int cause = errno;
  std::filesystem::remove(draft, ignored);
  errno = cause;
  throw failure(path, "write");
}

}  // namespace myriad

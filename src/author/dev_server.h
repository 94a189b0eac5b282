// The server behind `myriad dev`. It runs from a copy of a good build, so that a bad build cannot disturb it.
#pragma once

#include <array>
#include <memory>

#include "author/project.h"
#include "base/process.h"

namespace myriad::author {

class DevServer {
 public:
  DevServer(const Project& project, std::string data, int64_t port, std::vector<std::string> serve_flags)
      : project_(project), data_(std::move(data)), port_(port), serve_flags_(std::move(serve_flags)) {}

  // Both say why not, and then leave the world running as it was.
  std::optional<std::string> take_build();
  std::optional<std::string> take_balance();
  // On the open pages, until it is replaced by nothing.
  void show(const std::string& trouble) const;

  bool is_running() { return process_ && !process_->has_ended(); }
  const std::string& url() const { return url_; }

 private:
  std::filesystem::path copy(size_t slot) const { return project_.build_folder() / "dev" / std::to_string(slot); }
  std::filesystem::path program_in(size_t slot) const { return copy(slot) / "bin" / project_.name(); }
  std::filesystem::path page_in(size_t slot) const { return copy(slot) / "page" / project_.name(); }
  void copy_page(size_t slot);
  void write_news(size_t slot, const std::string& trouble) const;
  std::optional<std::string> try_out(const std::filesystem::path& program) const;
  bool start(size_t slot);

  const Project& project_;
  std::string data_;
  int64_t port_;
  std::vector<std::string> serve_flags_;
  std::unique_ptr<Process> process_;
  size_t slot_ = 0;  // Of two: the running copy, and the next.
  std::array<std::string, 2> editions_;
  std::string url_;
};

}  // namespace myriad::author

#include "author/dev_server.h"

#include <fmt/core.h>

#include <chrono>
#include <csignal>
#include <nlohmann/json.hpp>

#include "base/files.h"
#include "schema/json.h"
#include "store/sqlite/world_database.h"

namespace myriad::author {
namespace {

constexpr size_t most_program_bytes = size_t{1} << 30U;
constexpr auto replace_all =
    std::filesystem::copy_options::overwrite_existing | std::filesystem::copy_options::recursive;

constexpr std::string_view watcher =
    R"js(// Added by `myriad dev`: reloads the page after a build, and shows why one failed.
const { edition } = document.currentScript.dataset;
const banner = document.createElement("pre");
Object.assign(banner, { id: "dev-trouble", role: "alert", hidden: true, tabIndex: 0 });
banner.style.cssText = `position: fixed; inset: auto 0 0; z-index: 1000; max-height: 40vh; overflow: auto; margin: 0;
  padding: 1em; color: #fff; background: #600; white-space: pre-wrap`;
document.body.append(banner);
(async function look() {
  const news = await fetch("dev.json", { cache: "no-store" }).then((reply) => reply.json()).catch(() => undefined);
  if (news && news.edition !== edition) return location.reload();
  if (news && banner.textContent !== news.trouble) Object.assign(banner, { textContent: news.trouble, hidden: !news.trouble });
  setTimeout(look, 250);
})();
)js";

}  // namespace

void DevServer::copy_page(size_t slot) {
  std::filesystem::copy(project_.build_folder() / "page", copy(slot) / "page", replace_all);
  std::vector<std::filesystem::path> withdrawn;
  for (const auto& file : std::filesystem::recursive_directory_iterator(page_in(slot))) {
    if (!exists(project_.build_folder() / file.path().lexically_relative(copy(slot))) && file.path().stem() != "dev")
      withdrawn.push_back(file);
  }
  for (const std::filesystem::path& file : withdrawn) remove_all(file);
  editions_.at(slot) = std::to_string(std::chrono::system_clock::now().time_since_epoch().count());
  const std::filesystem::path index = page_in(slot) / "index.html";
  if (exists(index)) {
    write_file(index,
               read_file(index, most_program_bytes) +
                   fmt::format("<script defer src=\"dev.js\" data-edition=\"{}\"></script>\n", editions_.at(slot)));
  }
  write_file(page_in(slot) / "dev.js", fmt::format("{{\n{}}}\n", watcher));
  write_news(slot, "");
}

void DevServer::write_news(size_t slot, const std::string& trouble) const {
  write_file(page_in(slot) / "dev.json", json_text({{"edition", editions_.at(slot)}, {"trouble", trouble}}));
}

void DevServer::show(const std::string& trouble) const {
  if (!url_.empty()) write_news(slot_, trouble);
}

std::optional<std::string> DevServer::try_out(const std::filesystem::path& program) const {
  return complaint_of({program, "sim", "--ticks", "0", "--threads", "1", "--balance", project_.balance()});
}

bool DevServer::start(size_t slot) {
  process_.reset();
  // An author's world is a draft: the server backs it up, logs what is lost, and goes on.
  std::vector<std::string> words = {program_in(slot), "serve", "--json", "--accept-loss", "--discard-journal"};
  words.insert(words.end(),
               {"--data", data_, "--port", std::to_string(port_), "--balance", copy(slot) / "balance.toml"});
  words.insert(words.end(), {"--checkpoint-ticks", "50", "--backup-minutes", "0"});
  words.insert(words.end(), serve_flags_.begin(), serve_flags_.end());
  process_ = std::make_unique<Process>(words, Process::Capture::output);
  // Rules may print, before the address and ever after.
  std::string line;
  while (!(line = process_->read_line()).empty() && !line.starts_with(R"({"url")")) fmt::print("{}", line);
  const Result<Json> address = parse_json(line);
  if (!address || !address->is_object()) {
    process_.reset();
    return false;
  }
  process_->pass_output_on();
  url_ = address->value("url", "");
  port_ = address->value("port", port_);
  slot_ = slot;
  return true;
}

std::optional<std::string> DevServer::take_build() {
  if (is_running() && exists(program_in(slot_)) &&
      read_file(program_in(slot_), most_program_bytes) == read_file(project_.program(), most_program_bytes)) {
    copy_page(slot_);
    return take_balance();
  }
  auto complaint = try_out(project_.program());
  const bool was_running = is_running();
  if (!complaint && was_running && exists(std::filesystem::path(data_) / world_file_name))
    complaint = complaint_of({project_.program(), "upgrade", "--dry-run", "--data", data_});
  // The trial's advice on stopping the server is for operators.
  if (complaint) return complaint->substr(0, complaint->find("A clean stop"));

  const size_t next = 1 - slot_;
  remove_all(copy(next));
  create_directories(program_in(next).parent_path());
  copy_file(project_.program(), program_in(next));
  copy_file(project_.balance(), copy(next) / "balance.toml");
  copy_page(next);
  create_directory_symlink(project_.build_folder() / "map", copy(next) / "map");
  if (start(next)) return std::nullopt;
  if (was_running) start(slot_);
  return "the server did not start; its log says why\n";
}

std::optional<std::string> DevServer::take_balance() {
  const std::string balance = read_file(project_.balance(), most_program_bytes);
  if (balance == read_file(copy(slot_) / "balance.toml", most_program_bytes)) return std::nullopt;
  if (auto complaint = try_out(program_in(slot_))) return complaint;
  write_file(copy(slot_) / "balance.toml", balance);
  process_->signal(SIGHUP);
  return std::nullopt;
}

}  // namespace myriad::author

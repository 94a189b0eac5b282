#include "cluster/process/local_nats.h"

#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include <regex>
#include <thread>

#include "base/files.h"
#include "server/accounts/secrets.h"

namespace myriad::cluster {
namespace {

constexpr size_t most_report_bytes = size_t{1} << 20U;
constexpr std::chrono::seconds longest_start{120};
constexpr std::string_view address_file_name = "address";

// Debian puts it where only root's PATH looks.
std::string nats_program() {
  std::error_code ignored;
  return std::filesystem::exists("/usr/sbin/nats-server", ignored) ? "/usr/sbin/nats-server" : "nats-server";
}

std::string text_if_there(const std::filesystem::path& file) {
  std::error_code ignored;
  return std::filesystem::exists(file, ignored) ? read_file(file, most_report_bytes) : "";
}

}  // namespace

LocalNats::LocalNats(const std::filesystem::path& store)
    : is_kept_(!store.empty()),
      store_(is_kept_ ? store : folder_.path() / "store"),
      lock_(store_),
      token_(random_secret(24)) {
  std::filesystem::remove(store_ / address_file_name);
  write_file(folder_.path() / "token", token_);
  const std::filesystem::path file = folder_.path() / "nats.conf";
  const std::string settings = fmt::format("authorization {{ token: \"{}\" }}\nmax_pending: 1GB\n", token_);
  // Version 2.9 refuses the setting, and 2.10 leaves out the folders. So the roles sync the store in any case.
  write_file(file, settings + "jetstream { sync_interval: always }\n");
  if (!is_kept_ || complaint_of({nats_program(), "-t", "-c", file})) write_file(file, settings);
  restart();
}

void LocalNats::restart() {
  process_.reset();
  const std::filesystem::path& folder = folder_.path();
  std::filesystem::remove(folder / "log");
  std::vector<std::string> arguments = {
      nats_program(), "-c", folder / "nats.conf", "-a", "127.0.0.1", "-p", port_, "-js", "-sd",
      store_,         "-l", folder / "log"};
  // NATS takes no lock, and that of a cluster which was killed may still be writing.
  if (is_kept_) arguments.insert(arguments.begin(), {"flock", "--no-fork", store_ / "server.lock"});
  process_ = std::make_unique<Process>(std::move(arguments), Process::Capture::nothing, Process::Group::own);
  const std::regex listening(R"(client connections on 127\.0\.0\.1:(\d+))");
  for (const auto until = std::chrono::steady_clock::now() + longest_start;;) {
    const bool failed = process_->has_ended() || std::chrono::steady_clock::now() > until;
    const std::string log = text_if_there(folder / "log");
    if (failed) throw Refusal("nats-server did not start:\n" + log);
    if (std::smatch found; std::regex_search(log, found, listening)) {
      port_ = found[1];
      // The file holds the token.
      std::filesystem::permissions(store_, std::filesystem::perms::owner_all);
      write_file(store_ / address_file_name, fmt::format("nats://{}@127.0.0.1:{}", token_, port_));
      return;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

NatsOptions LocalNats::options() const {
  return {.urls = "nats://127.0.0.1:" + port_,
          .token_file = folder_.path() / "token",
          .store = is_kept_ ? store_.string() : "",
          .accepts_unsynced = !is_kept_,
          .time_to_write_out = {}};
}

std::vector<std::string> LocalNats::flags() const {
  return {"--nats", options().urls, "--nats-token-file", options().token_file,
          is_kept_ ? "--nats-store=" + store_.string() : "--accept-unsynced-nats"};
}

NatsOfFolder::NatsOfFolder(const std::filesystem::path& store) {
  make_private_folder(store);
  if (FileLock(store).take()) {
    options_ = own_.emplace(store).options();
    return;
  }
  options_ = {.urls = text_if_there(store / address_file_name), .store = store};
  if (options_.urls.empty())
    throw Refusal(store.string() +
                  ": the cluster there is just starting, or is of an older release and must stop first");
}

// A nats-server that root started has made files that the store's owner could not open.
NatsOfFolder::~NatsOfFolder() {
  if (!own_) return;
  own_.reset();
  try {
    give_to_owner_of(options_.store, options_.store);
  } catch (const Refusal& failure) {
    spdlog::error("{}", failure.what());
  }
}

}  // namespace myriad::cluster

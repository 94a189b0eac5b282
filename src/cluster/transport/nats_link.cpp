#include "cluster/transport/nats_link.h"

#include <sodium.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <csignal>
#include <map>
#include <mutex>
#include <nlohmann/json.hpp>
#include <regex>
#include <thread>

#include "base/refusal.h"
#include "base/text.h"
#include "cluster/log/stream_files.h"
#include "cluster/log/sweeper.h"
#include "cluster/transport/chunks.h"
#include "cluster/transport/nats_options.h"
#include "cluster/transport/nats_sync.h"

namespace myriad::cluster {
namespace {

using namespace nats;
using nlohmann::json;

constexpr int64_t request_milliseconds = 700;
constexpr size_t longest_world_name = 64;
// JetStream's own error codes.
constexpr int no_such_message = 10037;
constexpr int no_such_stream = 10059;
constexpr int wrong_last_sequence = 10071;
constexpr int not_a_cluster = 10074;

std::string without_secrets(const std::string& urls) { return std::regex_replace(urls, std::regex("[^, ]*@"), ""); }

std::optional<std::string> from_base64(const std::string& text) {
  std::string bytes(text.size(), 0);
  size_t size = 0;
  if (sodium_base642bin(reinterpret_cast<unsigned char*>(bytes.data()), bytes.size(), text.data(), text.size(), nullptr,
                        &size, nullptr, sodium_base64_VARIANT_ORIGINAL) != 0)
    return std::nullopt;
  bytes.resize(size);
  return bytes;
}

int error_in(const json& answer) { return answer.contains("error") ? answer["error"].value("err_code", -1) : 0; }

// The library's threads fill it, and may still be doing so after the link has gone.
struct Mailbox {
  std::mutex mutex;
  std::condition_variable arrival;
  Reassembler reassembler;
  std::vector<std::string> messages;
};

void on_message(natsConnection* /*connection*/, natsSubscription* /*subscription*/, natsMsg* given, void* closure) {
  const Message message(given);
  Mailbox& mailbox = **static_cast<std::shared_ptr<Mailbox>*>(closure);
  const std::scoped_lock lock(mailbox.mutex);
  if (std::optional<std::string> whole = mailbox.reassembler.add(bytes_of(given))) {
    mailbox.messages.push_back(std::move(*whole));
    mailbox.arrival.notify_one();
  }
}

class NatsLink : public Link {
 public:
  explicit NatsLink(const NatsOptions& options) : world_(options.world) {
    const auto until = std::chrono::steady_clock::now() + options.time_to_connect;
    const auto try_again = [&](const std::string& cause, bool is_temporary) {
      if (!is_temporary || std::chrono::steady_clock::now() > until)
        throw Refusal(fmt::format("NATS at {}: {}", without_secrets(options.urls), without_secrets(cause)));
      std::this_thread::sleep_for(std::chrono::milliseconds(100));
    };
    const Options settings = options_from(options);
    natsConnection* made = nullptr;
    for (natsStatus status = NATS_OK; (status = natsConnection_Connect(&made, settings.get())) != NATS_OK;) {
      try_again(last_error(status), status == NATS_NO_SERVER || status == NATS_TIMEOUT || status == NATS_IO_ERROR ||
                                        status == NATS_CONNECTION_CLOSED);
    }
    connection_.reset(made);
    if (natsConnection_GetMaxPayload(made) < static_cast<int64_t>(2 * most_entry_bytes))
      try_again("its max_payload must be at least 1 MB", false);
    for (const std::string_view group : {"world", "accounts"}) {
      json info;
      while (!is_created(info = ensure_stream(group, options))) try_again(cause_in(info), true);
      Stream& stream = streams_[group];
      const bool is_unsynced = options.accepts_unsynced && options.store.empty();
      if (options.only_reads) continue;
      if (!options.store.empty()) {
        if (is_clustered(info)) try_again("it is a cluster, and --nats-store can sync only a single server", false);
        stream.files.emplace(options.store, stream_of(group), info.value("created", ""));
      } else if (!is_unsynced) {
        for (SyncProblem problem; !(problem = check_syncing(made, info)).cause.empty();)
          try_again(problem.cause, problem.is_temporary);
      }
      stream.sweeper.emplace(Sweeper::Stream{[this, group](LogPosition after) { return find_any(group, after); },
                                             [this, group](LogPosition at) { return remove(group, at); }},
                             is_unsynced ? options.time_to_write_out : Clock::Time());
    }
  }

  void listen(const std::vector<std::string>& addresses) override {
    subscriptions_.clear();
    mailbox_ = std::make_shared<Mailbox>();
    for (const std::string& address : addresses) {
      auto share = std::make_unique<std::shared_ptr<Mailbox>>(mailbox_);
      natsSubscription* made = nullptr;
      const natsStatus status =
          natsConnection_Subscribe(&made, connection_.get(), message_subject(address).c_str(), on_message, share.get());
      if (status != NATS_OK) throw Refusal("NATS refuses a subscription: " + last_error(status));
      subscriptions_.emplace_back(made);
      natsSubscription_SetPendingLimits(made, -1, -1);
      natsSubscription_SetOnCompleteCB(
          made, [](void* closure) { delete static_cast<std::shared_ptr<Mailbox>*>(closure); }, share.release());
    }
  }

  void send(const std::string& address, std::string_view bytes) override {
    // Whatever waited for a reconnection would be stale by then.
    if (natsConnection_Status(connection_.get()) != NATS_CONN_STATUS_CONNECTED) return;
    const std::string subject = message_subject(address);
    each_chunk(bytes, ++last_message_, [&](const std::string& chunk) {
      natsConnection_Publish(connection_.get(), subject.c_str(), chunk.data(), static_cast<int>(chunk.size()));
    });
  }

  std::vector<std::string> receive(Clock::Time longest_wait) override {
    if (const char* cause = nullptr; natsConnection_IsClosed(connection_.get())) {
      natsConnection_GetLastError(connection_.get(), &cause);
      throw Refusal(fmt::format("NATS has closed the connection for good: {}", cause != nullptr ? cause : ""));
    }
    std::unique_lock lock(mailbox_->mutex);
    if (longest_wait > Clock::Time())
      mailbox_->arrival.wait_for(lock, longest_wait, [this] { return !mailbox_->messages.empty(); });
    return std::exchange(mailbox_->messages, {});
  }

  LogResult append(std::string_view log, std::string_view bytes, std::optional<LogPosition> after) override {
    const json answer = request(log_subject(log), bytes, after);
    if (error_in(answer) == wrong_last_sequence) return {LogResult::Status::conflict};
    if (error_in(answer) != 0 || !answer.contains("seq")) return unavailable(answer);
    return once_on_disk(log, {LogResult::Status::ok, answer["seq"]});
  }

  LogResult first_after(std::string_view log, LogPosition position) override {
    return fetch(log, {{"seq", position + 1}, {"next_by_subj", log_subject(log)}});
  }

  LogResult last(std::string_view log) override { return fetch(log, {{"last_by_subj", log_subject(log)}}); }

  void drop_before(std::string_view log, LogPosition position) override {
    if (std::optional<Sweeper>& sweeper = streams_.at(group_of(log)).sweeper) sweeper->drop_before(log, position);
  }

 private:
  struct Stream {
    std::optional<StreamFiles> files;
    std::optional<Sweeper> sweeper;
  };

  // Also for one that is read, since its writer may have died, or lost the answer, before it synced.
  LogResult once_on_disk(std::string_view log, LogResult entry) {
    std::optional<StreamFiles>& files = streams_.at(group_of(log)).files;
    return !files || files->sync_through(entry.at) ? std::move(entry) : LogResult();
  }

  std::optional<Sweeper::Found> find_any(std::string_view group, LogPosition after) {
    const json answer = ask("STREAM.MSG.GET", group, {{"seq", after + 1}, {"next_by_subj", all_subjects(group)}});
    if (!answer.contains("message")) return std::nullopt;
    const json& message = answer["message"];
    const std::string subject = message.value("subject", "");
    const size_t encoded_bytes = message.value("data", "").size() + message.value("hdrs", "").size();
    return Sweeper::Found{message.value("seq", LogPosition{0}), subject.substr(subject.rfind('.') + 1),
                          subject.size() + encoded_bytes / 4 * 3};
  }

  // One entry at a time: before 2.9.18, a replica that restarts replays a purge as if it were of the whole stream.
  bool remove(std::string_view group, LogPosition at) {
    const json answer = ask("STREAM.MSG.DELETE", group, {{"seq", at}, {"no_erase", true}});
    if (answer.value("success", false)) return true;
    return error_in(ask("STREAM.MSG.GET", group, {{"seq", at}})) == no_such_message;
  }

  static std::string_view group_of(std::string_view log) { return log.starts_with("accounts") ? "accounts" : "world"; }
  std::string stream_of(std::string_view group) const { return fmt::format("myriad-{}-{}", world_, group); }
  std::string message_subject(std::string_view address) const {
    return fmt::format("myriad.{}.post.{}", world_, address);
  }
  std::string all_subjects(std::string_view group) const { return fmt::format("myriad.{}.{}.*", world_, group); }
  std::string log_subject(std::string_view log) const {
    return fmt::format("myriad.{}.{}.{}", world_, group_of(log), log);
  }

  // An empty object if there is no answer.
  json request(const std::string& subject, std::string_view bytes, std::optional<LogPosition> after = {}) {
    natsMsg* made = nullptr;
    if (natsConnection_Status(connection_.get()) != NATS_CONN_STATUS_CONNECTED ||
        natsMsg_Create(&made, subject.c_str(), nullptr, bytes.data(), static_cast<int>(bytes.size())) != NATS_OK)
      return json::object();
    const Message question(made);
    if (after) natsMsgHeader_Set(made, "Nats-Expected-Last-Subject-Sequence", std::to_string(*after).c_str());
    natsMsg* given = nullptr;
    if (natsConnection_RequestMsg(&given, connection_.get(), made, request_milliseconds) != NATS_OK)
      return json::object();
    const Message reply(given);
    json answer = json::parse(bytes_of(given), nullptr, false);
    return answer.is_object() ? answer : json::object();
  }

  json ask(std::string_view call, std::string_view group, const json& question) {
    return request(fmt::format("$JS.API.{}.{}", call, stream_of(group)), question.is_null() ? "" : question.dump());
  }

  LogResult fetch(std::string_view log, const json& question) {
    const json answer = ask("STREAM.MSG.GET", group_of(log), question);
    if (error_in(answer) == no_such_message) return {LogResult::Status::absent};
    if (!answer.contains("message")) return unavailable(answer);
    std::optional<std::string> bytes = from_base64(answer["message"].value("data", ""));
    if (!bytes) return {};
    return once_on_disk(log,
                        {LogResult::Status::ok, answer["message"].value("seq", LogPosition{0}), std::move(*bytes)});
  }

  static std::string cause_in(const json& answer) {
    return answer.contains("error") ? answer["error"].value("description", "an error")
                                    : "JetStream does not answer; is it enabled, with a majority of its nodes up?";
  }

  LogResult unavailable(const json& answer) {
    const auto now = std::chrono::steady_clock::now();
    if (now >= next_complaint_at_.load()) {
      next_complaint_at_ = now + std::chrono::seconds(10);
      spdlog::warn("the logs are out of reach: {}", cause_in(answer));
    }
    return {};
  }

  // Describes it, or says why it cannot.
  json ensure_stream(std::string_view group, const NatsOptions& options) {
    json answer = ask("STREAM.INFO", group, {});
    if (error_in(answer) == no_such_stream && options.only_reads)
      throw Refusal(fmt::format("the cluster has no world named {}", world_));
    const int64_t replicas = options.replicas;
    const auto create = [&](int64_t copies) {
      return ask("STREAM.CREATE", group,
                 {{"name", stream_of(group)},
                  {"subjects", {all_subjects(group)}},
                  {"storage", "file"},
                  {"num_replicas", copies},
                  {"discard", "new"}});
    };
    if (error_in(answer) == no_such_stream) answer = create(replicas != 0 ? replicas : 3);
    if (error_in(answer) == not_a_cluster && replicas == 0) answer = create(1);
    return answer;
  }

  std::string world_;
  Connection connection_;
  std::shared_ptr<Mailbox> mailbox_ = std::make_shared<Mailbox>();
  std::vector<Subscription> subscriptions_;
  uint64_t last_message_ = uint64_t{randombytes_random()} << 32U;
  std::atomic<std::chrono::steady_clock::time_point> next_complaint_at_;
  std::map<std::string_view, Stream> streams_;
};

}  // namespace

std::unique_ptr<Link> connect_to_nats(const NatsOptions& options) {
  if (options.world.size() > longest_world_name || !std::regex_match(options.world, std::regex("[A-Za-z0-9_-]+"))) {
    throw Refusal(fmt::format("--world {}: a name is 1 to {} letters, digits, dashes and underscores",
                              excerpt(options.world), longest_world_name));
  }
  if (sodium_init() < 0) throw Refusal("there is no source of random numbers");
  (void)std::signal(SIGPIPE, SIG_IGN);
  return std::make_unique<NatsLink>(options);
}

}  // namespace myriad::cluster

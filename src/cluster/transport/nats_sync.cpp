#include "cluster/transport/nats_sync.h"

#include <fmt/core.h>

#include <array>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "base/text.h"
#include "server/accounts/secrets.h"

namespace myriad::cluster::nats {
namespace {

using nlohmann::json;

// Only the system account hears it, unless that exports it.
constexpr const char* settings_subject = "$SYS.REQ.SERVER.PING.JSZ";
constexpr int64_t answer_milliseconds = 700;
// Early releases of 2.10 leave a cluster's Raft log unsynced.
constexpr std::array least_clustered_version = {2, 10, 27};

std::array<int, 3> version_in(const std::string& text) {
  std::array<int, 3> version{};
  char dot = 0;
  std::istringstream(text) >> version[0] >> dot >> version[1] >> dot >> version[2];
  return version;
}

std::string fault_in(const json& answer, bool is_clustered) {
  const std::string name = excerpt(answer.value("/server/name"_json_pointer, ""));
  const std::string version = answer.value("/server/ver"_json_pointer, "");
  if (!answer.value("/data/config/sync_always"_json_pointer, false))
    return fmt::format("the server {}, version {}, acknowledges writes before they are on disk", name,
                       excerpt(version));
  if (is_clustered && version_in(version) < least_clustered_version)
    return fmt::format("the server {}, version {}, may not sync its Raft log", name, excerpt(version));
  return "";
}

SyncProblem problem(const std::string& cause, bool is_temporary) {
  return {fmt::format("{}, so a power cut could lose acknowledged commands. Run NATS 2.10.27 or later with "
                      "`sync_interval: always`, and let this account import the service {} from the system account; "
                      "or give --nats-store, if one nats-server runs on this machine; or accept the risk with "
                      "--accept-unsynced-nats",
                      cause, settings_subject),
          is_temporary};
}

}  // namespace

bool is_created(const json& stream) {
  return stream.contains("config") && !stream.contains("error") && !stream.value("created", "").starts_with("0001-");
}

bool is_clustered(const json& stream) { return stream.contains("/cluster/name"_json_pointer); }

SyncProblem check_syncing(natsConnection* connection, const json& stream) {
  std::set<std::string> holders = {stream.value("/cluster/leader"_json_pointer, "")};
  for (const json& replica : stream.value("/cluster/replicas"_json_pointer, json::array()))
    holders.insert(replica.value("name", ""));
  const size_t copies = stream.value("/config/num_replicas"_json_pointer, size_t{1});

  const std::string inbox = "_INBOX." + random_secret(12);
  natsSubscription* made = nullptr;
  natsStatus status = natsConnection_SubscribeSync(&made, connection, inbox.c_str());
  const Subscription answers(made);
  if (status == NATS_OK) status = natsConnection_PublishRequestString(connection, settings_subject, inbox.c_str(), "");
  size_t syncing = 0;
  for (natsMsg* given = nullptr; status == NATS_OK && syncing < copies;) {
    status = natsSubscription_NextMsg(&given, made, answer_milliseconds);
    if (status != NATS_OK) break;
    const Message message(given);
    const json answer = json::parse(bytes_of(given), nullptr, false);
    if (!answer.contains("data") || answer.value("/data/disabled"_json_pointer, false)) continue;
    if (is_clustered(stream) && holders.erase(answer.value("/server/name"_json_pointer, "")) == 0) continue;
    if (const std::string fault = fault_in(answer, is_clustered(stream)); !fault.empty()) return problem(fault, false);
    ++syncing;
  }
  if (2 * syncing > copies) return {};
  return problem("it does not say whether it syncs each write", status != NATS_NO_RESPONDERS);
}

}  // namespace myriad::cluster::nats

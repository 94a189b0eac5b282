#include "cluster/log/data_copy.h"

#include <fmt/core.h>

#include <thread>

#include "base/files.h"
#include "cluster/process/role_environment.h"
#include "cluster/transport/world_parts.h"
#include "sim/save/save.h"
#include "store/accounts/account_file.h"
#include "store/sqlite/sqlite_store.h"

namespace myriad::cluster {
namespace {

constexpr int most_readings = 5;

Copied figures_of(const WholeWorld& whole) {
  const Survey survey(*whole.world);
  return {whole.world->tick(), survey.census().entities, survey.hash(), whole.accounts.accounts.size(),
          whole.checkpoints_matched};
}

WholeWorld read_files(const std::filesystem::path& data, std::span<const Game* const> games,
                      const CopyOptions& options) {
  if (!is_there(data / world_file_name)) throw Refusal(fmt::format("{} holds no world", data.string()));
  SqliteStore store(data, games, {},
                    {.accept_loss = options.accept_loss, .parallel = options.parallel, .own_thread = false});
  WholeWorld whole = {.requests = store.recovered_requests()};
  if (is_there(data / accounts_file_name)) whole.accounts = read_account_file(data / accounts_file_name);
  if (store.origin().contains(balance_digest_key)) whole.balance_digest = store.origin().at(balance_digest_key);
  whole.world = world_from(store.world().game(), save_world(Survey(store.world())));
  return whole;
}

void write_files(const std::filesystem::path& data, WholeWorld whole, std::span<const Game* const> games) {
  // In a folder apart, so that the world is never there without its accounts.
  const DataDirectory directory(data);
  const std::filesystem::path draft = directory.begin_swap();
  {
    AccountFile accounts(draft / accounts_file_name);
    for (AccountChange& change : changes_making(whole.accounts)) accounts.note(std::move(change));
    for (accounts.commit(); accounts.durable_changes() != accounts.changes(); std::this_thread::yield()) {
      if (const std::string trouble = accounts.trouble(); !trouble.empty()) throw Refusal(trouble);
    }
    SqliteStore(draft, games, [&] {
      return NewWorld{std::move(whole.world), {{balance_digest_key, whole.balance_digest}}, whole.requests};
    }).close();
  }
  std::error_code ignored;
  remove(directory.commit_swap(), ignored);
}

WholeWorld read_logs(Link& link, std::span<const Game* const> games, const CopyOptions& options) {
  DurableLog durable_log = log_with_retry_limit(link);
  for (int readings = 1;; ++readings) {
    try {
      if (options.tick) return gather_world_at(durable_log, games, *options.tick, *options.parallel);
      return gather_world(durable_log, games, options.start, *options.parallel);
    } catch (const LogTruncated& missing) {
      if (readings == most_readings) {
        throw Refusal(
            fmt::format("{}; if the cluster is running, stop it or raise its --checkpoint-ticks", missing.what()));
      }
    }
  }
}

}  // namespace

Copied copy_from_cluster(NatsOptions nats, const std::filesystem::path& data, std::span<const Game* const> games,
                         const CopyOptions& options) {
  if (is_there(data) && !databases_in(data).empty())
    throw Refusal(fmt::format("{} holds a world already; choose an empty folder", data.string()));
  nats.only_reads = true;
  WholeWorld whole = read_logs(*connect_to_nats(nats), games, options);
  if (const auto objection = whole.migration.objection(); objection && !options.accept_loss) throw Refusal(*objection);
  const Copied copied = figures_of(whole);
  write_files(data, std::move(whole), games);
  return copied;
}

Copied copy_to_cluster(const std::filesystem::path& data, const NatsOptions& nats, std::span<const Game* const> games,
                       const CopyOptions& options) {
  const WholeWorld whole = read_files(data, games, options);
  const std::unique_ptr<Link> link = connect_to_nats(nats);
  DurableLog durable_log = log_with_retry_limit(*link);
  install_world(durable_log, whole);
  return figures_of(whole);
}

}  // namespace myriad::cluster

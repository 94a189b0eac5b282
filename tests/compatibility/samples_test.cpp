// What a release has stored must open in every later one. tests/store does the same for a save and for world.db.
#include <gtest/gtest.h>

#include "base/files.h"
#include "base/temporary_folder.h"
#include "base/toml_file.h"
#include "client/replica/lockstep/desync.h"
#include "client/replica/lockstep/replay_player.h"
#include "cluster/fake_site.h"
#include "cluster/log/balance_digest.h"
#include "cluster/log/conversion.h"
#include "drift/drift.h"
#include "frontier/frontier.h"
#include "schema/binary.h"
#include "server/config.h"
#include "server/match/match_recovery.h"
#include "server/match/saved_room.h"
#include "sim/game/scripted_players.h"
#include "sim/game/world_creation.h"
#include "sim/save/save.h"
#include "store/accounts/account_file.h"
#include "store/couriers.h"
#include "store/replay/recorder.h"
#include "store/sqlite/sqlite.h"
#include "store/sqlite/sqlite_store.h"

namespace myriad::testing {
namespace {

constexpr Tick sampled_tick = 23;
// The first purses, and a gift on each tick.
constexpr int64_t sampled_coins = couriers::walkers * couriers::coins_each + sampled_tick;

struct LogEntry {
  std::string log;
  cluster::LogPosition at = 0;
  std::string bytes;

  static void describe(Describe<LogEntry>& entry) {
    entry.field("log", &LogEntry::log);
    entry.field("at", &LogEntry::at);
    entry.field("bytes", &LogEntry::bytes);
  }
};

std::filesystem::path sample_path(const std::string& name) {
  return MYRIAD_SOURCE_DIR "/tests/compatibility/samples/" + name;
}

std::string sample(const std::string& name) { return read_file(sample_path(name), 1U << 20U); }

Value sampled_balance(const Game& game) {
  const std::string name = std::string(game.name) + "-1.toml";
  return parse_rule_file(*game.balance, sample(name), name, game.check_balance);
}

void play_scripts(Simulation& world, int ticks) {
  for (; ticks > 0; --ticks) world.advance(scripted_inputs(Survey(world)));
}

AccountRecords sampled_accounts() {
  return {.last_player = 12,
          .accounts = {{7, "Zoë", "$argon2id$sample", true, true, "spam", {9}, 42}, {9}},
          .tokens = {{"token digest", 9, 4'000'000'000}},
          .invites = {"invite digest"},
          .audit_log = {{1'700'000'000, "root banned player 7"}}};
}

void expect_sampled(const AccountRecords& found) {
  const auto bits_of = [](const AccountRecords& records) {
    return cluster::AccountEntry{.changes = cluster::changes_making(records)}.write();
  };
  ASSERT_EQ(found.accounts.size(), 2U);
  EXPECT_EQ(found.accounts[0].name, "Zoë");
  EXPECT_EQ(bits_of(found), bits_of(sampled_accounts()));
}

std::string accounts_file() {
  const TemporaryFolder folder;
  const std::filesystem::path path = folder.path() / accounts_file_name;
  {
    AccountFile file(path);
    for (const AccountChange& change : cluster::changes_making(sampled_accounts())) file.note(change);
  }
  Database(path).execute("PRAGMA journal_mode = DELETE; PRAGMA page_size = 512; VACUUM");
  return read_file(path, 1U << 20U);
}

// With a score, so that it holds every part that a replay can have. The client has missed the last gift.
std::string desync_report() {
  const std::unique_ptr<Simulation> world = couriers::make_world();
  const std::unique_ptr<Simulation> astray = couriers::make_world();
  const Survey survey(*world);
  const protocol::ScriptControl control = {.scripts = false, .people = {1}};
  Recorder recorder("A sample", survey, control, protocol::most_recording_bytes);
  for (Tick tick = 1; tick <= sampled_tick; ++tick) {
    const protocol::LockstepRound round = {.inputs = couriers::inputs_for(tick)};
    world->advance(round.inputs);
    astray->advance(tick < sampled_tick ? round.inputs : std::vector<Input>());
    recorder.add(protocol::round_frame(world->game(), round, survey.hash()), survey, control, survey.hash());
  }
  recorder.finish(survey, control);
  protocol::Recording report = recorder.recording();
  report.header.accounts = {Id{7}};
  report.header.score.seats = {{"Zoë", 1, Standing::Fate::won, {{"coins", 3}}}};
  report.divergence = {1, {Id{7}, "Zoë"}, save_world(Survey(*astray))};
  return protocol::write_recording(report);
}

// A match that was stopped at the sampled tick, with a command that no round has yet.
std::string match_journal_file() {
  const TemporaryFolder folder;
  const std::filesystem::path path = folder.path() / "journal.db";
  {
    MatchJournal journal(path);
    const protocol::Recording replay = *protocol::read_recording(desync_report());
    SavedRoom room = {{.title = "A sample"}, 7, "192.0.2.1", {{{.team = 1}, 7, false, true, 2}}, {9}};
    BitWriter saved;
    write_record(saved, room);
    journal.begin("K7QM2XWD", replay, saved.take());
    for (Tick tick = 1; tick <= sampled_tick; ++tick) journal.add_round("K7QM2XWD", tick, replay.rounds[tick - 1]);
    const protocol::Keyframe& last = replay.keyframes.back();
    journal.add_keyframe("K7QM2XWD", last);
    journal.put_checkpoint("K7QM2XWD", {last.tick, last.hash, last.control, 0, replay.save_of(last)}, replay.header);
    BitWriter command;
    command.bits(5, 3);
    journal.add_command("K7QM2XWD", {{7, 77, 3, sampled_tick + 1}, command});
  }
  Database(path).execute("PRAGMA journal_mode = DELETE; PRAGMA page_size = 512; VACUUM");
  return read_file(path, 1U << 20U);
}

std::vector<AppliedRequest> sampled_requests() {
  RecentRequests requests;
  requests.add(std::array{AppliedRequest{9, 77, 3, 19}, AppliedRequest{9, 77, 5, 20}});
  return requests.all();
}

std::string world_file() {
  const TemporaryFolder folder;
  SqliteStore(folder.path(), {}, [] { return NewWorld{couriers::make_world(), {}, sampled_requests()}; }).close();
  Database(folder.path() / world_file_name).execute("PRAGMA journal_mode = DELETE; PRAGMA page_size = 512; VACUUM");
  return read_file(folder.path() / world_file_name, 1U << 20U);
}

std::string cluster_logs() {
  cluster::WholeWorld whole = {couriers::make_world(), sampled_requests(), sampled_accounts()};
  for (Tick tick = 1; tick <= sampled_tick; ++tick) whole.world->advance(couriers::inputs_for(tick));
  cluster::FakeLogs logs;
  cluster::DurableLog durable_log(logs, [] {});
  cluster::install_world(durable_log, whole);
  std::vector<LogEntry> entries;
  for (const auto& [log, kept] : logs.entries) {
    for (const auto& [at, bytes] : kept) entries.push_back({log, at, bytes});
  }
  return cluster::pack(entries);
}

std::string balance_digest_entry() {
  cluster::FakeLogs logs;
  cluster::DurableLog durable_log(logs, [] {});
  cluster::write_balance_digest(durable_log, "0123456789abcdef");
  return durable_log.last(cluster::logs::balance_digest).bytes;
}

void load_sampled_logs(const std::string& name, cluster::FakeLogs& logs) {
  for (const LogEntry& entry : cluster::unpack<std::vector<LogEntry>>(sample(name)))
    logs.entries[entry.log][entry.at] = entry.bytes;
}

cluster::WholeWorld sampled_cluster(const std::string& name) {
  cluster::FakeLogs logs;
  load_sampled_logs(name, logs);
  cluster::DurableLog durable_log(logs, [] {});
  return gather_world(durable_log, std::array{&couriers::game()}, cluster::Start::last_checkpoint, Parallel::serial());
}

constexpr uint64_t sampled_id_key = 0x1234567890abcdef;

std::string small_save(const Game& game, const std::string& scenario) {
  const auto world = create_world(game, {.scenario = scenario, .units = 50, .balance = sampled_balance(game)});
  (*world)->set_id_key(sampled_id_key);
  play_scripts(**world, sampled_tick);
  return save_world(Survey(**world));
}

TEST(Samples, DISABLED_WriteTheMissingSamples) {
  const auto keep = [](const std::string& name, const std::string& bytes) {
    if (!exists(sample_path(name))) write_file(sample_path(name), bytes);
  };
  const auto numbered = [](const char* stem, uint32_t version) { return stem + ("-" + std::to_string(version)); };
  keep(numbered("accounts", accounts_format_version) + ".db", accounts_file());
  keep(numbered("couriers", protocol::recording_format_version) + ".desync", desync_report());
  keep(numbered("cluster-manifest", cluster::manifest_format_version) + ".logs", cluster_logs());
  keep(numbered("balance-digest", cluster::balance_digest_format_version) + ".entry", balance_digest_entry());
  keep(numbered("matches", match_journal_format_version) + ".db", match_journal_file());
  keep(numbered("world", world_format_version) + ".db", world_file());
  keep(numbered("frontier", save_format_version) + ".save", small_save(frontier::game(), "battle"));
  keep(numbered("drift", save_format_version) + ".save", small_save(drift::game(), "swarm"));
}

TEST(Samples, AccountsOfFormatThreeOpenWithAllThatTheyHeld) {
  const TemporaryFolder folder;
  write_file(folder.path() / accounts_file_name, sample("accounts-3.db"));
  expect_sampled(AccountFile(folder.path() / accounts_file_name).take_records());
}

TEST(Samples, AReplayOfFormatOneShowsItsScoreAndItsKeyframes) {
  const Result<protocol::Recording> report = protocol::read_recording(sample("couriers-1.desync"));
  ASSERT_TRUE(report) << report.error();
  EXPECT_EQ(report->header.title, "A sample");
  EXPECT_EQ(report->header.score.seats.at(0).name, "Zoë");
  const std::array games = {&couriers::game()};
  const auto player = ReplayPlayer::open(games, *report);
  ASSERT_TRUE(player) << player.error();
  (*player)->seek(sampled_tick);
  EXPECT_EQ(couriers::coins_in((*player)->world()), sampled_coins);

  const auto astray = load_world(games, report->divergence.value_or(protocol::Divergence()).save);
  ASSERT_TRUE(astray) << astray.error();
  EXPECT_EQ(differences_between((*player)->world(), **astray).at(0).field, "coins");
}

TEST(Samples, AJournalOfMatchesOfFormatOneGivesItsRoomItsWorldAndItsCommands) {
  const TemporaryFolder folder;
  write_file(folder.path() / "journal.db", sample("matches-1.db"));
  const JournaledMatch journaled = MatchJournal(folder.path() / "journal.db").load().at(0);
  BitReader in(journaled.room);
  const auto room = read_record<SavedRoom>(in);
  EXPECT_TRUE(in.finish());
  EXPECT_EQ(room.seats.at(0).pauses, 2U);
  EXPECT_EQ(room.spectators, std::vector<Player>{9});
  EXPECT_EQ(journaled.replay.rounds.size(), sampled_tick);
  EXPECT_EQ(journaled.commands.at(0).request.client, 77U);
  const Result<RecoveredMatch> recovered = recover_match(couriers::game(), journaled);
  ASSERT_TRUE(recovered) << recovered.error();
  EXPECT_EQ(couriers::coins_in(recovered->simulation->world()), sampled_coins);
}

TEST(Samples, AClusterOfFormatOneGivesItsWorldItsAccountsAndItsMarks) {
  const cluster::WholeWorld whole = sampled_cluster("cluster-1.logs");
  EXPECT_EQ(whole.world->tick(), sampled_tick);
  EXPECT_EQ(couriers::coins_in(*whole.world), sampled_coins);
  EXPECT_EQ(whole.requests.at(0).client, 77U);
  expect_sampled(whole.accounts);
}

TEST(Samples, TheUpgradeBackupOfAClusterOfFormatOneIsWhatItsReleaseWrote) {
  cluster::FakeLogs original;
  cluster::FakeLogs backup;
  load_sampled_logs("cluster-1.logs", original);
  cluster::DurableLog from(original, [] {});
  cluster::DurableLog to(backup, [] {});
  cluster::copy_logs(from, to, [] {});
  ASSERT_TRUE(to.last(cluster::logs::account_snapshots).ok());
  EXPECT_EQ(to.last(cluster::logs::account_snapshots).bytes, from.last(cluster::logs::account_snapshots).bytes);
  EXPECT_EQ(cluster::ManifestEntry::read(to.last(cluster::logs::manifests).bytes).format, 1U);
  const cluster::WholeWorld whole =
      gather_world(to, std::array{&couriers::game()}, cluster::Start::last_checkpoint, Parallel::serial());
  EXPECT_EQ(Survey(*whole.world).hash(), Survey(*sampled_cluster("cluster-1.logs").world).hash());
}

TEST(Samples, ABalanceDigestOfFormatOneOpensAndALaterOneIsRefused) {
  cluster::FakeLogs logs;
  cluster::DurableLog durable_log(logs, [] {});
  std::string bytes = sample("balance-digest-1.entry");
  durable_log.append(cluster::logs::balance_digest, bytes);
  EXPECT_EQ(cluster::read_balance_digest(durable_log), "0123456789abcdef");
  bytes[0] = 99;
  durable_log.append(cluster::logs::balance_digest, bytes);
  EXPECT_THROW(cluster::read_balance_digest(durable_log), Refusal);
}

TEST(Samples, AWorldAndAManifestOfFormatTwoKnowWhichCommandsWereApplied) {
  const std::array games = {&couriers::game()};
  const TemporaryFolder folder;
  write_file(folder.path() / world_file_name, sample("world-2.db"));
  for (const AppliedRequest& applied : {SqliteStore(folder.path(), games, {}).recovered_requests().at(0),
                                        sampled_cluster("cluster-manifest-2.logs").requests.at(0)}) {
    for (uint64_t request = 1; request <= 6; ++request)
      EXPECT_EQ(is_applied(applied, request), request == 3 || request == 5);
  }
}

TEST(Samples, AClusterOfFormatThreeGivesTheSameWorldAsOneOfFormatOne) {
  const cluster::WholeWorld whole = sampled_cluster("cluster-manifest-3.logs");
  EXPECT_EQ(Survey(*whole.world).hash(), Survey(*sampled_cluster("cluster-1.logs").world).hash());
  EXPECT_TRUE(is_applied(whole.requests.at(0), 3));
}

TEST(Samples, EachGamesFirstSaveTakesItsFirstBalanceAndPlaysOn) {
  for (const Game* game : {&frontier::game(), &drift::game()}) {
    SCOPED_TRACE(game->name);
    MigrationReport report;
    const auto loaded = load_world(std::array{game}, sample(std::string(game->name) + "-1.save"), &report);
    EXPECT_EQ(report.objection().value_or(""), "");
    ASSERT_TRUE(loaded) << loaded.error();
    Simulation& world = **loaded;
    EXPECT_EQ(world.tick(), sampled_tick);
    const Result<Value> settings = game->rebalance(world.charter().settings, sampled_balance(*game));
    ASSERT_TRUE(settings) << settings.error();
    world.advance({{{.body = *settings}}});
    play_scripts(world, 10);
    EXPECT_GE(Survey(world).census().entities, 45U);
    EXPECT_GT(Survey(world).census().moving, 0U);
  }
}

TEST(Samples, ASaveOfFormatTwoHasItsKeyForIds) {
  for (const Game* game : {&frontier::game(), &drift::game()}) {
    const auto loaded = load_world({&game, 1}, sample(std::string(game->name) + "-2.save"));
    ASSERT_TRUE(loaded) << loaded.error();
    EXPECT_EQ((*loaded)->tick(), sampled_tick);
    EXPECT_EQ((*loaded)->charter().id_key, sampled_id_key);
  }
}

TEST(Samples, AConfigurationOfVersionOneIsReadWithEveryKey) {
  const Value config = parse_rule_file(type_of<Config>(), sample("server-1.toml"), "server-1.toml");
  EXPECT_EQ(config.as<Config>()->accounts.sign_up, SignUp::invite);
  EXPECT_EQ(config.as<Config>()->limits.players_online, 2000U);
}

TEST(Samples, AFileOfSettingsFromALaterReleaseIsRefused) {
  for (const Type* type : {&type_of<Config>(), frontier::game().balance, drift::game().balance}) {
    std::string text = sample(type == &type_of<Config>()      ? "server-1.toml"
                              : type == drift::game().balance ? "drift-1.toml"
                                                              : "frontier-1.toml");
    text.replace(text.find("version = 1"), 11, "version = 9");
    EXPECT_THROW(parse_rule_file(*type, text, "later.toml"), Refusal);
  }
}

}  // namespace
}  // namespace myriad::testing

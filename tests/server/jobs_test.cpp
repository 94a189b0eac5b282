// Who is given which jobs, and what is sent with them.
#include "job_rig.h"
#include "protocol/jobs/frames.h"
#include "store/sqlite/sqlite.h"

namespace myriad::testing {
namespace {

using protocol::HelperRole;

void expect_all_right(const JobRig& rig) {
  EXPECT_GT(rig.tally.right, 0U);
  EXPECT_EQ(rig.tally.wrong + rig.tally.illegal + rig.tally.unasked + rig.lost(), 0U);
  for (const JobHelper& helper : rig.helpers) EXPECT_EQ(helper.peer.client.totals().mismatches, 0U);
}

size_t roams_offered(JobHelper& helper, Player herd = 1) { return helper.offers[{herd, herds::roam}]; }

TEST(Jobs, HelpersDoAllButTheSampleAndGiveWhatTheServerWould) {
  JobRig rig(4);
  rig.server->submit({{{.body = Value::of(GroundEdit{{50, 50, 20, 12}, true})}}});
  rig.enlist_many(8);
  rig.play(400);
  expect_all_right(rig);
  EXPECT_GT(rig.jobs("accepted"), 0.85 * rig.metric("myriad_jobs_total"));
  EXPECT_GT(rig.jobs("verified"), 0);
  EXPECT_EQ(rig.jobs("declined") + rig.jobs("kept") + rig.metric("myriad_helpers_excluded_total"), 0);
  for (JobHelper& helper : rig.helpers) EXPECT_EQ((helper.offers[{1, herds::count}]), 0U) << "it reads holds";
}

TEST(Jobs, AnArmysRegionsComeByPredictionAndGoWhenItsHelperOptsOut) {
  JobRig rig(1);
  rig.enlist_many(3);
  rig.play(40);
  BitsPeer& peer = rig.helpers[0].peer;
  const auto known = [&] { return map_of(peer.client)->known(); };
  EXPECT_TRUE(std::ranges::includes(known(), regions_in_sight(Survey(*rig.world), 1)));
  const double bytes = rig.metric("myriad_job_offer_bytes_total");
  const size_t offers = rig.helpers[0].offers_in_all();
  rig.play(100);
  EXPECT_LT(rig.metric("myriad_job_offer_bytes_total") - bytes, 3 * 45 * (rig.helpers[0].offers_in_all() - offers));

  EXPECT_EQ(peer.ask(Value::of(protocol::SetHelping{false})).as<protocol::HelperStatus>()->role, HelperRole::none);
  rig.play(20);
  EXPECT_TRUE(known().empty());
  expect_all_right(rig);
}

TEST(Jobs, EachOfACrewIsRelievedAfterFourToEightMinutes) {
  JobRig rig(1);
  rig.enlist_many(3);
  rig.play(30);
  rig.enlist_many(3);
  std::array<int, 3> relieved_at_second = {};
  for (int second = 4; second < 490 && std::ranges::count(relieved_at_second, 0) != 0; ++second) {
    for (JobHelper& helper : rig.helpers) helper.offers.clear();
    rig.play(10);
    for (size_t nth = 0; nth < relieved_at_second.size(); ++nth) {
      if (relieved_at_second[nth] == 0 && roams_offered(rig.helpers[nth]) == 0) relieved_at_second[nth] = second;
    }
  }
  for (const int second : relieved_at_second) EXPECT_GE(second, 240);
  EXPECT_NE(std::ranges::min(relieved_at_second), std::ranges::max(relieved_at_second)) << "one at a time";
  expect_all_right(rig);
}

TEST(Jobs, ThoseWhoKnowTheRegionsArePreferred) {
  JobRig rig(1, {.jobs = {.armies_per_helper = 0}});
  rig.enlist_many(30);
  rig.play(5);
  const Player ally = rig.helpers[17].peer.client.player();
  for (const auto& [one, other] : {std::pair<Player, Player>(1, ally), {ally, 1}}) {
    herds::Brand brand;
    brand.allies.push_back(other);
    rig.server->submit({{{.body = Value::of(brand)}, {service_id<herds::Brand>(one)}}});
  }
  rig.play(20);
  rig.helpers[17].offers.clear();
  rig.play(200);
  EXPECT_EQ(roams_offered(rig.helpers[17]), 20U);
  expect_all_right(rig);
}

TEST(Jobs, TheSlowAreChosenLessAndOneWithNoBandwidthToSpareNever) {
  JobRig rig(12, {.limits = {.sent_bytes_per_second = 4000}, .jobs = {.armies_per_helper = 0}});
  rig.enlist_many(12);
  JobHelper& slow = rig.helpers[0];
  JobHelper& busy = rig.helpers[1];
  slow.peer.delay_up = 2;
  const auto play_while_it_asks = [&](int ticks) {
    for (; ticks > 0; --ticks) {
      for (int nth = 0; nth < 4; ++nth) busy.peer.client.request(Value::of(protocol::SetHelping{}));
      rig.play(1);
    }
  };
  play_while_it_asks(40);
  for (JobHelper& helper : rig.helpers) helper.offers.clear();
  play_while_it_asks(200);
  EXPECT_EQ(busy.offers_in_all(), 0U);
  EXPECT_GT(slow.offers_in_all(), 0U);
  EXPECT_LT(2 * slow.offers_in_all(), rig.helpers[2].offers_in_all());
  expect_all_right(rig);
}

TEST(Jobs, NobodyCommandsAnArmyThatTheyOrTheirAlliesAreFighting) {
  JobRig rig(2);
  rig.enlist_many(3);
  rig.play(30);
  rig.enlist_many(3);
  JobHelper& raider = rig.helpers[0];
  JobHelper& ally = rig.helpers[1];
  ASSERT_GT(roams_offered(raider) * roams_offered(ally), 0U);
  const Player attacker = raider.peer.client.player();
  herds::Brand brand;
  brand.allies.push_back(ally.peer.client.player());
  rig.server->submit({{{.body = Value::of(brand)}, {service_id<herds::Brand>(attacker)}}});
  const Id beast = derive_id(Id{attacker}, rig.world->tick() + 1, 0);
  rig.give_beast(attacker, herds::home_of(1));
  rig.play(2);
  for (JobHelper& helper : rig.helpers) helper.offers.clear();
  const double accepted = rig.jobs("accepted");
  rig.play(50);
  rig.server->submit({{{.body = Value::of(Removal{})}, {beast}}});
  rig.play(200);
  EXPECT_EQ(rig.owned_by(attacker), 0U);
  EXPECT_EQ(roams_offered(raider) + roams_offered(ally), 0U) << "nor for a while after";
  EXPECT_GT(roams_offered(raider, 2), 20U);
  EXPECT_GT(rig.jobs("accepted") - accepted, 60);
  expect_all_right(rig);
}

TEST(Jobs, WithoutPredictionOnlyWhatHidesNothingGoesOut) {
  for (const ReplicationMode mode : {ReplicationMode(), ReplicationMode{Fog::open, Delivery::streamed}}) {
    JobRig rig(2, {}, 1, mode);
    rig.enlist_many(3);
    rig.play(100);
    for (JobHelper& helper : rig.helpers) {
      EXPECT_EQ(roams_offered(helper), 0U);
      EXPECT_GT((helper.offers[{1, herds::ponder}]), 0U);
      EXPECT_TRUE(map_of(helper.peer.client)->occupied_regions().empty());
    }
    expect_all_right(rig);
  }
}

TEST(Jobs, OneThatIsCheaperToDoThanToSendStays) {
  JobRig rig(2, {.jobs = {.least_microseconds = 10'000'000}});
  rig.enlist_many(3);
  rig.play(60);
  EXPECT_EQ(rig.jobs("kept"), rig.metric("myriad_jobs_total"));
  EXPECT_EQ(rig.metric("myriad_job_offer_bytes_total"), 0);
  EXPECT_TRUE(map_of(rig.helpers[0].peer.client)->known().empty());
  expect_all_right(rig);

  JobCosts costs;
  EXPECT_EQ(costs.expected(1, 0).count(), 0);
  costs.note(1, 0, JobCosts::Time(800));
  costs.note(2, 0, JobCosts::Time(400));
  EXPECT_EQ(costs.expected(1, 0).count(), 800);
  EXPECT_EQ(costs.expected(3, 0).count(), 700) << "a newcomer's goes by the others'";
  EXPECT_EQ(costs.expected(1, 1).count(), 0);
}

TEST(Jobs, ANewAccountIsOnTrialAndDecidesNothing) {
  JobRig rig(1);
  for (int nth = 0; nth < 3; ++nth) rig.enlist(Conduct::honest, 0);
  rig.play(30);
  EXPECT_EQ(rig.helpers[0].role(), HelperRole::on_trial);
  EXPECT_EQ(rig.jobs("accepted") + rig.jobs("verified"), 0);
  rig.play(400);
  for (const JobHelper& helper : rig.helpers) EXPECT_EQ(helper.role(), HelperRole::voter);
  EXPECT_GT(rig.jobs("accepted"), 0);
  EXPECT_GT(rig.jobs("verified"), rig.jobs("accepted") / 5) << "little reputation is at stake";
  expect_all_right(rig);
}

TEST(Jobs, OneIpv6NetworkHasOneVote) {
  JobRig rig(1);
  for (const char* address : {"2001:db8:1::1", "2001:db8:1:ff00::1", "192.0.2.1"})
    rig.enlist(Conduct::honest, full_reputation, address);
  rig.play(50);
  EXPECT_EQ(rig.metric("myriad_job_offer_bytes_total"), 0);
  rig.enlist(Conduct::honest, full_reputation, "2001:db8:2::1");
  rig.play(50);
  EXPECT_GT(rig.jobs("accepted"), 0);
}

TEST(Jobs, OneAddressOrAccountHasOneVote) {
  JobRig rig(1);
  for (const char* address : {"192.0.2.1", "192.0.2.1", "192.0.2.2"})
    rig.enlist(Conduct::honest, full_reputation, address);
  rig.play(5);
  BitsPeer& second = rig.bits(0, {.token = rig.helpers[2].peer.heard<protocol::Welcome>()[0].token});
  second.ask(Value::of(protocol::SetHelping{}));
  rig.play(50);
  EXPECT_EQ(rig.metric("myriad_helpers"), 4);
  EXPECT_EQ(rig.metric("myriad_job_offer_bytes_total"), 0);
  rig.enlist(Conduct::honest, full_reputation, "192.0.2.3");
  rig.play(50);
  EXPECT_GT(rig.jobs("accepted"), 0);
  expect_all_right(rig);
}

TEST(Jobs, AnOfferOfHelpIsRefusedWithItsReason) {
  JobRig rig(1);
  const auto reason = [](BitsPeer& peer) {
    return peer.ask(Value::of(protocol::SetHelping{})).as<protocol::Refused>()->reason;
  };
  EXPECT_TRUE(has_words(reason(rig.bits()), "register first"));
  EXPECT_TRUE(is_refusal(rig.guest().ask({{"type", "help"}}), "binary protocol"));
  JobRig off(1, {.jobs = {.enabled = false}});
  EXPECT_TRUE(has_words(reason(off.bits()), "hands out no jobs"));
}

TEST(Jobs, StandingOutlastsARestartUntilTheOperatorPardons) {
  const ScratchFolder folder;
  JobRig rig(1, {.accounts_file = folder.path / "accounts.db"});
  JobHelper& novice = rig.enlist(Conduct::honest, 0);
  JobHelper& liar = rig.enlist(Conduct::lies, 0);
  for (int tick = 0; tick < 100'000 && (rig.metric("myriad_helpers_excluded_total") == 0 || novice.offers.empty());
       ++tick)
    rig.play(1);
  rig.play(2);
  const int32_t earned = rig.reputation_of(novice);
  rig.restart();
  EXPECT_GT(earned, 0);
  EXPECT_EQ(rig.reputation_of(novice), earned);

  liar.peer.connect();
  const auto role = [&] { return liar.peer.ask(Value::of(protocol::SetHelping{})).as<protocol::HelperStatus>()->role; };
  EXPECT_EQ(role(), HelperRole::excluded);
  EXPECT_TRUE(has_words(rig.order({.action = AdminAction::pardon, .player = "helper 0"}).message, "not excluded"));
  EXPECT_FALSE(rig.order({.action = AdminAction::pardon, .player = "helper 1"}).refused);
  EXPECT_EQ(role(), HelperRole::on_trial);
}

TEST(Jobs, AReplicaThatHasDriftedDeclinesInsteadOfLying) {
  JobRig rig(1);
  rig.play(30);
  const Survey survey(*rig.world);
  Task task = {7, herds::roam, Value::of(herds::Drive{1}), JobScene(*rig.world, rig.world->tick())};
  const std::vector<RegionKey> regions = regions_in_sight(survey, 1);
  for (const RegionKey& key : regions) task.scene.copy_region(survey, key);
  const auto is_understood = [&] {
    BitWriter out;
    protocol::OfferWriter(task).write(out, task, regions);
    const std::string bytes = out.take();
    BitReader in(bytes);
    return protocol::read_offer(in, *rig.world).task.has_value();
  };
  EXPECT_TRUE(is_understood());
  rig.play(5);
  EXPECT_FALSE(is_understood());

  const std::array games = {&herds::game()};
  const std::string work = protocol::write_work(task);
  EXPECT_EQ(JobRunner().answer(*protocol::read_work(games, work)), JobRunner().answer(task));
  for (size_t size = 0; size < work.size(); ++size) EXPECT_FALSE(protocol::read_work(games, work.substr(0, size)));
  EXPECT_FALSE(protocol::read_work(games, work + "x"));
}

}  // namespace
}  // namespace myriad::testing

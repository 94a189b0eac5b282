// Helpers that lie, stall and leave.
#include <fmt/core.h>

#include "job_rig.h"
#include "sim/game/world_creation.h"
#include "support/seeds.h"

namespace myriad::testing {
namespace {

// Ten of fifty misbehave. The honest are slower than those, and everyone starts with full reputation, so that the
// sample is at its thinnest.
JobTally play_with_a_bad_fifth(const std::vector<Conduct>& conducts, uint64_t seed, int ticks, size_t honest_delay) {
  SCOPED_TRACE(fmt::format("seed {}", seed));
  JobRig rig(24, {}, seed);
  for (size_t nth = 0; nth < 50; ++nth)
    rig.enlist(nth % 5 == 0 ? conducts[nth / 5 % conducts.size()] : Conduct::honest);
  // All join together, or for a moment the bad would be everyone.
  rig.play(1);
  for (JobHelper& helper : rig.helpers) helper.peer.delay_up = helper.conduct == Conduct::honest ? honest_delay : 0;
  rig.play(ticks - 1);

  EXPECT_EQ(rig.tally.illegal + rig.tally.unasked + rig.lost(), 0U);
  EXPECT_LE(rig.tally.longest_wait, rig.options.jobs.deadline_ms / 100);
  EXPECT_EQ(rig.metric("myriad_ticks_total"), ticks) << "the world never waits";
  EXPECT_EQ(rig.metric("myriad_jobs_total"),
            rig.jobs("accepted") + rig.jobs("verified") + rig.jobs("kept") + rig.metric("myriad_jobs_open"));
  EXPECT_GT(rig.jobs("accepted"), 0.8 * rig.metric("myriad_jobs_total"));
  for (const JobHelper& helper : rig.helpers) {
    const bool excluded = rig.reputation_of(helper) == Account::caught_lying;
    EXPECT_TRUE(excluded ? helper.lies > 0 : helper.conduct != Conduct::lies) << helper.peer.client.player();
  }

  const Value balance = Value::of(herds::Pasture{});
  const auto replayed = std::move(*create_world(herds::game(), {.units = 24, .balance = balance}));
  for (const std::vector<Input>& inputs : rig.journaled) replayed->advance(inputs);
  EXPECT_EQ(Survey(*replayed).hash(), Survey(*rig.world).hash()) << "a replay needs none of the clients";
  return rig.tally;
}

void expect_under_a_hundredth_wrong(const char* name, const std::vector<Conduct>& conducts, uint64_t runs, int ticks,
                                    size_t honest_delay = 1) {
  size_t wrong = 0;
  size_t all = 0;
  for (uint64_t seed = 1; seed <= seeds(runs); ++seed) {
    const JobTally tally = play_with_a_bad_fifth(conducts, seed, ticks, honest_delay);
    wrong += tally.wrong;
    all += tally.wrong + tally.right;
  }
  fmt::print("{}: {} wrong of {} results\n", name, wrong, all);
  EXPECT_LT(100 * wrong, all);
}

TEST(JobFaults, AFifthWhoAlwaysLieAreAllExcluded) { expect_under_a_hundredth_wrong("always", {Conduct::lies}, 1, 200); }

TEST(JobFaults, AFifthWhoLieOnlyWhenTheyHoldAWholePanelGetLittlePast) {
  expect_under_a_hundredth_wrong("when safe", {Conduct::lies_if_safe}, 8, 400);
}

// They then win most of the seats that go by merit, and only the sample stops them.
TEST(JobFaults, SoDoAFifthWhoAreTheOnlyOnesQuickEnoughToBePreferred) {
  expect_under_a_hundredth_wrong("when safe, and preferred", {Conduct::lies_if_safe}, 1, 3000, 2);
}

TEST(JobFaults, AFifthWhoLieStallDeclineOrLeaveLoseNoJob) {
  expect_under_a_hundredth_wrong(
      "mixed", {Conduct::stalls, Conduct::leaves, Conduct::lies, Conduct::stalls, Conduct::leaves, Conduct::declines},
      1, 300);
}

TEST(JobFaults, AWholePanelOfLiarsGetsPastOnlyUntilTheSampleCatchesIt) {
  for (const uint32_t percent : {0U, 5U}) {
    JobRig rig(4, {.jobs = {.sample_percent = percent}});
    rig.enlist_many(3, Conduct::lies);
    rig.play(300);
    EXPECT_EQ(rig.metric("myriad_helpers_excluded_total"), percent == 0 ? 0 : 3);
    EXPECT_EQ(rig.tally.wrong > rig.tally.right, percent == 0) << "the tally must be able to see a lie";
    EXPECT_EQ(rig.helpers[0].role(), percent == 0 ? protocol::HelperRole::voter : protocol::HelperRole::excluded);
  }
}

TEST(JobFaults, AUnanimousAnswerThatIsIllegalIsNeverAppliedAndAlwaysCaught) {
  for (const Conduct conduct : {Conduct::orders_others, Conduct::babbles}) {
    JobRig rig(2, {.jobs = {.sample_percent = 0}});
    rig.enlist_many(3, conduct);
    rig.play(60);
    EXPECT_EQ(rig.tally.illegal + rig.tally.wrong + rig.lost(), 0U);
    EXPECT_EQ(rig.metric("myriad_helpers_excluded_total"), 3);
  }
}

TEST(JobFaults, AMajorityOfLiarsCannotOutvoteOneHonestHelper) {
  JobRig rig(1, {.jobs = {.sample_percent = 0}});
  rig.enlist_many(2, Conduct::lies);
  const JobHelper& honest = rig.enlist();
  rig.play(60);
  EXPECT_EQ(rig.tally.wrong + rig.lost(), 0U);
  EXPECT_EQ(rig.metric("myriad_helpers_excluded_total"), 2);
  EXPECT_EQ(rig.reputation_of(honest), full_reputation);
}

TEST(JobFaults, ADissentThatComesAfterTheVerdictStillConvictsThoseWhoWereBelieved) {
  JobRig rig(1, {.jobs = {.trials = full_reputation, .sample_percent = 0}});
  rig.enlist_many(3, Conduct::lies);
  JobHelper& novice = rig.enlist(Conduct::honest, 0);
  rig.play(1);
  novice.peer.delay_up = 2;
  rig.play(40);
  EXPECT_GT(rig.tally.wrong, 0U) << "the lie was accepted before the novice answered";
  EXPECT_EQ(rig.metric("myriad_helpers_excluded_total"), 3);
  EXPECT_GT(rig.reputation_of(novice), 0);
}

TEST(JobFaults, ComingBackOnANewConnectionDoesNotCutARestShort) {
  JobRig rig(1);
  rig.enlist_many(2);
  JobHelper& staller = rig.enlist(Conduct::stalls);
  const auto ticks_to_an_offer = [&] {
    int ticks = 0;
    for (const size_t before = staller.offers_in_all(); staller.offers_in_all() == before && ticks < 1000; ++ticks)
      rig.play(1);
    return ticks;
  };
  ticks_to_an_offer();
  for (const int rest_ticks : {20, 40, 80}) {
    rig.play(6);
    staller.peer.connect();
    staller.peer.client.request(Value::of(protocol::SetHelping{}));
    const int waited = 6 + ticks_to_an_offer();
    EXPECT_GT(waited, rest_ticks);
    EXPECT_LT(waited, 1000) << "but it does end";
  }
}

TEST(JobFaults, AStalledSeatGoesToAnotherAndWithNobodyLeftToTheServer) {
  JobRig rig(1);
  rig.enlist_many(3);
  rig.play(30);
  rig.enlist();
  rig.helpers[0].conduct = Conduct::stalls;
  rig.play(100);
  EXPECT_GT(rig.jobs("reassigned"), 0);
  EXPECT_EQ(rig.jobs("kept"), 0);

  for (JobHelper& helper : rig.helpers) helper.conduct = Conduct::stalls;
  const size_t offers = rig.helpers[1].offers_in_all();
  rig.play(600);
  EXPECT_LT(rig.helpers[1].offers_in_all() - offers, 10U) << "it rests for longer after each miss";
  EXPECT_EQ(rig.tally.wrong + rig.tally.unasked + rig.lost(), 0U);
}

TEST(JobFaults, ADutyThatFallsDueAgainEndsTheWaitForTheLast) {
  JobRig rig(1, {.jobs = {.answer_ms = 60'000, .deadline_ms = 60'000}});
  rig.enlist_many(3, Conduct::stalls);
  rig.play(45);
  EXPECT_GT(rig.jobs("kept"), 2);
  EXPECT_EQ(rig.tally.longest_wait, 20U);
  EXPECT_EQ(rig.tally.wrong + rig.tally.unasked, 0U);
}

}  // namespace
}  // namespace myriad::testing

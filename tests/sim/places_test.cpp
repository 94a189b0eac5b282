#include <gtest/gtest.h>

#include <set>

#include "sim/game/command_checks.h"
#include "sim/places/subtree.h"
#include "sim/save/save.h"
#include "support/crates.h"

namespace myriad::testing {
namespace {

using Reason = Barred::Reason;

std::optional<Reason> attempt(Simulation& world, std::vector<Passage> passages) {
  world.advance({transfer_of(std::move(passages))});
  for (const Notice& notice : world.notices()) {
    if (const auto* barred = notice.body.as<Barred>()) return barred->reason;
  }
  return std::nullopt;
}

// Crate 0 keeps one of 40 by 10 tiles, half a metre each.
Chart with_a_map(Simulation& world) {
  Crate::rule = [asked = world.tick() + 1](Turn& turn, Crate&) {
    if (turn.tick() == asked && turn.self().id == crate(0))
      turn.open_map({40, 10, 500, std::vector(400, Tile(Ground::dirt).bits)});
  };
  for (int tick = 0; tick < 3; ++tick) world.advance();
  return world.atlas().charts.at(0);
}

TEST(Places, CyclesAndOverfullHoldersAreRefusedEvenWhenAskedForOnOneTick) {
  const auto world = crates(8);
  const Survey survey(*world);
  EXPECT_EQ(attempt(*world, {crate_into(0, 0)}), Reason::cycle);
  world->advance({transfer_of({crate_into(1, 0)}), transfer_of({crate_into(0, 1)}), transfer_of({crate_into(2, 0)}),
                  transfer_of({crate_into(3, 0)}), transfer_of({crate_into(2, 4)})});
  EXPECT_EQ(survey.contents(crate(0)).size(), 2U);
  EXPECT_EQ(survey.holder_of(crate(0)), Id::none);
  EXPECT_EQ(survey.holder_of(crate(2)), crate(0));
  EXPECT_EQ(attempt(*world, {crate_into(3, 1)}), std::nullopt);
  EXPECT_EQ(attempt(*world, {crate_into(0, 3)}), Reason::cycle);
  EXPECT_EQ(attempt(*world, {crate_into(5, 4), crate_into(6, 0)}), Reason::full);
  EXPECT_EQ(survey.holder_of(crate(5)), Id::none) << "half of a transfer happened";
  EXPECT_EQ(attempt(*world, {crate_into(6, 0), Passage::into(crate(2), crate(0), crate(4))}), std::nullopt);
  EXPECT_EQ(attempt(*world, {crate_into(2, 5)}), Reason::elsewhere);
  EXPECT_EQ(attempt(*world, {crate_into(5, 99)}), Reason::no_such_place);
}

TEST(Places, NestingStopsAtTheLimit) {
  const auto world = crates(deepest_place + 2);
  for (uint32_t nth = 0; nth < deepest_place; ++nth)
    ASSERT_EQ(attempt(*world, {crate_into(nth, nth + 1)}), std::nullopt);
  EXPECT_EQ(attempt(*world, {crate_into(deepest_place, deepest_place + 1)}), Reason::too_deep);
}

TEST(Places, EveryNearFarAndTimedMessageReachesAnEntityThatKeepsMoving) {
  std::vector<uint64_t> hashes;
  for (const size_t partitions : {1U, 3U}) {
    PartitionedWorld world(crates(6), partitions);
    uint32_t sent = 0;
    Crate::rule = [&](Turn& turn, Crate& self) {
      self.tally += static_cast<uint32_t>(std::ranges::count_if(turn.inbox(), &Mail::as<Card<Post::plain>>));
      if (turn.tick() > 40 || (turn.self().id != crate(3) && turn.self().id != crate(4))) return;
      const Id other = turn.self().id == crate(3) ? crate(4) : crate(3);
      if (const auto* near = turn.find<Crate>(other)) sent += turn.send(*near, Card<Post::plain>{}) ? 1 : 0;
      sent += (turn.send_far(other, Card<Post::plain>{}) ? 1 : 0) + (turn.remind(3, Card<Post::plain>{}) ? 1 : 0);
    };
    const std::array passages = {crate_into(3, 5), Passage::out(crate(3), crate(5)),
                                 Passage::onto(crate(3), Id::none, tile_centre(5, 120)),
                                 Passage::onto(crate(3), Id::none, tile_centre(63, 60))};
    for (size_t tick = 0; tick < 45; ++tick) {
      const Passage& passage = passages[tick % passages.size()];
      world.advance({transfer_of({passage})});
      ASSERT_EQ(world.survey().holder_of(crate(3)), passage.to);
    }
    EXPECT_GT(sent, 4U * 39 + 20);
    EXPECT_EQ(world.survey().find<Crate>(crate(3))->state.tally + world.survey().find<Crate>(crate(4))->state.tally,
              sent);
    hashes.push_back(world.survey().hash());
  }
  EXPECT_EQ(hashes[0], hashes[1]);
}

TEST(Places, AMapIsMadeEditedAndDestroyedAndWhatWasOnItComesOut) {
  const auto world = crates(3);
  const Survey survey(*world);
  const Chart chart = with_a_map(*world);
  const Point spot = chart.origin + tile_centre(35, 5);
  const auto ground = [&] { return world->terrain().tile(tile_of(spot.x), tile_of(spot.y)).ground(); };
  EXPECT_EQ(ground(), Ground::dirt);
  EXPECT_EQ(attempt(*world, {Passage::onto(crate(1), Id::none, spot + Point{tiles(5), 0})}), Reason::no_such_place);
  EXPECT_EQ(attempt(*world, {crate_into(2, 1), Passage::onto(crate(1), Id::none, spot)}), std::nullopt);
  EXPECT_EQ(attempt(*world, {crate_into(0, 2)}), Reason::cycle) << "a keeper went onto its own map";

  std::map<Id, Id> places;
  Crate::rule = [&](Turn& turn, Crate&) {
    places[turn.self().id] = turn.place();
    const Chart* map = turn.map();
    if (map != nullptr && map->tile_millimetres == 500) turn.repaint(spot, 1, set_of(Ground::dirt), Ground::water);
  };
  for (int tick = 0; tick < 3; ++tick) world->advance();
  EXPECT_EQ(places, (std::map<Id, Id>{{crate(0), Id::none}, {crate(1), crate(0)}, {crate(2), crate(1)}}));
  EXPECT_EQ(ground(), Ground::water);

  world->advance({{{.body = Value::of(Removal{})}, {crate(0)}}});
  for (int tick = 0; tick < 5; ++tick) world->advance();
  EXPECT_EQ(survey.find(crate(1)).head->at, tile_centre(60, 60));
  EXPECT_EQ(survey.holder_of(crate(2)), crate(1));
  EXPECT_TRUE(world->atlas().charts.empty());
  EXPECT_TRUE(world->terrain().stored_keys().empty());
}

TEST(Places, ASubtreeWithAMapIsExportedAndImportedTwice) {
  const auto world = crates(5);
  const Survey survey(*world);
  const Chart chart = with_a_map(*world);
  ASSERT_EQ(attempt(*world, {crate_into(2, 1), Passage::onto(crate(1), Id::none, chart.origin + tile_centre(3, 4)),
                             crate_into(0, 3)}),
            std::nullopt);
  const std::array games = {&crate_game()};
  const auto file = load_world(games, save_world(Survey(**extract_subtree(*world, crate(0)))));
  ASSERT_TRUE(file) << file.error();
  EXPECT_EQ(Survey(**file).census().entities, 3U);

  const Result<Id> loose = import_subtree(*world, **file, {.at = tile_centre(9, 9), .owner = 7});
  const Result<Id> held = import_subtree(*world, **file, {.holder = crate(3)});
  ASSERT_TRUE(loose && held);
  EXPECT_EQ(import_subtree(*world, **file, {.holder = crate(3)}).error(),
            "entity " + std::to_string(raw(crate(3))) + " has no room for it");
  EXPECT_EQ(import_subtree(*world, *world, {}).error(), "it is not one entity with what it holds");
  world->advance();
  EXPECT_EQ(survey.census().entities, 11U);
  EXPECT_EQ(survey.find(*loose).head->at, tile_centre(9, 9));
  EXPECT_EQ(survey.holder_of(*held), crate(3));
  const Chart& copy = *world->atlas().kept_by(*loose);
  EXPECT_NE(copy.origin, chart.origin);
  EXPECT_EQ(world->terrain().tile(tile_of(copy.origin.x) + 39, tile_of(copy.origin.y)).ground(), Ground::dirt);
  const Head& visitor = *survey.on_map(copy).at(0).head;
  EXPECT_EQ(visitor.at, copy.origin + tile_centre(3, 4));
  EXPECT_EQ(survey.contents(visitor.id).at(0).head->owner, 7U);
}

TEST(Messages, FollowUpsRunAfterTheirHandlerInOrderAndOnTheSameTick) {
  const auto world = crates(1);
  std::string log;
  Crate::rule = [&](Turn& turn, Crate&) {
    for (const uint32_t number : {1U, 2U}) turn.echo_back(Card<Post::plain>{{number}});
    log += "step ";
  };
  Crate::handler = [&](Turn& turn, Crate&, const Mail& mail) {
    const uint32_t number = mail.as<Card<Post::plain>>()->number;
    if (number == 1) turn.echo_back(Card<Post::plain>{{3}});
    log += std::to_string(number);
  };
  world->advance();
  EXPECT_EQ(log, "step 123");
  EXPECT_TRUE(world->incidents().empty());
}

TEST(Messages, AnEndlessChainOfFollowUpsIsStoppedAndReportedAlikeOnEveryPeer) {
  for (const size_t partitions : {1U, 2U}) {
    PartitionedWorld world(crates(6), partitions);
    Crate::rule = [](Turn& turn, Crate&) { turn.echo_back(Card<Post::plain>{}); };
    Crate::handler = [](Turn& turn, Crate& self, const Mail&) {
      ++self.tally;
      for (int copy = 0; copy < 2; ++copy) turn.echo_back(Card<Post::plain>{});
    };
    world.advance({});
    const Survey survey = world.survey();
    std::vector<Incident> incidents;
    for (const Simulation* part : survey.parts()) std::ranges::copy(part->incidents(), std::back_inserter(incidents));
    std::ranges::sort(incidents, {}, &Incident::culprit);
    ASSERT_EQ(incidents.size(), 6U);
    for (uint32_t nth = 0; nth < 6; ++nth) {
      EXPECT_EQ(incidents[nth], (Incident{crate(nth), Incident::Fault::endless_follow_ups, "plain"}));
      EXPECT_EQ(survey.find<Crate>(crate(nth))->state.tally, most_follow_ups);
    }
  }
}

TEST(Messages, RepliesAndReturnedMailNameTheirRequestAndFrequentOnesAreMerged) {
  for (const size_t partitions : {1U, 2U}) {
    PartitionedWorld world(crates(6), partitions);
    std::vector<uint64_t> asked;
    std::vector<uint64_t> answered;
    std::vector<uint64_t> returned;
    std::multiset<uint32_t> latest;
    Crate::rule = [&](Turn& turn, Crate&) {
      if (turn.tick() == 2 && turn.self().id == crate(0))
        asked = {turn.ask(crate(5), Card<Post::question>{}), turn.ask(crate(99), Card<Post::question>{})};
      for (uint32_t nth = 1; nth <= 3 && turn.tick() == 2 && turn.self().id < crate(2); ++nth)
        turn.send_far(crate(5), Card<Post::latest>{{nth}});
      for (const Mail& mail : turn.inbox()) {
        if (mail.as<Card<Post::question>>() != nullptr) turn.reply(mail, Card<Post::answer>{});
        if (const auto* answer = mail.as<Card<Post::answer>>()) answered.push_back(answer->reply_to);
        if (const auto* lost = mail.as<Undeliverable>()) returned.push_back(lost->request);
        if (const auto* card = mail.as<Card<Post::latest>>()) latest.insert(card->number);
      }
    };
    for (int tick = 0; tick < 6; ++tick) world.advance({});
    EXPECT_NE(asked[0], asked[1]);
    EXPECT_EQ(answered, std::vector{asked[0]});
    EXPECT_EQ(returned, std::vector{asked[1]});
    EXPECT_EQ(latest, (std::multiset<uint32_t>{3, 3}));
  }
}

TEST(Messages, NeitherARuleNorACommandCanSendWhatIsNotForThemToSend) {
  const auto world = crates(1);
  Crate::rule = [](Turn& turn, Crate& self) {
    self.tally += static_cast<uint32_t>(turn.inbox().size());
    EXPECT_FALSE(turn.send_far(turn.self().id, Card<Post::decree>{}));
    EXPECT_FALSE(turn.remind(1, Moved{}));
  };
  for (int tick = 0; tick < 4; ++tick) world->advance();
  EXPECT_EQ(Survey(*world).find<Crate>(crate(0))->state.tally, 0U);
  ASSERT_EQ(world->incidents().size(), 2U);
  EXPECT_TRUE(world->incidents()[1].text().ends_with("may not send \"moved\""));
  EXPECT_EQ(check_command(Survey(*world), 1, Value::of(Proclaim{})).error(), "a player may not send \"decree\"");
}

}  // namespace
}  // namespace myriad::testing

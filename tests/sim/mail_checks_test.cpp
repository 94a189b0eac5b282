#include <gtest/gtest.h>

#include "myriad/rules.h"
#include "myriad/service.h"
#include "sim/game/command_checks.h"
#include "sim/places/admission.h"
#include "sim/save/save.h"
#include "sim/save/settings_check.h"

namespace myriad::shop {
namespace {

struct Stock {
  uint8_t shelves = 3;
  static void describe(Describe<Stock>& stock) {
    stock.name("stock");
    stock.field("shelves", &Stock::shelves);
  }
};

struct Stray {
  static void step(Turn& /*turn*/) {}
  static void describe(Describe<Stray>& stray) { stray.name("stray"); }
};

struct Sale {
  int32_t coins = 0;
  uint8_t shelf = 0;

  void validate(Validator& check) const { check.index("shelf", shelf, check.settings<Stock>().shelves); }
  static void describe(Describe<Sale>& sale) {
    sale.name("sale");
    sale.field("coins", &Sale::coins).range(-1000, 1000);
    sale.field("shelf", &Sale::shelf);
  }
};

// Makes its reader send what the game never added.
struct Prompt {
  static void describe(Describe<Prompt>& prompt) { prompt.name("prompt"); }
};

struct Purse {
  int32_t coins = 10;
  uint8_t shelf = 0;

  void read(const Mail& mail) {
    if (const auto* sale = mail.as<Sale>()) *this = {coins + sale->coins, sale->shelf};
  }
  void validate(Validator& check) const { Sale{0, shelf}.validate(check); }
  template <class Record>
  static void describe_fields(Describe<Record>& purse) {
    purse.field("coins", &Purse::coins).range(0, 100);
    purse.field("shelf", &Purse::shelf);
  }
};

struct Clerk : Purse {
  void step(Turn& turn) {
    for (const Mail& mail : turn.inbox()) {
      read(mail);
      if (mail.as<Prompt>() == nullptr) continue;
      EXPECT_FALSE(turn.send_far(turn.self().id, Stray{}));
      EXPECT_FALSE(turn.remind(1, Stray{}));
      EXPECT_EQ(turn.spawn(Stray{}, turn.self().at, 1), Id::none);
    }
  }
  static void describe(Describe<Clerk>& clerk) {
    clerk.name("clerk");
    describe_fields(clerk);
  }
};

struct Till : Purse {
  void step(ServiceTurn& turn) {
    for (const Mail& mail : turn.inbox()) {
      read(mail);
      if (mail.as<Prompt>() == nullptr) continue;
      turn.remind(1, Stray{});
      turn.tell(Stray{});
      turn.remind(5, Sale{5000});
    }
  }
  static void describe(Describe<Till>& till) {
    till.name("till");
    describe_fields(till);
  }
};

struct Order {
  uint8_t shelf = 0;
  bool astray = false;

  void check(Referee& referee) const {
    referee.post(service_id<Till>(referee.player()), Sale{1, shelf});
    if (astray) referee.post(service_id<Till>(referee.player()), Stray{});
  }
  static void describe(Describe<Order>& order) {
    order.name("order");
    order.field("shelf", &Order::shelf);
    order.field("astray", &Order::astray);
  }
};

Game shop_game() {
  Game game;
  game.name = "shop";
  game.set_settings<Stock>();
  game.add_kind<Clerk, Stock>();
  game.add_service<Till>();
  game.add_messages<Sale, Prompt>();
  game.add_commands<Order>();
  game.briefing = [](const Survey&, Player) { return std::vector{Value::of(Stray{}), Value::of(Sale{})}; };
  return game;
}

class MailChecks : public ::testing::Test {
 protected:
  MailChecks() { world.advance({{{.body = Value::of(Clerk{}), .at = tile_centre(5, 5), .owner = 1}, {clerk}}}); }
  ~MailChecks() override {
    const auto loaded = load_world(std::array{&game}, save_world(survey));
    EXPECT_TRUE(loaded && Survey(**loaded).hash() == survey.hash()) << loaded.error();
  }

  template <class Message>
  std::vector<std::string> incidents_from(Id to, Message message) {
    world.advance({{{.body = Value::of(message)}, {to}}});
    std::vector<std::string> texts;
    for (const Incident& incident : world.incidents()) texts.push_back(incident.text());
    return texts;
  }

  const Game game = shop_game();
  Simulation world{game, Charter{1, {}, Value::of(Stock{})}, Terrain({64, 64})};
  const Survey survey{world};
  const Id clerk = derive_id(Id::none, 0, 0);
  const Id till = service_id<Till>(1);
};

TEST_F(MailChecks, ACommandThatPostsAnUnregisteredTypeIsRefusedAndReported) {
  EXPECT_EQ(check_command(survey, 1, Value::of(Order{.astray = true})).error(),
            "the game's rules posted \"stray\", which was never added with add_messages");
  world.advance();
  ASSERT_EQ(world.incidents().size(), 1U);
  EXPECT_EQ(world.incidents()[0].fault, Incident::Fault::unregistered);
  EXPECT_FALSE(check_command(survey, 1, Value::of(Stray{})));
  EXPECT_EQ(briefing_for(survey, 1).size(), 1U);
}

TEST_F(MailChecks, ARuleCannotSendAnUnregisteredTypeOrAValueThatASaveWouldCut) {
  EXPECT_EQ(incidents_from(clerk, Prompt{}).size(), 3U);
  const std::vector<std::string> incidents = incidents_from(till, Prompt{});
  ASSERT_EQ(incidents.size(), 3U);
  EXPECT_TRUE(incidents[2].ends_with("coins is 5000, outside -1000 to 1000; it was clamped")) << incidents[2];
  EXPECT_TRUE(world.notices().empty());
}

TEST_F(MailChecks, AnInvalidMessageIsRefusedAsACommandAndDroppedAsAnInput) {
  EXPECT_EQ(check_command(survey, 1, Value::of(Order{3})).error(),
            "it makes an invalid \"sale\": shelf: found 3, expected 0 to 2");
  EXPECT_EQ(incidents_from(clerk, Sale{1, 3}).size(), 1U);
  EXPECT_EQ(incidents_from(clerk, Stray{}).size(), 1U);
  EXPECT_EQ(survey.find<Clerk>(clerk)->state.coins, 10);
}

TEST_F(MailChecks, AnInputCannotLeaveStateOutsideItsRanges) {
  EXPECT_EQ(incidents_from(clerk, Sale{-500}).size(), 1U);
  EXPECT_EQ(incidents_from(till, Sale{500}).size(), 1U);
  EXPECT_EQ(survey.find<Clerk>(clerk)->state.coins, 0);
  EXPECT_EQ(survey.service<Till>(1)->coins, 100);
}

TEST_F(MailChecks, SettingsThatWouldMakeStateInvalidAreRefused) {
  incidents_from(till, Sale{0, 1});
  EXPECT_FALSE(validate_settings(survey, Value::of(Stock{2})));
  EXPECT_EQ(validate_settings(survey, Value::of(Stock{1})).value_or(Error{}).message,
            "the world has a \"till\" that would be invalid: shelf: found 1, expected 0 to 0");
}

TEST_F(MailChecks, AGrantOfInvalidStateIsRefused) {
  const Head head = {derive_id(Id::none, 0, 1), tile_centre(6, 6), 1};
  EXPECT_TRUE(grant_inputs(world, Value::of(Clerk{{10, 2}}), head));
  EXPECT_EQ(grant_inputs(world, Value::of(Clerk{{10, 3}}), head).error(), "shelf: found 3, expected 0 to 2");
  EXPECT_FALSE(grant_inputs(world, Value::of(Clerk{{101, 0}}), head));
  EXPECT_FALSE(grant_inputs(world, Value::of(Stray{}), head));
}

}  // namespace
}  // namespace myriad::shop

#include "realm_player.h"

#include <memory>

#include "frontier/ai/duties.h"
#include "frontier/ai/overview.h"
#include "frontier/rules/economy/building.h"

namespace myriad::bench {
namespace {

constexpr Tick ticks_between_reviews = 100;

class RealmPlayer {
 public:
  explicit RealmPlayer(Player player) : realm_{player} {}

  void hear(const Value& notice) {
    if (const auto* treasury = notice.as<frontier::Treasury>()) treasury_ = *treasury;
    if (const auto* works = notice.as<frontier::Works>()) works_ = *works;
    if (const auto* affairs = notice.as<frontier::Affairs>()) affairs_ = *affairs;
  }

  std::vector<Value> play(const Survey& survey) {
    const Tick now = survey.world().tick();
    if (!affairs_ || !frontier::is_on_a_beat(survey, realm_.player)) return {};
    realm_.ledger = ledger_as_told(survey);
    std::vector<Value> commands;
    for (Value& command : frontier::play_from(survey, realm_)) {
      // A person's memory is in their own head.
      if (const auto* land = command.as<frontier::NoteLand>()) {
        realm_.mind.land = *land;
      } else if (const auto* news = command.as<frontier::Remember>()) {
        realm_.mind.learn(*news, now);
      } else {
        commands.push_back(std::move(command));
      }
    }
    if (now >= reviewed_at_ + ticks_between_reviews) {
      reviewed_at_ = now;
      commands.push_back(Value::of(frontier::Review{1, affairs_->home}));
    }
    return commands;
  }

 private:
  frontier::Ledger ledger_as_told(const Survey& survey) const {
    const auto& settings = survey.settings<frontier::Settings>();
    frontier::Ledger ledger = {.settled = true,
                               .defeated = affairs_->defeated,
                               .home = affairs_->home,
                               .goods = treasury_.goods,
                               .supply = treasury_.supply,
                               .realm = survey.record<frontier::Realm>(realm_.player),
                               .steward = affairs_->steward};
    for (const std::string& name : affairs_->upgrades)
      ledger.upgrades |= 1U << frontier::number_named(settings.upgrades, name).value_or(0);
    ledger.upgrades_begun = ledger.upgrades;
    for (const frontier::Affairs::Hero& hero : affairs_->heroes)
      ledger.heroes.push_back({frontier::number_named(settings.types, hero.name).value_or(0), 0, hero.alive});
    survey.each_owned<frontier::Building>(realm_.player, [&](const Entity<frontier::Building>& building) {
      frontier::Holding holding = {building.id, building.at, building.state.type, building.state.finished};
      const auto work = std::ranges::find(works_.buildings, building.id, &frontier::Works::Entry::building);
      for (size_t nth = 0; work != works_.buildings.end() && nth < work->queue.size(); ++nth) {
        const auto unit = frontier::number_named(settings.types, work->queue[nth]);
        const uint8_t type = unit.value_or(frontier::number_named(settings.upgrades, work->queue[nth]).value_or(0));
        holding.jobs.push_back({{!unit, type}, {}});
        holding.done_at = work->done_at;
        if (!unit) ledger.upgrades_begun |= 1U << type;
      }
      ledger.holdings.push_back(holding);
    });
    return ledger;
  }

  frontier::RealmBrief realm_;
  frontier::Treasury treasury_;
  frontier::Works works_;
  std::optional<frontier::Affairs> affairs_;
  Tick reviewed_at_ = 0;
};

}  // namespace

std::optional<Habits> realm_habits(Player player) {
  const auto self = std::make_shared<RealmPlayer>(player);
  return Habits{true, [self](const Survey& survey) { return self->play(survey); },
                [self](const Value& notice) { self->hear(notice); }};
}

}  // namespace myriad::bench

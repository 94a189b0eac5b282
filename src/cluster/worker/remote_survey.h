// Lets the arbiter and the scripts survey the whole world from one worker, by asking the others for what they touch.
#pragma once

#include <map>
#include <set>

#include "cluster/layout.h"
#include "cluster/transport/world_parts.h"
#include "sim/tick/peers.h"

namespace myriad::cluster {

struct Wants {
  std::vector<RegionKey> regions;
  std::vector<Id> entities;
  std::vector<Player> holdings;
  std::vector<Id> services;
  bool every_region = false;
  bool only_entities = false;  // Those that are named come without the rest of their regions.

  static auto fields(auto& self) {
    return std::tie(self.regions, self.entities, self.holdings, self.services, self.every_region, self.only_entities);
  }
};

// The answer, from a world that still shows this tick.
std::string loan_for(const Wants& wants, const World& world, Tick tick);

// Other workers' services, kept until a far message lands on them. Null for one that does not exist.
using KeptServices = std::map<Id, std::shared_ptr<void>>;

// Good for one tick's state.
class RemoteSurvey : private RemoteSource {
 public:
  // Asks each worker for its wants and returns the loans, or none if the epoch is over.
  using Ask = std::function<std::vector<std::string>(const std::map<Member, Wants>&)>;

  RemoteSurvey(const World& world, Tick tick, const Ownership& ownership, Member self, KeptServices& kept, Ask ask);

  // Saves asking those who have nothing of the player's.
  void knows_holders(Player player, std::vector<Member> holders) { holders_[player] = std::move(holders); }
  // It waits for each thing as it comes to need it.
  Survey survey() { return Survey({&world_, &borrowed_}, this); }
  // Tries, fetches in one go all that was missed, and tries again.
  Verdicts arbitrate(std::span<const FarMessage> landing);

 private:
  void need_region(const RegionKey& key) override;
  void need_entity(Id id) override;
  void need_holdings(Player player) override;
  void need_service(Id id) override;
  void need_every_region() override;

  template <class Add>
  void want_from(std::span<const Member> workers, Add add);
  void fetch();
  void merge(const RegionKey& key, std::vector<EntityCopy> entities);

  const World& world_;
  Tick tick_;
  const Ownership& ownership_;
  Member self_;
  KeptServices& kept_;
  Ask ask_;
  World borrowed_;
  bool gathering_ = false;
  std::map<Member, Wants> wanted_;
  std::map<Player, std::vector<Member>> holders_;
  std::set<RegionKey> regions_asked_;
  std::set<Id> ids_asked_;
  bool has_every_region_ = false;
};

}  // namespace myriad::cluster

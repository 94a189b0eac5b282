// Lets the arbiter and the scripts survey the whole world from one partition, by querying the others for what they
// touch.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>

#include "sim/partition/part_codec.h"
#include "sim/partition/partition_transport.h"
#include "sim/query/region_lookup.h"
#include "sim/query/remote_source.h"

namespace myriad {

// From a world whose regions still show this tick.
std::string reply_to(const RemoteQuery& query, const Simulation& world, Tick tick);

// Other partitions' services. Null for one that does not exist. Its owner erases each when a far message lands on it.
using ServiceCache = std::map<Id, std::shared_ptr<void>>;

// Good for one tick's state, and for one of `try_to_arbitrate` and `blocking_survey`.
class RemoteSurvey : private RemoteSource {
 public:
  RemoteSurvey(const Simulation& world, Tick tick, PartitionId self, const PartitionMap& map,
               PartitionTransport& transport);

  // Runs the arbiter, queries in one go for all that it missed, and runs it again. Nothing until the replies are in.
  std::optional<Arbitration> try_to_arbitrate(std::span<const FarMessage> landing);

  // Fetches each thing as it comes to need it, calling `wait` until that arrives. `wait` returns false to give up,
  // after which the survey's answers are incomplete.
  Survey blocking_survey(std::function<bool()> wait, ServiceCache& cache);
  // Saves querying those who have nothing of the player's.
  void set_holders(Player player, std::vector<PartitionId> holders) { holders_[player] = std::move(holders); }

 private:
  void need_region(const RegionKey& key) override;
  void need_entity(Id id) override;
  void need_holdings(Player player) override;
  void need_service(Id id) override;
  void need_every_region() override;

  Survey survey() { return Survey({&world_, &fetched_}, this); }
  bool is_blocking() const { return static_cast<bool>(wait_); }
  template <class Add>
  void query(std::span<const PartitionId> partitions, Add add);
  void send_queries();
  // False while any is still to come.
  bool receive_replies();
  void merge(const RegionKey& key, std::vector<EntityCopy> entities);

  const Simulation& world_;
  Tick tick_;
  PartitionId self_;
  const PartitionMap& map_;
  PartitionTransport& transport_;
  std::function<bool()> wait_;
  ServiceCache* cache_ = nullptr;
  Simulation fetched_;
  std::map<PartitionId, RemoteQuery> unsent_;
  std::set<PartitionId> awaited_;
  std::map<Player, std::vector<PartitionId>> holders_;
  std::set<RegionKey> regions_asked_;
  std::set<Id> ids_asked_;
  bool has_every_region_ = false;
};

}  // namespace myriad

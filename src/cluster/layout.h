// Which worker owns what. The map is cut in two again and again, across the longer side, so areas are boxes. Services,
// and what entities hold, have no position and are dealt out by a hash.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "cluster/transport/codec.h"

namespace myriad::cluster {

// Names a process until it exits, and a gateway only until it starts afresh. Never zero.
using Member = uint32_t;
inline constexpr size_t most_workers = 64;

// One region, as the coordinator sees it.
struct RegionSample {
  RegionKey key;
  uint32_t entities = 0;
  uint64_t load = 0;

  static void describe(Describe<RegionSample>& sample) {
    sample.field("key", &RegionSample::key);
    sample.field("entities", &RegionSample::entities);
    sample.field("load", &RegionSample::load);
  }
};

struct Division {
  struct Cut {
    uint8_t axis = 0;
    RegionKey first_beyond;

    static void describe(Describe<Cut>& cut) {
      cut.field("axis", &Cut::axis);
      cut.field("first_beyond", &Cut::first_beyond);
    }
  };

  std::vector<Member> workers;
  std::vector<Cut> cuts;  // Each is between the worker of its index and the next.

  Member owner_of(const RegionKey& key) const;
  bool is_sound() const { return workers.empty() || cuts.size() == workers.size() - 1; }

  static void describe(Describe<Division>& division) {
    division.field("workers", &Division::workers);
    division.field("cuts", &Division::cuts);
  }
};

// Each worker gets its share of the load; equal ones by default. Cuts keep their old directions while areas stay
// compact, so that little has to move.
Division divide(std::vector<Member> workers, std::vector<RegionSample> samples, const Division& before = {},
                std::span<const uint32_t> shares = {});

// While the world goes over to a new division, only regions before the front have done so.
struct Layout {
  Division division;
  Division outgoing;  // No workers once it is done.
  RegionKey front;
  uint32_t deal = 0;  // Salts the hash.

  // Those of both divisions. The first is the arbiter.
  std::vector<Member> workers() const;
  bool is_sound() const { return !division.workers.empty() && division.is_sound() && outgoing.is_sound(); }

  static void describe(Describe<Layout>& layout) {
    layout.field("division", &Layout::division);
    layout.field("outgoing", &Layout::outgoing);
    layout.field("front", &Layout::front);
    layout.field("deal", &Layout::deal);
  }
};

class Ownership {
 public:
  explicit Ownership(Layout layout);

  const std::vector<Member>& workers() const { return workers_; }
  Member of_region(const RegionKey& key) const;
  Member of_services(Player player) const { return slots_[player % slots_.size()]; }

 private:
  Layout layout_;
  std::vector<Member> workers_;
  std::array<Member, 1021> slots_{};
};

}  // namespace myriad::cluster

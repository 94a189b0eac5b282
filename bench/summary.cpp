// "The weakest rich area near here", with no limit of distance, in a `settled` world and in one 100 times larger. Both
// are strewn with deposits alike.
#include "frontier/ai/gauge.h"
#include "frontier/rules/economy/deposit.h"
#include "strategy.h"
#include "workloads.h"

namespace myriad::bench {
namespace {

constexpr int queries = 2000;

struct SummedWorld {
  explicit SummedWorld(int64_t units) : world(workload("settled", units)) {
    const auto& settings = Survey(*world).settings<frontier::Settings>();
    std::vector<Input> deposits;
    const auto count = static_cast<size_t>(square(world->terrain().width() / chunk_tiles) / 4);
    deposits.reserve(count);
    for (size_t nth = 0; nth < count; ++nth) {
      deposits.push_back(input_for(derive_id(Id{1}, 1, static_cast<uint32_t>(nth)),
                                   {.body = Value::of(frontier::Deposit::fresh(settings, 0)), .at = somewhere()}));
    }
    world->advance(deposits);
    play(*world, 30);
    map.catch_up(Survey(*world), frontier::gauge);
  }

  Point somewhere() {
    const int32_t x = random.between(0, world->terrain().width() - 1);
    return tile_centre(x, random.between(0, world->terrain().height() - 1));
  }
  void ask() {
    const std::array<Player, 1> friends = {1};
    cells_read = 0;
    for (int nth = 0; nth < queries; ++nth)
      cells_read += map.weakest_rich_area(somewhere(), tiles(max_world_tiles), 4000, friends, 20).cells_read;
  }

  std::unique_ptr<Simulation> world;
  Random random{1};
  SummaryMap map;
  double cells_read = 0;
};

}  // namespace

Report summary(const Options& options) {
  SummedWorld small(10'000);
  SummedWorld large(options.brief ? 40'000 : 1'000'000);
  const std::vector<double> seconds =
      interleaved_medians(options.brief ? 1 : 9, {[&] { small.ask(); }, [&] { large.ask(); }});
  std::vector<double> following;
  for (int tick = 0; tick < 20; ++tick) {
    play(*large.world, 1);
    following.push_back(cpu_seconds_of([&] { large.map.follow(*large.world, frontier::gauge); }));
  }
  const double recount = cpu_seconds_of([&] { SummaryMap().catch_up(Survey(*large.world), frontier::gauge); });
  return {.peer_name = "twice the small world's",
          .unit = "µs a query in the large world",
          .ours = seconds[1] * 1e6 / queries,
          .peer = 2 * seconds[0] * 1e6 / queries,
          .ratio = 2 * seconds[0] / seconds[1],
          .figures = {{"regions_small", static_cast<double>(small.map.cells(0).size())},
                      {"regions_large", static_cast<double>(large.map.cells(0).size())},
                      {"cells_read_small", small.cells_read / queries},
                      {"cells_read_large", large.cells_read / queries},
                      {"update_ms_a_tick", median(following) * 1e3},
                      {"recount_ms", recount * 1e3}}};
}

}  // namespace myriad::bench

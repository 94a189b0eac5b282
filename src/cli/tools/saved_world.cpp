#include "cli/tools/saved_world.h"

#include <fmt/core.h>

#include "base/files.h"
#include "base/refusal.h"
#include "sim/save/save.h"

namespace myriad::cli {
namespace {

constexpr size_t most_saved_world_bytes = size_t{8} << 30U;

}  // namespace

std::unique_ptr<Simulation> load_saved_world(const std::string& file, const Games& games, bool accept_loss) {
  MigrationReport report;
  auto world = load_world(games, read_file(file, most_saved_world_bytes), &report);
  if (!world) throw Refusal(file + ": " + world.error());
  if (const auto objection = report.objection(); objection && !accept_loss) throw Refusal(file + ": " + *objection);
  for (const std::string& change : report.lines()) fmt::print(stderr, "{}: migrated {}\n", file, change);
  return std::move(*world);
}

}  // namespace myriad::cli

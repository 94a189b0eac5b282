#include "cli/tools/subtree_commands.h"

#include <fmt/format.h>

#include "base/files.h"
#include "base/refusal.h"
#include "cli/admin/admin_command.h"
#include "cli/figures.h"
#include "cli/tools/saved_world.h"
#include "sim/places/subtree.h"
#include "sim/save/save.h"

namespace myriad::cli {
namespace {

struct SubtreeFlags {
  std::string file;
  std::string load;
  std::string save;
  uint64_t entity = 0;
  std::string at;
  std::optional<int64_t> owner;
  bool accept_loss = false;
  bool json = false;
};

void print_subtree(const Simulation& subtree, Id root, bool json) {
  print_figures({{"entity", std::to_string(raw(root))},
                 {"entities", Survey(subtree).census().entities},
                 {"maps", uint64_t{subtree.atlas().charts.size()}}},
                json);
}

int run_export(const SubtreeFlags& flags, const Games& games) {
  const auto subtree = extract_subtree(*load_saved_world(flags.load, games, flags.accept_loss), Id{flags.entity});
  if (!subtree) throw Refusal(fmt::format("--entity: in {}, {}", flags.load, subtree.error()));
  write_file(flags.file, save_world(Survey(**subtree)));
  print_subtree(**subtree, Id{flags.entity}, flags.json);
  return 0;
}

int run_import(const SubtreeFlags& flags, const Games& games) {
  if (!flags.at.empty() && flags.entity != 0) throw Refusal("give --at or --into, not both");
  ImportOptions options = {.holder = Id{flags.entity}};
  if (!flags.at.empty()) options.at = tile_named(flags.at);
  if (flags.owner) options.owner = static_cast<Player>(*flags.owner);
  const std::unique_ptr<Simulation> subtree = load_saved_world(flags.file, games, flags.accept_loss);
  const std::unique_ptr<Simulation> world = load_saved_world(flags.load, games, flags.accept_loss);
  const Result<Id> root = import_subtree(*world, *subtree, options);
  if (!root) throw Refusal(fmt::format("{} cannot go into {}: {}", flags.file, flags.load, root.error()));
  write_file(flags.save, save_world(Survey(*world)));
  print_subtree(*subtree, *root, flags.json);
  return 0;
}

}  // namespace

Command export_command(const Games& games) {
  auto flags = std::make_shared<SubtreeFlags>();
  return {
      .name = "export",
      .help = "Copy an entity, with all that it holds, from a saved world to a file",
      .flags = {{.name = "FILE", .help = "Where to write it", .value = &flags->file, .required = true, .is_path = true},
                {.name = "--load", .help = "The saved world", .value = &flags->load, .required = true, .is_path = true},
                {.name = "--entity", .help = "Its id", .value = &flags->entity, .required = true},
                accept_loss_flag(flags->accept_loss),
                json_flag(flags->json)},
      .run = [flags, games] { return run_export(*flags, games); }};
}

Command import_command(const Games& games) {
  auto flags = std::make_shared<SubtreeFlags>();
  return {
      .name = "import",
      .help = "Add what was exported to a saved world",
      .flags = {{.name = "FILE", .help = "What was exported", .value = &flags->file, .required = true, .is_path = true},
                {.name = "--load", .help = "The saved world", .value = &flags->load, .required = true, .is_path = true},
                {.name = "--save",
                 .help = "Where to write the result",
                 .value = &flags->save,
                 .required = true,
                 .is_path = true},
                {.name = "--at",
                 .help = "The tile to put it on, as X,Y; where it stood by default",
                 .value = &flags->at},
                {.name = "--into", .help = "The id of an entity to put it in", .value = &flags->entity},
                {.name = "--owner",
                 .help = "The player to give it to",
                 .value = &flags->owner,
                 .least = 1,
                 .most = last_player},
                accept_loss_flag(flags->accept_loss),
                json_flag(flags->json)},
      .run = [flags, games] { return run_import(*flags, games); }};
}

}  // namespace myriad::cli

#include "cluster/log/kept_build.h"

#include "base/files.h"
#include "cluster/log/checkpoints.h"
#include "cluster/transport/codec.h"
#include "store/builds.h"
#include "store/sqlite/world_database.h"

namespace myriad::cluster {
namespace {

constexpr std::string_view build_lists_log = "builds";
constexpr std::string_view build_pieces_log = "build-pieces";
constexpr size_t build_piece_bytes = most_entry_bytes / 2;

// It is written last, and commits the pieces.
struct BuildList {
  uint64_t rules = 0;
  std::vector<std::vector<LogPosition>> files;

  static void describe(Describe<BuildList>& list) {
    list.field("rules", &BuildList::rules);
    list.field("files", &BuildList::files);
  }
};

std::optional<BuildList> build_list_of(DurableLog& durable_log, uint64_t rules) {
  const LogResult stored = durable_log.last(build_lists_log);
  if (!stored.ok()) return std::nullopt;
  BitReader in(stored.bytes);
  auto list = get<BuildList>(in, read_format(in, builds_format_version, "the cluster's kept build is"));
  finish(in);
  return list.rules == rules && !list.files.empty() ? std::optional(std::move(list)) : std::nullopt;
}

}  // namespace

PackedBuild PackedBuild::of(std::span<const std::filesystem::path> files) {
  PackedBuild build;
  for (const std::filesystem::path& file : files)
    build.files.push_back(WorldDatabase::pack(read_file(file, most_build_file_bytes)));
  return build;
}

Executable PackedBuild::unpack() const {
  Executable executable;
  for (const std::string& file : files) {
    std::optional<std::string> bytes = WorldDatabase::unpack(file);
    if (!bytes) throw CorruptData("a file of the kept build fails its checksum");
    (&file == &files.front() ? executable.program : executable.libraries.emplace_back()) = std::move(*bytes);
  }
  return executable;
}

bool is_build_kept(DurableLog& durable_log, uint64_t rules) { return build_list_of(durable_log, rules).has_value(); }

void keep_build(DurableLog& durable_log, uint64_t rules, const PackedBuild& build,
                const std::function<void()>& after_each_piece) {
  BuildList list = {rules};
  for (const std::string_view file : build.files) {
    std::vector<LogPosition>& pieces = list.files.emplace_back();
    for (size_t at = 0; at < file.size(); at += build_piece_bytes) {
      pieces.push_back(durable_log.append(build_pieces_log, file.substr(at, build_piece_bytes)));
      after_each_piece();
    }
  }
  BitWriter out;
  out.bits(builds_format_version, 32);
  put(out, list);
  durable_log.append(build_lists_log, out.take());
  for (const std::string_view log : {build_lists_log, build_pieces_log}) durable_log.drop_before(log, list.files[0][0]);
}

std::optional<PackedBuild> read_build(DurableLog& durable_log, uint64_t rules,
                                      const std::function<void()>& after_each_piece) {
  const std::optional<BuildList> list = build_list_of(durable_log, rules);
  if (!list) return std::nullopt;
  PackedBuild build;
  for (const std::vector<LogPosition>& pieces : list->files) {
    std::string& file = build.files.emplace_back();
    for (const LogPosition at : pieces) {
      file += durable_log.at(build_pieces_log, at).bytes;
      after_each_piece();
    }
  }
  return build;
}

}  // namespace myriad::cluster

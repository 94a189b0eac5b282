#include "base/acting_owner.h"

#include <fmt/core.h>
#include <linux/capability.h>
#include <sys/fsuid.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>

#include "base/process.h"
#include "base/refusal.h"

namespace myriad {
namespace {

using Ids = std::pair<uid_t, gid_t>;

// Returns the ids that were in force.
Ids create_files_as(Ids ids) {
  const Ids earlier(setfsuid(ids.first), setfsgid(ids.second));
  // The kernel has just taken away root's right to pass any permission.
  __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
  std::array<__user_cap_data_struct, _LINUX_CAPABILITY_U32S_3> sets{};
  if (syscall(SYS_capget, &header, sets.data()) == 0) {
    for (__user_cap_data_struct& set : sets) set.effective = set.permitted;
    syscall(SYS_capset, &header, sets.data());
  }
  return earlier;
}

}  // namespace

ActingOwner::ActingOwner(const std::filesystem::path& model) {
  struct stat found = {};
  if (geteuid() != 0 || stat(model.c_str(), &found) != 0 || found.st_uid == 0) return;
  earlier_ = create_files_as({found.st_uid, found.st_gid});
  // It reports no failure, but a second call tells whether the first took.
  if (static_cast<uid_t>(setfsuid(found.st_uid)) != found.st_uid)
    throw Refusal(
        fmt::format("{}: cannot make files for its owner; run this as user {}", model.string(), found.st_uid));
}

ActingOwner::~ActingOwner() {
  if (earlier_) create_files_as(*earlier_);
}

void give_to_owner_of(const std::filesystem::path& model, const std::filesystem::path& tree) {
  if (geteuid() != 0) return;
  if (const auto complaint = complaint_of({"chown", "-RP", "--reference=" + model.string(), "--", tree}))
    throw Refusal(*complaint);
}

}  // namespace myriad

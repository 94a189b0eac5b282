// Keeps root from leaving files in a service's folder that the service cannot open.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>

namespace myriad {

// While it lasts, what this thread and its new threads create belongs to the owner of `model` from the start, so even
// a kill leaves nothing of root's. They can still read whatever root can. It does nothing for another user.
class ActingOwner {
 public:
  // Throws a Refusal.
  explicit ActingOwner(const std::filesystem::path& model);
  ActingOwner(const ActingOwner&) = delete;
  ActingOwner& operator=(const ActingOwner&) = delete;
  ~ActingOwner();

 private:
  std::optional<std::pair<uid_t, gid_t>> earlier_;
};

// For what exists already, or what another program made. Only root can. Throws a Refusal.
void give_to_owner_of(const std::filesystem::path& model, const std::filesystem::path& tree);

}  // namespace myriad

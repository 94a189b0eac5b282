// The files of one stream of a nats-server on this machine. NATS has written an entry to them before it reports it,
// and a sync holds for a file whichever process asks, so this makes durable what NATS itself would not.
#pragma once

#include <filesystem>

#include "cluster/transport/link.h"

namespace myriad::cluster {

class StreamFiles {
 public:
  // `store` is NATS's `store_dir`, and `created` is when NATS says that it made the stream. Throws a Refusal unless
  // that very stream is there.
  StreamFiles(const std::filesystem::path& store, const std::string& stream, const std::string& created);

  // Puts this entry and all before it on the disk. False if a file cannot be opened for now. Throws a Refusal if the
  // disk fails, since a second try might succeed without the data.
  bool sync_through(LogPosition position);

 private:
  std::filesystem::path folder_;
  LogPosition synced_through_ = 0;
  // Entries go into numbered files, and only into the last. Its name is on the disk.
  uint64_t last_block_ = 0;
};

}  // namespace myriad::cluster

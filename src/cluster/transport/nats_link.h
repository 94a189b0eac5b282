// The link, on NATS: messages are published, and the logs are subjects of two JetStream streams.
#pragma once

#include <memory>

#include "cluster/transport/link.h"

namespace myriad::cluster {

struct NatsOptions {
  // One or more, with commas. A user and password, or a token, may be in them.
  std::string urls;
  std::string credentials_file;  // A .creds file.
  std::string token_file;
  std::string user;
  std::string password_file;
  // PEM files. With an authority, only TLS will do.
  std::string authority_file;
  std::string certificate_file;
  std::string key_file;
  std::string world = "world";  // Several may share a NATS cluster.
  int64_t replicas = 0;  // For streams that do not exist yet. Zero is three if NATS is a cluster, and otherwise one.
  // One of these is needed unless NATS says that it syncs each write.
  std::string store;  // The `store_dir` of a nats-server on this machine, whose files the link then syncs.
  bool accepts_unsynced = false;
  bool only_reads = false;  // It makes no streams, either.
  // An unsynced NATS writes out every two minutes. Until then, what an entry replaces is kept.
  Clock::Time time_to_write_out = std::chrono::minutes(3);
  Clock::Time time_to_connect = std::chrono::seconds(30);
};

// Throws a Refusal if NATS cannot be reached, turns it away, or might lose what it has acknowledged. After that, it
// reconnects by itself.
std::unique_ptr<Link> connect_to_nats(const NatsOptions& options);

}  // namespace myriad::cluster

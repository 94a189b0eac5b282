#include "cluster/log/balance_digest.h"

#include "cluster/transport/codec.h"

namespace myriad::cluster {

std::string read_balance_digest(DurableLog& durable_log) {
  const LogResult stored = durable_log.last(logs::balance_digest);
  if (!stored.ok()) return "";
  BitReader in(stored.bytes);
  read_format(in, balance_digest_format_version, "the digest of the cluster's balance is");
  std::string digest = in.text(SIZE_MAX);
  finish(in);
  return digest;
}

void write_balance_digest(DurableLog& durable_log, const std::string& digest) {
  if (digest.empty()) return;
  BitWriter out;
  out.bits(balance_digest_format_version, 32);
  out.text(digest);
  durable_log.append(logs::balance_digest, out.take());
}

}  // namespace myriad::cluster

#include "base/sighup.h"

#include <atomic>
#include <csignal>
#include <utility>

namespace myriad {
namespace {

std::atomic<uint32_t> hangup_count = 0;

}  // namespace

void catch_sighup() {
  (void)std::signal(SIGHUP, [](int) { ++hangup_count; });
}

SighupWatcher::SighupWatcher() : seen_(hangup_count) { catch_sighup(); }

bool SighupWatcher::take() {
  const uint32_t count = hangup_count;
  return std::exchange(seen_, count) != count;
}

}  // namespace myriad

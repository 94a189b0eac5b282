#include "base/hangups.h"

#include <atomic>
#include <csignal>
#include <utility>

namespace myriad {
namespace {

std::atomic<uint32_t> hangup_count = 0;

}  // namespace

void catch_hangups() {
  (void)std::signal(SIGHUP, [](int) { ++hangup_count; });
}

HangupWatcher::HangupWatcher() : seen_(hangup_count) { catch_hangups(); }

bool HangupWatcher::take() {
  const uint32_t count = hangup_count;
  return std::exchange(seen_, count) != count;
}

}  // namespace myriad

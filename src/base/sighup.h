// SIGHUP, which asks a server to read its files again. Any number of parts can each learn of every one.
#pragma once

#include <cstdint>

namespace myriad {

// From now on, SIGHUP does not end the process.
void catch_sighup();

class SighupWatcher {
 public:
  // Catches hangups. Make it before the first reading of the files, so that no change is missed.
  SighupWatcher();

  // Whether one has come since the last call.
  bool take();

 private:
  uint32_t seen_;
};

}  // namespace myriad

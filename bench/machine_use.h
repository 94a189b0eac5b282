// What this process has taken of the machine's memory and disk.
#pragma once

#include <malloc.h>

#include <fstream>
#include <string>

namespace myriad::bench {

// Unlike resident memory, this falls when something is freed. The kernel's socket buffers are not in it.
inline double heap_bytes() {
  const auto heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd);
}

// In whole pages, each as often as it was dirtied.
inline double bytes_written_to_disk() {
  std::ifstream counters("/proc/self/io");
  double count = 0;
  for (std::string name; counters >> name >> count && name != "write_bytes:";) {
  }
  return counters ? count : 0;
}

}  // namespace myriad::bench

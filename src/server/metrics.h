// What `/metrics` reports, in Prometheus's text format. Any thread may use it.
#pragma once

#include <memory>
#include <string>

namespace myriad {

class Metrics {
 public:
  enum class Count : unsigned char { ticks, commands_accepted, requests_refused, payload_bytes, checksum_failures };
  enum class Level : unsigned char { connections };

  Metrics();
  Metrics(const Metrics&) = delete;
  Metrics& operator=(const Metrics&) = delete;
  ~Metrics();

  void add(Count count, double amount = 1);
  void set(Level level, double value);
  void observe_tick(double seconds);
  std::string text() const;

 private:
  struct Families;
  std::unique_ptr<Families> families_;
};

}  // namespace myriad

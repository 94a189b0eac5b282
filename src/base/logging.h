// The server's log, on stderr: one line for each event, as text or as JSON. Whatever a field holds stays inside it.
#pragma once

#include <concepts>
#include <initializer_list>
#include <string>
#include <string_view>

#include "myriad/schema/describe.h"

namespace myriad {

enum class LogFormat : uint8_t { text, json };
enum class LogLevel : uint8_t { debug, info, warning, error };

struct LogConfig {
  LogFormat format = LogFormat::text;
  LogLevel level = LogLevel::info;

  static void describe(Describe<LogConfig>& log);
};

struct LogField {
  LogField(std::string_view field, std::string_view text);
  template <std::integral Number>
  LogField(std::string_view field, Number number) : name(field), json(std::to_string(number)) {}

  std::string_view name;
  std::string json;
};

// Call before any other thread logs. It also sets up spdlog's default logger, which the other layers use.
void start_logging(const LogConfig& config);
void log_event(LogLevel level, std::string_view event, std::initializer_list<LogField> fields = {});

}  // namespace myriad

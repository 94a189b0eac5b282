#include "base/logging.h"

#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <memory>

#include "base/text.h"

namespace myriad {
namespace {

constexpr size_t most_logged_bytes = 4096;

// Set only for JSON: it takes lines whose members are written already.
std::shared_ptr<spdlog::logger> json_event_logger;

std::string json_string(std::string_view text) {
  std::string json = "\"";
  for (const char character : printable(text, most_logged_bytes)) {
    if (character == '"' || character == '\\') json += '\\';
    json += character;
  }
  return json + '"';
}

class MessageAsJson : public spdlog::custom_flag_formatter {
 public:
  void format(const spdlog::details::log_msg& message, const std::tm& /*time*/, spdlog::memory_buf_t& out) override {
    const std::string json = json_string({message.payload.data(), message.payload.size()});
    out.append(json.data(), json.data() + json.size());
  }
  std::unique_ptr<custom_flag_formatter> clone() const override { return std::make_unique<MessageAsJson>(); }
};

spdlog::level::level_enum spdlog_level(LogLevel level) {
  return static_cast<spdlog::level::level_enum>(spdlog::level::debug + static_cast<int>(level));
}

std::shared_ptr<spdlog::logger> logger_with(const std::string& pattern, LogLevel level) {
  auto formatter = std::make_unique<spdlog::pattern_formatter>(spdlog::pattern_time_type::utc);
  formatter->add_flag<MessageAsJson>('*').set_pattern(pattern);
  auto logger = std::make_shared<spdlog::logger>("myriad", std::make_shared<spdlog::sinks::stderr_sink_mt>());
  logger->set_formatter(std::move(formatter));
  logger->set_level(spdlog_level(level));
  return logger;
}

}  // namespace

void LogConfig::describe(Describe<LogConfig>& log) {
  log.field("format", &LogConfig::format).choices({"text", "json"});
  log.field("level", &LogConfig::level).choices({"debug", "info", "warning", "error"});
}

LogField::LogField(std::string_view field, std::string_view text) : name(field), json(json_string(text)) {}

void start_logging(const LogConfig& config) {
  const std::string time = "%Y-%m-%dT%H:%M:%S.%eZ";
  const std::string heading = R"({"time":")" + time + R"(","level":"%l","message":)";
  const bool json = config.format == LogFormat::json;
  spdlog::set_default_logger(logger_with(json ? heading + "%*}" : time + " %l: %v", config.level));
  json_event_logger = json ? logger_with(heading + "%v}", config.level) : nullptr;
}

void log_event(LogLevel level, std::string_view event, std::initializer_list<LogField> fields) {
  const bool json = json_event_logger != nullptr;
  std::string line = json ? json_string(event) : std::string(event);
  for (const LogField& field : fields)
    line.append(json ? ",\"" : " ").append(field.name).append(json ? "\":" : "=").append(field.json);
  (json ? json_event_logger.get() : spdlog::default_logger_raw())
      ->log(spdlog_level(level), spdlog::string_view_t(line));
}

}  // namespace myriad

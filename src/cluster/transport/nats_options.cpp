#include "cluster/transport/nats_options.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <regex>

#include "base/encoding.h"
#include "base/files.h"
#include "base/refusal.h"
#include "base/text.h"

namespace myriad::cluster::nats {
namespace {

constexpr int64_t ping_milliseconds = 500;
constexpr size_t most_token_bytes = 4096;

std::string secret_in(const std::string& file) {
  return std::string(trimmed(plain_text(read_file(file, most_token_bytes))));
}

}  // namespace

std::string_view bytes_of(const natsMsg* message) {
  return {natsMsg_GetData(message), static_cast<size_t>(natsMsg_GetDataLength(message))};
}

std::string last_error(natsStatus status) {
  const char* text = nats_GetLastError(nullptr);
  static const std::regex source_line(R"(^\([\w.]+:\d+\): )");
  return text != nullptr && *text != 0 ? std::regex_replace(text, source_line, "") : natsStatus_GetText(status);
}

Options options_from(const NatsOptions& given) {
  natsOptions* made = nullptr;
  if (natsOptions_Create(&made) != NATS_OK) throw std::bad_alloc();
  Options options(made);
  const auto check = [](std::string_view flag, natsStatus status) {
    if (status != NATS_OK) throw Refusal(fmt::format("{}: {}", flag, last_error(status)));
  };
  check("--nats", natsOptions_SetURL(made, given.urls.c_str()));
  if (given.urls.find(',') != std::string::npos) {
    const std::regex comma(",");
    const std::vector<std::string> urls(std::sregex_token_iterator(given.urls.begin(), given.urls.end(), comma, -1),
                                        {});
    std::vector<const char*> pointers;
    std::ranges::transform(urls, std::back_inserter(pointers), &std::string::c_str);
    natsOptions_SetURL(made, nullptr);
    check("--nats", natsOptions_SetServers(made, pointers.data(), static_cast<int>(pointers.size())));
  }
  natsOptions_SetName(made, "myriad");
  natsOptions_SetSendAsap(made, true);
  natsOptions_SetNoEcho(made, true);
  natsOptions_SetMaxReconnect(made, -1);
  natsOptions_SetReconnectWait(made, ping_milliseconds / 2);
  natsOptions_SetTimeout(made, 2 * ping_milliseconds);
  natsOptions_SetPingInterval(made, ping_milliseconds);
  natsOptions_SetMaxPingsOut(made, 2);
  natsOptions_SetWriteDeadline(made, 4 * ping_milliseconds);
  natsOptions_SetDisconnectedCB(
      made,
      [](natsConnection* connection, void*) {
        if (!natsConnection_IsClosed(connection)) spdlog::warn("the connection to NATS is lost");
      },
      nullptr);
  natsOptions_SetReconnectedCB(made, [](natsConnection*, void*) { spdlog::info("connected to NATS again"); }, nullptr);
  if (!given.credentials_file.empty())
    check("--nats-credentials", natsOptions_SetUserCredentialsFromFiles(made, given.credentials_file.c_str(), nullptr));
  if (!given.token_file.empty()) natsOptions_SetToken(made, secret_in(given.token_file).c_str());
  if (given.user.empty() != given.password_file.empty())
    throw Refusal("give both of --nats-user and --nats-password-file, or neither");
  if (!given.user.empty()) natsOptions_SetUserInfo(made, given.user.c_str(), secret_in(given.password_file).c_str());
  if (!given.authority_file.empty() || !given.certificate_file.empty()) natsOptions_SetSecure(made, true);
  if (!given.authority_file.empty())
    check("--nats-authority", natsOptions_LoadCATrustedCertificates(made, given.authority_file.c_str()));
  if (!given.certificate_file.empty() || !given.key_file.empty()) {
    check("--nats-certificate and --nats-key",
          natsOptions_LoadCertificatesChain(made, given.certificate_file.c_str(), given.key_file.c_str()));
  }
  return options;
}

}  // namespace myriad::cluster::nats

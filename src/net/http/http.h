// The parts of a request that the server acts on, and its answer.
#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace myriad::net {

// A header that was repeated has its values joined by commas.
struct Request {
  std::string method = "GET";
  std::string path = {};  // Still percent-encoded, without the query.
  bool upgrade = false;
  std::string host = {};
  std::string origin = {};
  std::string subprotocols = {};
  std::string forwarded_for = {};
  bool forwarded = false;  // It bears a proxy's marks.
  std::string accept_encoding = {};
  std::string if_none_match = {};
  std::string authorization = {};
};

struct Response {
  int status = 200;
  std::string content_type = "text/plain; charset=utf-8";
  std::string headers = {};  // Whole lines.
  // Shared, so that a crowd fetching the page slowly holds one copy of it.
  std::shared_ptr<const std::string> body = std::make_shared<const std::string>();
};

inline Response plain_response(int status, std::string_view line) {
  return {.status = status, .body = std::make_shared<const std::string>(std::string(line) + '\n')};
}

}  // namespace myriad::net

// Where `myriad admin` reaches a running server: a socket in its data directory.
#pragma once

#include <filesystem>

#include "net/control_socket.h"
#include "server/admin/admin.h"

namespace myriad {

class AdminSocket {
 public:
  AdminSocket(Gateway& gateway, const std::filesystem::path& directory)
      : socket_(directory / admin_socket_name), admin_(gateway) {}

  // Call between ticks. It does not block.
  void handle_requests() {
    admin_.deliver();
    for (const net::ControlSocket::Question& question : socket_.poll()) {
      const auto answer = [this, caller = question.caller](const AdminReply& reply) {
        socket_.answer(caller, admin_frame(Value::of(reply)));
      };
      if (const Result<Value> request = read_admin_frame(type_of<AdminRequest>(), question.bytes)) {
        admin_.carry_out(*request->as<AdminRequest>(), answer);
      } else {
        answer({.refused = true, .message = request.error()});
      }
    }
  }

 private:
  net::ControlSocket socket_;
  Admin admin_;
};

}  // namespace myriad

#include "embed/session.h"

#include <cstring>
#include <exception>
#include <optional>
#include <thread>

#include "embed/session_thread.h"

struct MyriadSession {
  myriad::embed::SharedState shared;

  // What the caller has been lent.
  std::optional<std::string> message;
  myriad::embed::SharedState::Latest latest;
  std::vector<MyriadEntity> entities;
  std::vector<const char*> names;
  MyriadFrame frame = {};

  std::jthread thread;  // Last, so that it is joined first.
};

namespace myriad::embed {
namespace {

constexpr size_t most_request_bytes = size_t{256} * 1024;

void end(SharedState& shared, const std::string& reason) {
  shared.put_state(MYRIAD_ENDED, reason);
  while (const auto request = shared.take_request()) refuse(shared, request->number, reason);
}

void run(const std::stop_token& stop, const std::vector<const Game*>& games, const Destination& destination,
         SharedState& shared) {
  std::optional<SessionThread> session;
  try {
    session.emplace(games, destination, shared);
    while (!stop.stop_requested()) session->run_once();
    // So that a last command, given just before closing, is sent.
    session->run_once();
  } catch (const std::exception& fault) {
    if (session) session->abandon(fault.what());
    end(shared, fault.what());
  }
}

}  // namespace

MyriadSession* open_session(std::vector<const Game*> games, uint32_t abi, const char* url, const char* login,
                            const char* authority_file) {
  if (abi != MYRIAD_ABI) return nullptr;
  const auto text_or = [](const char* text, const char* usual) {
    return text != nullptr && *text != '\0' ? text : usual;
  };
  auto session = std::make_unique<MyriadSession>();
  try {
    session->thread = std::jthread(run, std::move(games),
                                   Destination{text_or(url, ""), text_or(login, "{}"), text_or(authority_file, "")},
                                   std::ref(session->shared));
  } catch (const std::exception& fault) {
    end(session->shared, fault.what());
  }
  return session.release();
}

}  // namespace myriad::embed

uint32_t myriad_session_abi() { return MYRIAD_ABI; }

void myriad_session_close(MyriadSession* session) { delete session; }

uint32_t myriad_session_send(MyriadSession* session, const char* request) {
  using myriad::embed::most_request_bytes;
  if (request == nullptr || ::strnlen(request, most_request_bytes + 1) > most_request_bytes) return 0;
  return session->shared.put_request(request);
}

const char* myriad_session_next_message(MyriadSession* session) {
  session->message = session->shared.take_message();
  return session->message ? session->message->c_str() : nullptr;
}

const MyriadFrame* myriad_session_frame(MyriadSession* session) {
  session->latest = session->shared.latest();
  const myriad::embed::RenderFrame& frame = *session->latest.frame;
  const myriad::embed::Time now = std::chrono::steady_clock::now();
  session->entities.resize(frame.entities.size());
  for (size_t nth = 0; nth < frame.entities.size(); ++nth) session->entities[nth] = frame.entity_at(nth, now);
  session->names.clear();
  for (const std::string& name : frame.names) session->names.push_back(name.c_str());
  session->frame = {.state = session->latest.state,
                    .player = frame.player,
                    .tick = frame.tick,
                    .ground_revision = frame.ground->revision,
                    .messages_dropped = session->latest.messages_dropped,
                    .entities = session->entities.data(),
                    .chunks = frame.ground->chunks.data(),
                    .names = session->names.data(),
                    .trouble = session->latest.trouble.c_str(),
                    .status = frame.status.c_str(),
                    .settings = frame.settings.c_str(),
                    .entity_count = static_cast<uint32_t>(session->entities.size()),
                    .chunk_count = static_cast<uint32_t>(frame.ground->chunks.size()),
                    .name_count = static_cast<uint32_t>(session->names.size()),
                    .ticks_per_second = frame.ticks_per_second};
  return &session->frame;
}

// The client for other languages. It does no I/O: give it each frame that arrives, and send the frames that it queues.
// Whatever comes back through a `MyriadBytes` belongs to the client, and lasts until the next call on that client.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#ifdef __wasm__
#define MYRIAD_EXPORT(name) __attribute__((export_name(#name))) name
#else
#define MYRIAD_EXPORT(name) name
#endif

extern "C" {

struct MyriadClient;

struct MyriadBytes {
  const void* data;
  size_t size;
};

// Defined by the program that links the games in: see `myriad::open_client`.
MyriadClient* myriad_client_open();
void myriad_client_close(MyriadClient* client);

// False if the frame is malformed, after which the connection should be closed.
bool myriad_client_receive(MyriadClient* client, const char* frame, size_t size);
// A login or a command, as the JSON protocol spells it. Returns the id that its reply will name, or zero on failure.
uint32_t myriad_client_request(MyriadClient* client, const char* json, size_t size);
// Call when the connection ends, and log in again on the next. If the logins name a `client` number, commands that
// were not answered are then sent again.
void myriad_client_disconnect(MyriadClient* client);
// Why the last of those calls to fail did so.
const MyriadBytes* myriad_client_failure(MyriadClient* client);

// Each is empty when there are no more. Replies and notices are the JSON protocol's objects.
const MyriadBytes* myriad_client_next_frame(MyriadClient* client);
const MyriadBytes* myriad_client_next_reply(MyriadClient* client);

// A JSON object that says how to read the entities and their motions: see entity_layout.h.
const MyriadBytes* myriad_client_layout(MyriadClient* client);

// The rest are empty while there is no world, match or replay.

// An array of `myriad::EntityView`.
const MyriadBytes* myriad_client_entities(MyriadClient* client);
// In space, a `myriad::BodyMotion` for each of the entities last returned, which stay valid.
const MyriadBytes* myriad_client_motions(MyriadClient* client);
// A JSON object: the game, the map, the tick, the regions shown, the checksums, and the names in those entities.
const MyriadBytes* myriad_client_status(MyriadClient* client);
// JSON objects: the game's settings, and a player's published record, which is blank unless the client has met them.
const MyriadBytes* myriad_client_settings(MyriadClient* client);
const MyriadBytes* myriad_client_record(MyriadClient* client, uint32_t player);
// 32 x 32 `myriad::Tile`s, row by row. They are up to date in and next to the regions shown.
const MyriadBytes* myriad_client_chunk(MyriadClient* client, int32_t x, int32_t y);

// Jobs, for a client that has sent `help`: see docs/authors/jobs.md.

// The work of the oldest job offered. Empty when there are no more.
const MyriadBytes* myriad_client_next_job(MyriadClient* client);
// Does that work, or declines it, on any client, even one that has never connected. Returns the frame to send on the
// connection that the job came by. Empty, with a failure, if the work cannot be read.
const MyriadBytes* myriad_job_answer(MyriadClient* client, const char* work, size_t size, bool willing);

// Matches and replays: see docs/authors/matches.md.

// For a spectator or a replay, and otherwise false. With player 0, everything is in sight.
bool myriad_client_view(MyriadClient* client, uint32_t player);
// A JSON array: each seat's name, team, fate and scores.
const MyriadBytes* myriad_client_standings(MyriadClient* client);

// From now on the client shows this replay. It must have no connection. False, with a failure and nothing changed, if
// it cannot be read.
bool myriad_replay_open(MyriadClient* client, const char* bytes, size_t size);
// A JSON object: its title, ticks, seats and score, and any warning.
const MyriadBytes* myriad_replay_info(MyriadClient* client);
// Returns how many ticks passed. Time that would take more than 64 is dropped.
uint32_t myriad_replay_advance(MyriadClient* client, uint32_t elapsed_ms, uint32_t speed_percent);
void myriad_replay_seek(MyriadClient* client, double tick);
}

namespace myriad {

struct Game;

MyriadClient* open_client(std::vector<const Game*> games);

}  // namespace myriad

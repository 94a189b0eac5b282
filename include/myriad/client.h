// A game's client, for any engine or language that can call C. A session connects, logs in, reconnects and simulates
// on a thread of its own, and the renderer asks it for one frame at a time. docs/authors/clients.md explains it.
//
// No call waits for the network or the simulation, except that closing joins the thread. Text is UTF-8.
// NOLINTBEGIN(modernize-*, performance-enum-size, readability-identifier-naming): this is C.
#pragma once

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// Rises with any change to a function or a structure below.
#define MYRIAD_ABI 1

typedef struct MyriadSession MyriadSession;

enum { MYRIAD_CONNECTING, MYRIAD_PLAYING, MYRIAD_RECONNECTING, MYRIAD_ENDED };

enum {
  MYRIAD_IN_SIGHT = 1,  // Without it the fog hides the entity, and it should not be drawn.
  MYRIAD_MOVING = 2,
  MYRIAD_STRIKING = 4,
  MYRIAD_IDLE = 8,
  MYRIAD_DYING = 16,  // This is its last tick.
  MYRIAD_VEILED = 32
};

// 128 bytes. On a map, lengths are tiles: x is east, y is south, z is zero, and what is unturned faces east.
// In space they are metres from the body that the camera follows, which comes first.
typedef struct {
  uint64_t id;
  uint64_t target;  // What it is striking at or working on, or zero.
  double at[3];     // At the moment of the frame, between ticks.
  float facing[4];  // A quaternion: w, x, y, z.
  float radius;
  uint32_t owner;
  uint32_t kind;  // This and `activity` are places in the frame's `names`.
  uint32_t activity;
  uint32_t flags;
  int32_t health;
  int32_t most_health;
  uint32_t variant;  // These mean what the game's `Look` says. Only the owner is shown the details.
  uint32_t progress;
  uint32_t banner;
  int32_t details[6];
  uint32_t reserved[2];
} MyriadEntity;

// 32 x 32 tiles, row by row, from tile (32 x, 32 y). A tile's low four bits are its ground, and the rest its height.
typedef struct {
  int32_t x;
  int32_t y;
  uint8_t tiles[1024];
} MyriadChunk;

typedef struct {
  uint32_t state;
  uint32_t player;  // Whose view this is.
  uint64_t tick;
  uint64_t ground_revision;   // Changes when the chunks may have.
  uint64_t messages_dropped;  // Because 4,096 were waiting to be read.
  const MyriadEntity* entities;
  const MyriadChunk* chunks;
  const char* const* names;
  const char* trouble;   // Why it is not playing, or empty.
  const char* status;    // A JSON object: the game, its mode, its size, checksums, mismatches and more.
  const char* settings;  // A JSON object: the game's balance.
  uint32_t entity_count;
  uint32_t chunk_count;
  uint32_t name_count;
  uint32_t ticks_per_second;
} MyriadFrame;

// The MYRIAD_ABI that the library was built with.
uint32_t myriad_session_abi(void);

// Pass MYRIAD_ABI, a ws:// or wss:// address, the fields of a login as a JSON object (null for a guest), and a file of
// PEM certificates to trust (null for the system's). Returns null if the library has another ABI. Any other fault ends
// the session, and its frames say why.
MyriadSession* myriad_session_open(uint32_t abi, const char* url, const char* login, const char* authority_file);
void myriad_session_close(MyriadSession* session);

// A request of the JSON protocol, from any thread. Returns the number that its answer will have as `reply_to`, or zero
// if the session has ended, the text is null or over 256 KB, or 256 requests are waiting to be sent.
uint32_t myriad_session_send(MyriadSession* session, const char* request);

// What each of these two returns lasts until it is next called, so keep each to one thread.

// The next reply or notice, as the JSON protocol spells it, or null.
const char* myriad_session_next_message(MyriadSession* session);
// What there is to draw now.
const MyriadFrame* myriad_session_frame(MyriadSession* session);

#ifdef __cplusplus
}
#endif
// NOLINTEND(modernize-*, performance-enum-size, readability-identifier-naming)

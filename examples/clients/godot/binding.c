// myriad/client.h for Godot 3, through GDNative. myriad.gd calls these, and holds one session at a time.
//
// Debian has no package of GDNative's headers, so the few functions that are needed are taken from the engine's table
// by their places in version 1.0 of its core API, which every Godot 3 keeps.
#include <myriad/client.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>

typedef struct {
  uint64_t opaque[3];
} Variant;

// A string, an array or a pool of bytes.
typedef struct {
  void* opaque;
} Object;

typedef struct {
  unsigned type, major, minor;
  const void* next;
  unsigned extension_count;
  const void* extensions;
  void (*functions[])(void);
} CoreApi;

typedef struct {
  bool in_editor;
  uint64_t hashes[3];
  const void* reporters_and_library[3];
  const CoreApi* api;
} InitOptions;

static const CoreApi* godot;
#define GODOT(place, Result, ...) ((Result(*)(__VA_ARGS__))godot->functions[place])
#define bytes_new GODOT(155, void, Object*)
#define bytes_resize GODOT(164, void, Object*, int)
#define bytes_write GODOT(166, void*, Object*)
#define bytes_destroy GODOT(170, void, Object*)
#define writer_pointer GODOT(296, uint8_t*, void*)
#define writer_destroy GODOT(298, void, void*)
#define array_item GODOT(334, Variant*, Object*, int)
#define variant_of_int GODOT(512, void, Variant*, int64_t)
#define variant_of_string GODOT(514, void, Variant*, Object*)
#define variant_of_bytes GODOT(530, void, Variant*, Object*)
#define variant_as_string GODOT(541, Object, Variant*)
#define utf8_pointer GODOT(572, const char*, Object*)
#define utf8_destroy GODOT(573, void, Object*)
#define string_as_utf8 GODOT(678, Object, Object*)
#define string_of_utf8 GODOT(681, Object, const char*)
#define string_destroy GODOT(721, void, Object*)

static MyriadSession* session;
static const MyriadFrame* frame;

static Object utf8_argument(Object* arguments, int place) {
  Object string = variant_as_string(array_item(arguments, place));
  Object utf8 = string_as_utf8(&string);
  string_destroy(&string);
  return utf8;
}

static Variant number(int64_t value) {
  Variant variant;
  variant_of_int(&variant, value);
  return variant;
}

static Variant text(const char* value) {
  Variant variant;
  Object string = string_of_utf8(value != NULL ? value : "");
  variant_of_string(&variant, &string);
  string_destroy(&string);
  return variant;
}

static Variant bytes(const void* data, size_t size) {
  Variant variant;
  Object pool;
  bytes_new(&pool);
  bytes_resize(&pool, (int)size);
  void* writer = bytes_write(&pool);
  if (size > 0) memcpy(writer_pointer(writer), data, size);
  writer_destroy(writer);
  variant_of_bytes(&variant, &pool);
  bytes_destroy(&pool);
  return variant;
}

void godot_gdnative_init(const InitOptions* options) { godot = options->api; }

void godot_gdnative_terminate(const void* options) {
  (void)options;
  myriad_session_close(session);
  session = NULL;
}

Variant binding_open(Object* arguments) {
  Object url = utf8_argument(arguments, 0);
  Object login = utf8_argument(arguments, 1);
  myriad_session_close(session);
  session = myriad_session_open(MYRIAD_ABI, utf8_pointer(&url), utf8_pointer(&login), NULL);
  utf8_destroy(&url);
  utf8_destroy(&login);
  return number(session != NULL);
}

Variant binding_send(Object* arguments) {
  Object request = utf8_argument(arguments, 0);
  const uint32_t sent = myriad_session_send(session, utf8_pointer(&request));
  utf8_destroy(&request);
  return number(sent);
}

// Godot passes these an array too, which they have no use for.

Variant binding_next_message(void) { return text(myriad_session_next_message(session)); }

// The rest read the frame that this one takes.
Variant binding_frame(void) {
  frame = myriad_session_frame(session);
  return number(frame->state);
}

Variant binding_trouble(void) { return text(frame->trouble); }
Variant binding_status(void) { return text(frame->status); }
Variant binding_ground_revision(void) { return number((int64_t)frame->ground_revision); }
Variant binding_entities(void) { return bytes(frame->entities, frame->entity_count * sizeof(MyriadEntity)); }
Variant binding_chunks(void) { return bytes(frame->chunks, frame->chunk_count * sizeof(MyriadChunk)); }

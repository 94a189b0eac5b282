// watch URL LOGIN AUTHORITY [REQUEST...]: sends the requests, and prints as JSON a frame from 30 ticks into the game.
#include <myriad/client.h>
#include <stdio.h>
#include <unistd.h>

int main(int count, char** arguments) {
  MyriadSession* session = myriad_session_open(MYRIAD_ABI, arguments[1], arguments[2], arguments[3]);
  for (int nth = 4; nth < count; ++nth) myriad_session_send(session, arguments[nth]);
  const MyriadFrame* frame = myriad_session_frame(session);
  for (uint64_t first = 0; first == 0 || frame->tick < first + 30; frame = myriad_session_frame(session)) {
    if (frame->trouble[0] != '\0') {
      fputs(frame->trouble, stderr);
      myriad_session_close(session);
      return 1;
    }
    if (first == 0 && frame->entity_count > 0) first = frame->tick;
    usleep(10000);
  }
  printf("{\"status\":%s,\"chunks\":%u,\"entities\":[", frame->status, frame->chunk_count);
  for (uint32_t nth = 0; nth < frame->entity_count; ++nth) {
    const MyriadEntity* entity = &frame->entities[nth];
    printf("%s{\"kind\":\"%s\",\"own\":%d,\"seen\":%u,\"at\":[%f,%f,%f]}", nth > 0 ? "," : "",
           frame->names[entity->kind], entity->owner == frame->player, entity->flags & MYRIAD_IN_SIGHT, entity->at[0],
           entity->at[1], entity->at[2]);
  }
  puts("]}");
  myriad_session_close(session);
  return 0;
}

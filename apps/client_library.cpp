// The shared library: myriad/client.h, with the games linked in.
#include "embed/session.h"
#include "games.h"

MyriadSession* myriad_session_open(uint32_t abi, const char* url, const char* login, const char* authority_file) {
  return myriad::embed::open_session(myriad::all_games(), abi, url, login, authority_file);
}

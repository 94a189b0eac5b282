// The page's module: the client's C interface, with the games linked in.
#include "client/capi/c_interface.h"
#include "games.h"

MyriadClient* MYRIAD_EXPORT(myriad_client_open)() { return myriad::open_client(myriad::all_games()); }

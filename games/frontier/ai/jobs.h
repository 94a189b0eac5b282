// Which of the duties a server may hand to its clients.
#pragma once

#include "myriad/ai.h"

namespace frontier {

const myriad::Jobs& jobs();

}  // namespace frontier

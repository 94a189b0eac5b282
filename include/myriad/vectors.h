// For rules that want more than `Point`: vectors of `Fixed`, and the wide numbers that their products are.
#pragma once

#include "fixed/vec.h"
#include "myriad/rules.h"

// A world's hash. It is a sum, so it does not depend on order, and can be taken by partition.
#pragma once

#include <cstdint>

#include "myriad/sim/survey.h"

namespace myriad {

uint64_t world_hash(const Survey& survey);
// Its terms for the regions and services that these partitions step. The rest is the same in every partition.
uint64_t partition_hash(const Survey& survey);

}  // namespace myriad

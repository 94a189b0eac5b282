find_package(fmt REQUIRED GLOBAL)
myriad_layer(import USES myriad_terrain fmt::fmt)

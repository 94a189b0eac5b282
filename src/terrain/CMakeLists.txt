myriad_layer(terrain CORE USES myriad_fixed)

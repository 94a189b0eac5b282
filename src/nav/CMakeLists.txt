myriad_layer(nav CORE USES myriad_terrain)

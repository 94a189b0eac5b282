myriad_layer(protocol CORE USES myriad_sim)

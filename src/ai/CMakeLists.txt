myriad_layer(ai CORE USES myriad_sim)

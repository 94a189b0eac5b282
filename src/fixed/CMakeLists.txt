myriad_layer(fixed CORE)

myriad_layer(client CORE USES myriad_protocol)

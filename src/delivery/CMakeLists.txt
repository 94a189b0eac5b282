myriad_layer(delivery USES myriad_protocol)

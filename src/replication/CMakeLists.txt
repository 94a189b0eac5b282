myriad_layer(replication USES myriad_protocol)

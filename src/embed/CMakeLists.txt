myriad_layer(embed USES myriad_client myriad_net)

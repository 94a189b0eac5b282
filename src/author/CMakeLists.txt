myriad_layer(author USES myriad_cli)

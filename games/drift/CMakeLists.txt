myriad_game(drift)

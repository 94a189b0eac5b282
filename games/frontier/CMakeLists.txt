myriad_game(frontier)

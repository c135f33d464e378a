"""What is followed from frame to frame: motion, the dice, the cup, arms and the switch."""

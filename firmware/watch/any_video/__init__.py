"""`dicecup read VIDEO`: throws in a video that has no calibration."""

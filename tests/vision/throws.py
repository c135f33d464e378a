from vision.synth.stage import Pose

FOUR = [Pose(-60, 20, 1, 10), Pose(-42, 23, 2, 14), Pose(-20, -40, 4, 50), Pose(70, 60, 5, 80)]
FIVE = [*FOUR, Pose(100, -60, 6, 30)]
FACES = (1, 2, 4, 5, 6)

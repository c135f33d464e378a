"""Gives the guest a touch panel, and the pointer that a Pi's HDMI port pretends to be.

SIGUSR1 taps the panel a fifth of the way across it and a quarter of the way down.
"""

import signal

from evdev import AbsInfo, UInput, ecodes

axes = [(ecodes.ABS_X, AbsInfo(0, 0, 719, 0, 0, 0)), (ecodes.ABS_Y, AbsInfo(0, 0, 1279, 0, 0, 0))]
touches = {ecodes.EV_KEY: [ecodes.BTN_TOUCH], ecodes.EV_ABS: axes}
remote = {ecodes.EV_KEY: [ecodes.BTN_LEFT], ecodes.EV_REL: [ecodes.REL_X, ecodes.REL_Y]}
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1])
with (
    UInput(touches, "Touch panel", input_props=[ecodes.INPUT_PROP_DIRECT]) as panel,
    UInput(remote, "vc4-hdmi-0"),
):
    while signal.sigwait([signal.SIGUSR1]):
        panel.write(ecodes.EV_ABS, ecodes.ABS_X, 144)
        panel.write(ecodes.EV_ABS, ecodes.ABS_Y, 320)
        for pressed in (1, 0):
            panel.write(ecodes.EV_KEY, ecodes.BTN_TOUCH, pressed)
            panel.syn()

"""Gives the guest a touch panel, and the pointer that a Pi's HDMI port pretends to be."""

import signal

from evdev import AbsInfo, UInput, ecodes

axes = [(ecodes.ABS_X, AbsInfo(0, 0, 719, 0, 0, 0)), (ecodes.ABS_Y, AbsInfo(0, 0, 1279, 0, 0, 0))]
touches = {ecodes.EV_KEY: [ecodes.BTN_TOUCH], ecodes.EV_ABS: axes}
remote = {ecodes.EV_KEY: [ecodes.BTN_LEFT], ecodes.EV_REL: [ecodes.REL_X, ecodes.REL_Y]}
with UInput(touches, "Touch panel", input_props=[ecodes.INPUT_PROP_DIRECT]), UInput(remote, "vc4-hdmi-0"):
    signal.pause()

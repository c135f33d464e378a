"""Boots the guest that guest.sh built, and has it take the steps in guest-steps.sh. It has no network."""

import json
import socket
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

STEPS = ("game", "installer", "roll_back", "installer", "stick", "speaker", "clock", "refused", "from_stick")
STEPS += ("broken", "up_to_the_cut", "cut", "after_the_cut", "kiosk", "touch", "kiosk_stops")


class Guest:
    def __init__(self, folder):
        self.folder = folder
        root, places = folder / "root", {name: folder / f"{name}.socket" for name in ("shell", "monitor")}
        listeners = {name: self._listen(place) for name, place in places.items()}
        # With -icount its clock counts instructions, so a busy host makes nothing in it time out.
        options = f"""-accel tcg -icount shift=0 -cpu Nehalem -smp 1 -m 3G -nic none -display none -vga none
            -rtc clock=vm -kernel {root}/vmlinuz -initrd {root}/initrd.img
            -drive file={folder}/disk.img,format=raw,if=virtio,cache=unsafe
            -virtfs local,path={folder}/share,mount_tag=share,security_model=none,readonly=on
            -device bochs-display,xres=720,yres=1280 -device qemu-xhci
            -audiodev wav,id=heard,path={folder}/heard.wav -device usb-audio,audiodev=heard
            -drive file={folder}/stick.img,format=raw,if=none,id=stick -device usb-storage,drive=stick
            -serial file:{folder}/console.log -serial unix:{places["shell"]} -qmp unix:{places["monitor"]}"""
        kernel = "root=/dev/vda rw console=ttyS0 mitigations=off i8042.noaux"
        self._qemu = subprocess.Popen(["qemu-system-x86_64", *options.split(), "-append", kernel])
        self._shell, self._monitor = (
            listeners[name].accept()[0].makefile("rw", errors="replace") for name in places
        )
        self._monitor.readline()
        self._ask_qemu("qmp_capabilities")
        self._wait()

    def run(self, line):
        print(line, file=self._shell, flush=True)
        return self._wait()

    def take(self, step):
        print(f"=== {step}", flush=True)
        started = time.monotonic()
        if not self.run(f"bash /mnt/checkout/tests/proofs/guest-steps.sh {step}"):
            self.run("journalctl --boot --lines=60 --no-pager --no-hostname | cat; sync")
            sys.exit(f"FAILED: {step}")
        print(f"=== {step} passed in {time.monotonic() - started:.0f} s", flush=True)

    def photograph(self):
        self._ask_qemu("screendump", filename=str(self.folder / "screen.png"), format="png")
        print(f"The display is in {self.folder / 'screen.png'}")

    def loudest(self):
        """Of all that the USB speaker has played."""
        return np.abs(np.fromfile(self.folder / "heard.wav", "<i2", offset=44).astype(int)).max(initial=0)

    def cut_the_power(self):
        self._qemu.kill()
        self._qemu.wait()

    def _wait(self):
        for line in self._shell:
            if line.startswith("@@ "):
                return line.split() == ["@@", "0"]
            print(line, end="", flush=True)
        sys.exit("FAILED: the guest has gone. See console.log.")

    def _ask_qemu(self, command, **arguments):
        print(json.dumps({"execute": command, "arguments": arguments}), file=self._monitor, flush=True)
        while "event" in (answer := json.loads(self._monitor.readline())):
            pass
        assert "return" in answer, answer

    @staticmethod
    def _listen(place):
        place.unlink(missing_ok=True)
        listener = socket.create_server(str(place), family=socket.AF_UNIX)
        listener.settimeout(600)
        return listener


def prove(folder, steps):
    guest = Guest(folder)
    try:
        for step in steps:
            if step == "cut":
                guest.cut_the_power()
                guest = Guest(folder)
                continue
            guest.take(step)
            if step == "speaker":
                assert guest.loudest() > 1000, "The USB speaker was silent."
            if step == "kiosk":
                guest.photograph()
        guest.run("sync")
    finally:
        guest.cut_the_power()
    print(f"PASSED: {' '.join(steps)}")


if __name__ == "__main__":
    prove(Path(sys.argv[1]), sys.argv[2:] or STEPS)

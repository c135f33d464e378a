import os
import subprocess
from pathlib import Path

SYSTEMD = Path(__file__).parents[2] / "systemd"


class Shell:
    """Runs one of the table's scripts under a root of its own, among stand-ins that note their calls."""

    def __init__(self, root):
        self.root = root
        (root / "run/dicecup-kiosk").mkdir(parents=True)

    def write(self, path, text):
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_text(text)
        return self.root / path

    def program(self, name, script=""):
        text = f'#!/bin/bash\ncd "$ROOT"\necho "{name} $*" >>calls\n{script}\n'
        self.write(f"bin/{name}", text).chmod(0o755)

    def run(self, script, *words):
        environment = {"ROOT": str(self.root), "PATH": f"{self.root}/bin:{os.defpath}"}
        return subprocess.run([SYSTEMD / script, *words], env=environment, capture_output=True, timeout=120)

    def calls(self, name=""):
        return [line for line in (self.root / "calls").read_text().splitlines() if line.startswith(name)]

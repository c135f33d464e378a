"""Makes the guest's bad bundles. Usage: CHECKOUT PRIVATE_KEY FOLDER"""

import shutil
import sys
import tempfile
import zipfile
from pathlib import Path

from firmware.upgrade.bundle import SIGNATURE, write_bundle

VERSION = "99.0"
# It is signed and whole, and it loads. But its daemon spoils the journal and never comes up.
PROGRAM = """import pathlib, time
def main():
    pathlib.Path("/var/lib/dicecup/journal.sqlite").write_text("spoilt")
    {ending}
"""


def write_bad_version(checkout, key, ending, bundle):
    info = f"dicecup-{VERSION}.dist-info"
    files = {
        "firmware/cli/main.py": PROGRAM.format(ending=ending),
        "firmware/daemon/daemon.py": "",
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: dicecup\nVersion: {VERSION}\n",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{info}/entry_points.txt": "[console_scripts]\ndicecup = firmware.cli.main:main\n",
        f"{info}/RECORD": "",
    }
    with tempfile.TemporaryDirectory() as scratch:
        contents = Path(scratch)
        for file in shutil.copytree(checkout / "systemd", contents / "systemd").glob("dicecup.*"):
            file.write_text(f"{file.read_text()}# Going back must undo this too.\n")
        (contents / "wheels").mkdir()
        with zipfile.ZipFile(contents / f"wheels/dicecup-{VERSION}-py3-none-any.whl", "w") as wheel:
            for name, text in files.items():
                wheel.writestr(name, text)
        write_bundle(contents, VERSION, "x86_64", key, bundle)


def write_changed(original, changes, bundle):
    with zipfile.ZipFile(original) as source, zipfile.ZipFile(bundle, "w") as target:
        for member in source.namelist():
            if (data := changes.get(member, source.read(member))) is not None:
                target.writestr(member, data)


if __name__ == "__main__":
    checkout, key, folder = map(Path, sys.argv[1:])
    write_bad_version(checkout, key, "return 1", signed := folder / "crashing.upgrade")
    write_bad_version(checkout, key, "time.sleep(3600)", folder / "hanging.upgrade")
    write_changed(signed, {SIGNATURE: None}, folder / "unsigned.upgrade")
    write_changed(signed, {"systemd/dicecup.sh": b"exit"}, folder / "altered.upgrade")
    (folder / "cut.upgrade").write_bytes(signed.read_bytes()[:-2000])

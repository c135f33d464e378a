"""Makes the guest's bad bundles out of a good one. Usage: GOOD PRIVATE_KEY FOLDER"""

import shutil
import sys
import tempfile
import zipfile
from pathlib import Path

from firmware.upgrade.bundle import SIGNATURE, write_bundle

good, key, folder = map(Path, sys.argv[1:])
with tempfile.TemporaryDirectory() as scratch, zipfile.ZipFile(good) as archive:
    contents = Path(scratch)
    archive.extractall(
        contents, [n for n in archive.namelist() if n.startswith(("systemd/", "wheels/dicecup-"))]
    )
    write_bundle(contents, "99.0", "x86_64", key, small := folder / "small.upgrade")

    # Signed and whole, and it loads. But its daemon spoils the journal and never comes up.
    unit = contents / "systemd/dicecup.service"
    spoil = "ExecStart=/bin/sh -c 'echo spoilt >/var/lib/dicecup/journal.sqlite; exit 1'\n#"
    unit.write_text(unit.read_text().replace("ExecStart=", spoil))
    write_bundle(contents, "99.1", "x86_64", key, folder / "broken.upgrade")

for name, changes in {"unsigned": {SIGNATURE: None}, "altered": {"systemd/dicecup.sh": b"exit"}}.items():
    with zipfile.ZipFile(small) as source, zipfile.ZipFile(folder / f"{name}.upgrade", "w") as target:
        for member in source.namelist():
            if (data := changes.get(member, source.read(member))) is not None:
                target.writestr(member, data)
with shutil.copyfile(small, folder / "cut.upgrade").open("r+b") as file:
    file.truncate(small.stat().st_size // 2)

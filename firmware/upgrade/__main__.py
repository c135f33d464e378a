"""For install.sh and dicecup-recover.service. People use `dicecup upgrade`."""

import argparse
import sys
from pathlib import Path

from firmware.errors import BadInputError
from firmware.upgrade import jobs
from firmware.upgrade.system import System


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=["checkout", "recover"])
    parser.add_argument("--no-kiosk", dest="kiosk", action="store_false")
    parser.add_argument("--no-pi", dest="pi", action="store_false")
    asked = parser.parse_args()
    try:
        if asked.job == "recover":
            print(jobs.recover(System()))
        else:
            print(
                "Installing beside the running version, if there is one. This takes a few minutes.",
                flush=True,
            )
            print(jobs.install_checkout(System(), Path.cwd(), kiosk=asked.kiosk, pi=asked.pi))
    except BadInputError as error:
        print(f"dicecup: {error}", file=sys.stderr)
        sys.exit(2)


if __name__ == "__main__":
    main()

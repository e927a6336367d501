"""The entry of the command `corrmagic`, and of python -m corrmagic."""

import os
import signal
import sys


def main() -> int:
    # An interrupt inside a library's import would come out as that library's traceback.
    usual = signal.signal(signal.SIGINT, lambda *_: os._exit(130))
    from corrmagic.magics import command

    signal.signal(signal.SIGINT, usual)
    return command.main()


if __name__ == "__main__":
    sys.exit(main())

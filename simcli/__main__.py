"""The command's process. Until `main` can take a signal, as little as possible is loaded."""

import sys


def start() -> None:
    from simcli.commands.interrupts import exit_on_interrupt

    exit_on_interrupt()
    from simcli.commands.main import main
    from simcli.commands.streams import stand_in_for_closed_streams

    stand_in_for_closed_streams()
    try:
        main()
    finally:
        exit_on_interrupt()


if __name__ == "__main__":
    # `python -m` puts the present folder first, where a bot's select.py would replace Python's.
    if not sys.flags.safe_path:
        del sys.path[0]
    start()

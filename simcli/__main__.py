"""The command's entry point. It handles signals before it imports anything slow."""

import gc
import sys


def start() -> None:
    # Loading modules makes many objects and little garbage, and at the end none needs collecting.
    gc.set_threshold(50_000)
    from simcli.commands.exits import exit_on_interrupt, reopen_closed_streams

    exit_on_interrupt()
    from simcli.commands.main import main

    reopen_closed_streams()
    try:
        main()
    finally:
        exit_on_interrupt()
        gc.freeze()


if __name__ == "__main__":
    # `python -m` puts the present folder first, where a bot's select.py would replace Python's.
    if not sys.flags.safe_path:
        del sys.path[0]
    start()

"""The command's process. Until `main` can take a signal, as little as possible is loaded."""

from simcli.commands.interrupts import exit_on_interrupt


def start() -> None:
    exit_on_interrupt()
    from simcli.commands.main import main
    from simcli.commands.streams import stand_in_for_closed_streams

    stand_in_for_closed_streams()
    try:
        main()
    finally:
        exit_on_interrupt()


if __name__ == "__main__":
    start()

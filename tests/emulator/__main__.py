"""`python -m emulator`: serve on loopback until told to stop."""

import argparse
import os
import signal
import sys
import threading

from emulator import Emulator


def stop_at_end_of_input(stop: threading.Event) -> None:
    while os.read(sys.stdin.fileno(), 4096):
        pass
    stop.set()


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m emulator", description="Serve a local AWS on 127.0.0.1.")
    parser.add_argument("--port", type=int, default=0, help="default: a free port")
    parser.add_argument("--until-eof", action="store_true", help="also stop when standard input closes")
    parser.add_argument("--transition-seconds", type=float, default=1.0, help="how long slow states last")
    options = parser.parse_args()

    stop = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stop.set())
    if options.until_eof:
        threading.Thread(target=stop_at_end_of_input, args=(stop,), daemon=True).start()
    try:
        # Nobody can read this process's call log, so it would only grow.
        emulator = Emulator(port=options.port, record=False)
    except (OSError, OverflowError) as error:
        sys.exit(f"cannot listen on port {options.port}: {error}")
    with emulator:
        emulator.transition_seconds = options.transition_seconds
        print(emulator.url, flush=True)
        # Only the main thread runs signal handlers, and a signal that lands on another does not wake it.
        while not stop.wait(0.1):
            pass


if __name__ == "__main__":
    main()

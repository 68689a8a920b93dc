"""The entry point. It imports next to nothing until it is ready for Ctrl+C."""

import gc
import io
import os
import signal
import sys
from types import FrameType

_INTERRUPTED = 130  # The shell's exit status for Ctrl+C.


def __getattr__(name: str) -> object:
    """Provide `app`, for programs that run the commands in their own process."""
    if name != "app":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from paniclab_vision.hosts.cli.commands import app

    return app


def _exit_at_once(*_: object) -> None:
    os._exit(_INTERRUPTED)


def _interrupt(_signal: int, frame: FrameType | None) -> None:
    """Let the command tidy up after a first Ctrl+C. A second does not wait for it."""
    signal.signal(signal.SIGINT, _exit_at_once)
    # Raised inside a finalizer, the exception would be printed and then ignored.
    sys.unraisablehook = _exit_at_once
    while frame:
        # Compiled libraries turn an interrupted import into other errors, and print them.
        if "importlib._bootstrap" in frame.f_code.co_filename:
            _exit_at_once()
        frame = frame.f_back
    raise KeyboardInterrupt


def _run() -> None:
    """Set up the output, run the command, and turn a failure to start into one message."""
    # Persian and odd file names must print under any locale.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # Imports make many objects and no garbage, so looking for it less often shortens the start.
    gc.set_threshold(20_000)
    from paniclab_vision.hosts.desktop.libraries import cannot_load
    from paniclab_vision.locales import InputError, Text, known_language

    try:
        from paniclab_vision.hosts.cli.commands import app

        app(prog_name="paniclab")
    except ImportError as error:
        if (error.name or "").startswith("paniclab_vision"):
            raise
        problem = cannot_load(error).text
    except MemoryError:
        problem = Text("There is not enough memory. Close other programs and try again.")
    except InputError as error:
        problem = error.text
    words = " ".join(sys.argv).lower().replace("=", " ")
    sys.exit(problem.say(known_language(words.partition("--lang ")[2].partition(" ")[0])))


def main() -> None:
    """Run the command line, so that Ctrl+C ends it quietly at any moment."""
    # A shell starts its background jobs with Ctrl+C ignored, and they should stay so.
    listens = signal.getsignal(signal.SIGINT) is signal.default_int_handler
    try:
        if listens:
            signal.signal(signal.SIGINT, _interrupt)
        try:
            _run()
        finally:
            if listens:
                signal.signal(signal.SIGINT, _exit_at_once)
            gc.freeze()
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)

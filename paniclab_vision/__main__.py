"""Run the command line as `python -m paniclab_vision`."""

try:
    from paniclab_vision.hosts.cli.main import main
except KeyboardInterrupt:
    raise SystemExit(130) from None

main()

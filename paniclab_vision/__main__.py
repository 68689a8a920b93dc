try:
    from paniclab_vision.cli.main import main
except KeyboardInterrupt:
    raise SystemExit(130) from None

main()

from paniclab_vision.cli.main import main

main()

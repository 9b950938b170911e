"""`python -m desktop` is the `shuwen` command."""

from desktop.cli.main import main

if __name__ == "__main__":
    main()

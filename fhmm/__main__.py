"""``python -m fhmm``."""

from fhmm._cli.main import main

if __name__ == "__main__":
    main()

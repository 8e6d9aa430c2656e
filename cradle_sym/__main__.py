"""`python -m cradle_sym` is the `cradle-sym` command."""

from cradle_sym.cli import main

if __name__ == "__main__":
    main()

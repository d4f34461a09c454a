"""`python -m factwalk.cli`."""

from factwalk.cli import main

if __name__ == "__main__":
    main()

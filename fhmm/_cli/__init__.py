"""The command line: arguments and printing. Commands import the library only when they run."""

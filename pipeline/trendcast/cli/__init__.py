"""The command line. Commands import the heavy modules when they run, so that `--help` is quick."""

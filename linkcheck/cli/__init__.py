"""The `linkcheck` command: arguments in, exit status out."""

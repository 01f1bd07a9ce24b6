"""What each command takes, a file for each group. A command imports its work when it runs, so --help is quick."""

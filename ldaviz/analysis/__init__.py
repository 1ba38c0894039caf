"""From files to named topics and a report, for the page Your data, the command and Python."""

"""The work behind the commands: from files, through the service, to files."""

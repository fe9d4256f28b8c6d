"""The command line: options in, reports out. Heavy modules are imported where they are used."""

"""The report as files. Each module's `render` takes the one Report and returns the file's text."""

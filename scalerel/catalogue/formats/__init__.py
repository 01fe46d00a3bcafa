"""One module a file format. Each turns bytes or text into sheets of columns."""

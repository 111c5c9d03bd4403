"""Bounds on input, far above real newspapers, that keep a damaged file from filling memory."""

MAX_RECORD = 32 * 2**20
"""Characters in a line, a table's field or a text file; bytes in an XML file or a workbook."""

MAX_EXPANSION = 200
"""How many times its packed size a file may unpack to, once it is past `MAX_RECORD` bytes."""

MAX_TITLE_ROWS = 100
"""Rows searched for a table's header."""

MAX_CELLS = 20_000_000
"""Cells in one sheet of a workbook, which is held whole."""

"""Bounds on input, far above real newspapers, that keep a damaged file from filling memory."""

MAX_RECORD = 32 * 2**20
"""Characters in a line, a table's field or a text file; bytes in an XML file or a workbook."""

MAX_EXPANSION = 500
"""How many times its packed size a file may unpack to, once it is past `MAX_RECORD` bytes."""

MAX_TITLE_ROWS = 100
"""Rows searched for a table's header."""

MAX_XML_TAGS = 1_000_000
"""Tags in one XML file. libxml2 adds its own limit of 256 levels of nesting."""

MAX_CELLS = 10_000_000
"""Cells up to a sheet's last row and column. A sheet is held whole."""

MAX_WORKBOOK = 8 * MAX_RECORD
"""Bytes in a workbook once it is unpacked."""

"""Sizes past which input is refused. Each is well above real use."""

MIB = 2**20

MAX_NAME_LENGTH = 1_000
"""Characters in the name of an artist or a genre."""

MAX_PAGE_BYTES = 16 * MIB
"""One page, after decompression, whether crawled or imported."""

MAX_PAGE_TAGS = 320_000
"""Tags in one page. Each can take 2 kB to parse."""

MAX_PAGE_ELEMENTS = 420_000
"""Elements in one page, with those that its tags imply."""

MAX_PAGE_BLOCKS = 150_000
"""Blocks of text in one page. Each takes up to 3 kB to score."""

MAX_PAGE_TOKENS = 4_000_000
"""Tokens in one page. 16 MiB of English has under three million."""

MAX_PAGE_VOCABULARY = 2_000_000
"""Characters in one page's distinct words, where a distinct word n-gram counts as two."""

MAX_LINE_BYTES = 7 * MAX_PAGE_BYTES
"""One row of JSON Lines. Escapes can make a page six times as long."""

MAX_TABLE_BYTES = 256 * MIB
"""A CSV file, text list or workbook, after decompression. These are read whole."""

MAX_STREAM_BYTES = 64 * 1024 * MIB
"""A JSON Lines file, after decompression. It is read a line at a time."""

MAX_EXPANSION = 500
"""How many times its own size a compressed file may grow, once it is past `MAX_LINE_BYTES`."""

MAX_HISTORY_EDITS = 100
"""Edits that can be undone."""

MAX_HISTORY_BYTES = 1024 * MIB
"""What the history may hold, with the pages that it keeps. The newest edit always stays."""

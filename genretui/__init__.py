"""Find out from the web what genre an artist is. The Python interface is `genretui.api`."""

__version__ = "0.1.0"

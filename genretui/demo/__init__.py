"""The bundled artists, and the small site on loopback that serves pages about them."""

NOTICE = (
    "The demo's texts were written by a language model, "
    "and the accuracy reached on them is no benchmark."
)

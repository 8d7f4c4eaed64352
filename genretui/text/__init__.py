"""Text in; term counts out."""

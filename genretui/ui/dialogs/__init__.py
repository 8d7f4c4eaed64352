"""The dialogs, one kind a module."""

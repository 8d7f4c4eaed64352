"""The Textual app: `state` holds what is known, and `panes` and `dialogs` show it."""

"""The Textual app: `state` holds what is known, `panes` and `dialogs` show it."""

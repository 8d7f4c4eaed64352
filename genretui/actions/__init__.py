"""What users do to a library or their files. Commands, the app and Python all call these."""

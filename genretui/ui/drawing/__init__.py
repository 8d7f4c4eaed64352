"""Widgets that draw only their visible lines, and the pieces that lines are made of."""

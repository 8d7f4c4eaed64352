"""Which artists are alike, without labels: the measure behind `similar` and the map."""

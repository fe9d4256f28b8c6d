"""How our objects show themselves in a notebook's cell. It needs no display and no extension."""

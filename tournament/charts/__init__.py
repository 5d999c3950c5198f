"""Charts: each is a `Plot`, drawn as an SVG image, and a `Figure` that puts it in words on a page."""

"""Reading the slides off a video's picture. Needs the `ocr` extra."""

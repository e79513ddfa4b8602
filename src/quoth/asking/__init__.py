"""From a question to a reply: understand it, gather quotes, rows and outlines, and judge between them."""

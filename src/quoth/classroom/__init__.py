"""Running a class: its learning platforms, what it asked, and the lecturer's answers."""

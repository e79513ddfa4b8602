"""Ask a course a question; get the lecturer's own words and the moment they were said."""

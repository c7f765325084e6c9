"""What people look at: rows in `show` and in a `notebook`, a `profile`, `progress`, and the `wording` of a column."""

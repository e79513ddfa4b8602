-- The rows of each sheet are in a table of their own, sheet_<id>, made when it is added.
CREATE TABLE sheets (
    id INTEGER PRIMARY KEY AUTOINCREMENT,  -- never reused: what is derived from a sheet is cached by it
    source_id INTEGER NOT NULL REFERENCES sources (id) ON DELETE CASCADE,
    name TEXT NOT NULL,
    row_count INTEGER NOT NULL,
    columns TEXT NOT NULL  -- JSON: each column's type, and its values or a sample of them; with the first, the sheet's account
);

CREATE TABLE domain_files (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    source_id INTEGER NOT NULL UNIQUE REFERENCES sources (id) ON DELETE CASCADE,
    name TEXT NOT NULL,
    text TEXT NOT NULL,
    weights BLOB  -- what the default engine learnt from the file's examples
);

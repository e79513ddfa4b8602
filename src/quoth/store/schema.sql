CREATE TABLE library (revision INTEGER NOT NULL);
INSERT INTO library VALUES (0);

CREATE TABLE sources (
    id INTEGER PRIMARY KEY AUTOINCREMENT,  -- never reused: shared links hold it
    name TEXT NOT NULL,
    path TEXT NOT NULL UNIQUE,
    relative_path TEXT,  -- from the library's folder, for when both are moved together
    kind TEXT NOT NULL,
    state TEXT NOT NULL DEFAULT 'pending',
    stamp TEXT,  -- sizes and times of its files, which spare reading them again
    digest TEXT,  -- of the file that its words or rows came from
    language TEXT,
    duration REAL,
    warnings TEXT NOT NULL DEFAULT '[]',
    error TEXT,
    model TEXT,
    url TEXT,
    published INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX sources_by_digest ON sources (digest);

-- A table, an index or a column that is added to these files reaches older libraries by itself, when
-- FORMAT_VERSION is raised: see store/migrations.py. A new column needs a default, or must allow null.

CREATE TABLE library (revision INTEGER NOT NULL);
INSERT INTO library VALUES (0);

CREATE TABLE sources (  -- a place on disk, and what was last read there
    id INTEGER PRIMARY KEY AUTOINCREMENT,  -- never reused: shared links hold it
    name TEXT NOT NULL,
    path TEXT NOT NULL,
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
    published INTEGER NOT NULL DEFAULT 0,
    shown_in INTEGER UNIQUE REFERENCES sources ON DELETE CASCADE,  -- set for the words on a video's screen
    awaited TEXT,  -- JSON: the stamp and digest of the file that it was last to be made from
    reader TEXT,  -- the version of what read it; null while it must be read before it is used
    encoding TEXT,  -- if one was given for it
    edition INTEGER NOT NULL DEFAULT 0,
    captions TEXT,  -- of a recording, from its folder
    length REAL,  -- of the recording's own file, by which it is known again after it was encoded anew
    archive TEXT,  -- the export that it was unpacked from
    hidden_by_lms INTEGER NOT NULL DEFAULT 0,
    replaces TEXT  -- of an upload, the digest of the course's own file that it stands in for
);
CREATE INDEX sources_by_digest ON sources (digest);

CREATE TABLE unread (path TEXT PRIMARY KEY) WITHOUT ROWID;  -- teaching files that `add` passed over

CREATE TABLE sentences (
    source_id INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    first_word INTEGER NOT NULL,
    text TEXT NOT NULL,  -- its words, a space between each two
    details BLOB NOT NULL,  -- a record for each word: see store/words.py
    speaker TEXT,
    page INTEGER,
    opening REAL NOT NULL,
    closing REAL NOT NULL,
    PRIMARY KEY (source_id, first_word)
) WITHOUT ROWID;

CREATE TABLE originals (  -- of a corrected source, the sentences as they were read or heard
    source_id INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    first_word INTEGER NOT NULL,
    text TEXT NOT NULL,
    details BLOB NOT NULL,
    speaker TEXT,
    page INTEGER,
    opening REAL NOT NULL,
    closing REAL NOT NULL,
    PRIMARY KEY (source_id, first_word)
) WITHOUT ROWID;

CREATE TABLE corrections (id INTEGER PRIMARY KEY AUTOINCREMENT, old TEXT NOT NULL, new TEXT NOT NULL);

CREATE TABLE edits (  -- each place of a correction: see store/corrections.py
    correction_id INTEGER NOT NULL REFERENCES corrections ON DELETE CASCADE,
    source_id INTEGER NOT NULL REFERENCES sources,
    first_word INTEGER,  -- among the original words; null while its place is not among them
    end_word INTEGER,
    shown TEXT NOT NULL,
    text TEXT NOT NULL,
    anchor TEXT NOT NULL
);
CREATE INDEX edits_by_source ON edits (source_id, first_word);

-- The rest is derived from the sentences.

CREATE TABLE passages (
    id INTEGER PRIMARY KEY,  -- the source's id, then the passage's position: see store/passages.py
    first_word INTEGER NOT NULL,
    end_word INTEGER NOT NULL
);

CREATE VIRTUAL TABLE passage_terms USING fts5 (terms, tokenize = "ascii tokenchars '+#.'");

CREATE TABLE vectors (
    id INTEGER PRIMARY KEY AUTOINCREMENT,  -- never reused, so a shard cannot stand for newer vectors
    source_id INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    model TEXT NOT NULL,
    passages INTEGER NOT NULL,
    codes BLOB NOT NULL,  -- a little-endian float32 scale for each passage, then a row of int8 for each
    UNIQUE (source_id, model)
);
CREATE INDEX vectors_by_model ON vectors (model, source_id, passages);

CREATE TABLE shards (  -- the files of the approximate index: see store/shards.py
    id INTEGER PRIMARY KEY,
    label TEXT NOT NULL,
    file TEXT NOT NULL,
    size INTEGER NOT NULL,
    modified INTEGER NOT NULL,  -- while these two hold, the file is not read for its checksum
    checksum INTEGER NOT NULL,
    passages INTEGER NOT NULL
);

CREATE TABLE sharded (  -- apart from `vectors`, where changing a column would write the matrix again
    vector_id INTEGER PRIMARY KEY REFERENCES vectors ON DELETE CASCADE,
    shard_id INTEGER NOT NULL REFERENCES shards ON DELETE CASCADE
);

CREATE TABLE checkpoints (  -- the finished windows of recordings that are still being transcribed
    source_id INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    job TEXT NOT NULL,  -- the content and settings for which they hold
    window INTEGER NOT NULL,
    heard TEXT NOT NULL,
    PRIMARY KEY (source_id, job, window)
) WITHOUT ROWID;

CREATE TABLE lecturer_answers (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    question TEXT NOT NULL,
    text TEXT NOT NULL,  -- as typed, or the chosen words, by which they are found again in a changed source
    folder TEXT,
    source_id INTEGER REFERENCES sources ON DELETE SET NULL,
    first_word INTEGER,  -- null for a typed answer
    end_word INTEGER
);

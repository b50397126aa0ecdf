-- The imports that can be undone. A hand that the HUD followed has a NULL `import`.
CREATE TABLE imports (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    utc INTEGER NOT NULL, -- Unix time
    source TEXT NOT NULL,
    hands INTEGER NOT NULL
) STRICT;

ALTER TABLE texts ADD COLUMN import INTEGER;

-- Observed copies that the player's own copies replaced. Undoing that import restores them.
CREATE TABLE replaced_texts (
    hand INTEGER PRIMARY KEY,
    text TEXT NOT NULL,
    import INTEGER
) STRICT;

CREATE TABLE rejected_hands (
    id INTEGER PRIMARY KEY,
    hand INTEGER UNIQUE, -- NULL if the header has no readable number
    file TEXT, -- NULL for a stored hand that a later parser rejected
    line INTEGER,
    kind TEXT NOT NULL,
    cause TEXT NOT NULL,
    import INTEGER,
    text TEXT NOT NULL
) STRICT;
CREATE INDEX rejected_hands_by_location ON rejected_hands (file, line);
CREATE INDEX rejected_hands_by_kind ON rejected_hands (kind);

-- One row; see `ContentVersion`.
CREATE TABLE content_version (
    generation INTEGER NOT NULL,
    write_count INTEGER NOT NULL
) STRICT;
INSERT INTO content_version VALUES (random(), 0);

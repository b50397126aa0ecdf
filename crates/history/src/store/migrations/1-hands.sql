PRAGMA application_id = 0x52627264;

CREATE TABLE texts (
    hand INTEGER PRIMARY KEY, -- the site's hand number
    text TEXT NOT NULL
) STRICT;

CREATE TABLE notes (
    name TEXT PRIMARY KEY,
    note TEXT NOT NULL
) STRICT, WITHOUT ROWID;

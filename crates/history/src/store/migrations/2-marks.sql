-- The hands that the user has marked for review.
CREATE TABLE IF NOT EXISTS marks (
    hand INTEGER PRIMARY KEY
) STRICT;

-- Whether the HUD's reading of a hand agreed with its history; NULL for a part that was not read.
CREATE TABLE IF NOT EXISTS comparisons (
    id INTEGER PRIMARY KEY,
    look TEXT NOT NULL, -- the profile's name
    cards INTEGER,
    board INTEGER,
    button INTEGER,
    stacks INTEGER
) STRICT;

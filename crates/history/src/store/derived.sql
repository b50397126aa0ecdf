-- The tables that are derived from `texts`. They are rebuilt after the last migration.
-- Amounts are in hundredths.

DROP TABLE IF EXISTS files;
DROP TABLE IF EXISTS hands;
DROP TABLE IF EXISTS summaries;
DROP TABLE IF EXISTS games;
DROP TABLE IF EXISTS all_ins;
DROP TABLE IF EXISTS players;
DROP TABLE IF EXISTS results;
DROP TABLE IF EXISTS totals;

-- The `FileState` of each file at its last import, so that a follower skips unchanged files.
-- A rebuild empties it, so that the new parser reads every file again.
CREATE TABLE files (
    path BLOB PRIMARY KEY,
    length INTEGER NOT NULL,
    modified INTEGER NOT NULL,
    changed INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE hands (
    id INTEGER PRIMARY KEY,
    utc INTEGER NOT NULL, -- Unix time
    utc_offset INTEGER NOT NULL, -- of the player's clock, in seconds
    kind INTEGER NOT NULL, -- an index into GameKind::ALL
    size INTEGER NOT NULL, -- an index into TableSize::ALL
    big_blind INTEGER NOT NULL,
    has_hero INTEGER NOT NULL
) STRICT;

-- Blocks of packed `HandSummary` values.
CREATE TABLE summaries (
    id INTEGER PRIMARY KEY,
    day INTEGER NOT NULL, -- UTC days since 1970
    hands BLOB NOT NULL
) STRICT;
CREATE INDEX summaries_by_day ON summaries (day);

-- The number of hero's hands in each game.
CREATE TABLE games (
    game INTEGER PRIMARY KEY, -- Game::to_code
    hands INTEGER NOT NULL
) STRICT;

-- Hero's all-ins before the river.
CREATE TABLE all_ins (
    hand INTEGER PRIMARY KEY,
    expected REAL -- hero's expected net result; NULL until it is evaluated
) STRICT;

-- An id is never reused, since the HUD fetches new names by id.
CREATE TABLE players (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    hands INTEGER NOT NULL
) STRICT;

-- Each player's counts in each hand that has a hero. An index by player would make imports slower
-- as the database grows, so statistics by date or stakes scan this table.
CREATE TABLE results (
    hand INTEGER NOT NULL,
    player INTEGER NOT NULL,
    position INTEGER NOT NULL, -- an index into Position::ALL
    counts BLOB NOT NULL,
    PRIMARY KEY (hand, player)
) STRICT, WITHOUT ROWID;

-- The sums of `results`, so that a player's statistics take one lookup.
CREATE TABLE totals (
    player INTEGER NOT NULL,
    kind INTEGER NOT NULL,
    size INTEGER NOT NULL,
    position INTEGER NOT NULL,
    counts BLOB NOT NULL,
    PRIMARY KEY (player, kind, size, position)
) STRICT, WITHOUT ROWID;

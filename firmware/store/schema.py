"""The journal's tables, format by format."""

FORMAT = 2

FORMAT_1 = """
CREATE TABLE entries (id INTEGER PRIMARY KEY, game INTEGER NOT NULL, at REAL NOT NULL, body TEXT NOT NULL);
CREATE INDEX entries_by_game ON entries (game);
CREATE TABLE players (id INTEGER PRIMARY KEY, name TEXT, chips INTEGER NOT NULL DEFAULT 0);
CREATE TABLE results (
    game INTEGER PRIMARY KEY,
    ended_at REAL NOT NULL,
    outcome TEXT NOT NULL,
    moves TEXT NOT NULL
);
CREATE INDEX results_by_time ON results (ended_at);
CREATE TABLE tallies (
    player INTEGER PRIMARY KEY,
    games INTEGER NOT NULL,
    lost INTEGER NOT NULL,
    five_aces INTEGER NOT NULL,
    last_game INTEGER NOT NULL
);
PRAGMA user_version = 1;
"""

# It only adds, so a reader can lay it over a journal of format 1 as temporary tables.
# Two programs may both set out to apply it.
TO_FORMAT_2 = """
CREATE TABLE IF NOT EXISTS {schema}.changes (
    id INTEGER PRIMARY KEY,
    at REAL NOT NULL,
    what TEXT NOT NULL,
    game INTEGER NOT NULL,
    was TEXT,
    ended_at REAL,
    subject INTEGER
);
CREATE INDEX IF NOT EXISTS {schema}.changes_by_game ON changes (game);
CREATE INDEX IF NOT EXISTS {schema}.changes_by_time ON changes (at);
CREATE INDEX IF NOT EXISTS {schema}.changes_by_end ON changes (ended_at);
CREATE TABLE IF NOT EXISTS {schema}.chips (
    id INTEGER PRIMARY KEY,
    player INTEGER NOT NULL,
    at REAL,
    change INTEGER NOT NULL,
    balance INTEGER NOT NULL,
    why TEXT NOT NULL
);
CREATE INDEX IF NOT EXISTS {schema}.chips_by_player ON chips (player);
CREATE INDEX IF NOT EXISTS {schema}.chips_by_time ON chips (at);
CREATE TABLE IF NOT EXISTS {schema}.checksums (
    game INTEGER PRIMARY KEY,
    of_outcome INTEGER NOT NULL,
    of_moves INTEGER NOT NULL
);
INSERT INTO chips (player, change, balance, why)
    SELECT id, chips, chips, 'Carried over' FROM players WHERE chips AND NOT EXISTS (SELECT 1 FROM chips);
PRAGMA {schema}.user_version = 2;
"""

ADD_CHECKSUMS = """
INSERT OR IGNORE INTO checksums
    SELECT game, crc32(CAST(outcome AS BLOB)), crc32(CAST(moves AS BLOB)) FROM results
"""

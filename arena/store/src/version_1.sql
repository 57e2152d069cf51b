-- Version 1. A later version is reached from this one by a migration, and never by editing this.

CREATE TABLE tournaments (
    id       INTEGER PRIMARY KEY,
    name     TEXT NOT NULL UNIQUE,
    -- JSON: what its file said when it last ran, so that a change can be named.
    settings TEXT NOT NULL
);

CREATE TABLE games (
    id          INTEGER PRIMARY KEY,
    game        TEXT NOT NULL,
    seed        INTEGER NOT NULL,
    started_ms  INTEGER NOT NULL,
    tournament  INTEGER REFERENCES tournaments,
    -- Which game of its tournament this is. NULL once --redo has set it aside.
    fixture     TEXT,
    UNIQUE (tournament, fixture)
);

CREATE TABLE seats (
    game_id      INTEGER NOT NULL REFERENCES games,
    position     INTEGER NOT NULL,
    seat         TEXT NOT NULL,
    player       TEXT NOT NULL,
    score        TEXT NOT NULL CHECK (score IN ('win', 'draw', 'loss')),
    forfeit_kind TEXT,
    forfeit      TEXT,
    warning      TEXT,
    PRIMARY KEY (game_id, position)
) WITHOUT ROWID;

CREATE TABLE transcripts (
    game_id     INTEGER PRIMARY KEY REFERENCES games,
    final_board TEXT NOT NULL,
    -- Gzipped JSON lines, one for each question and its answer.
    exchanges   BLOB NOT NULL
);

-- Which version of a league's submission played. NULL for any other player.
ALTER TABLE seats ADD COLUMN version TEXT;

-- How long a player's moves took, and how long each should take. NULL means that there is no limit.
ALTER TABLE seats ADD COLUMN timed_moves INTEGER NOT NULL DEFAULT 0;
ALTER TABLE seats ADD COLUMN total_micros INTEGER NOT NULL DEFAULT 0;
ALTER TABLE seats ADD COLUMN longest_micros INTEGER NOT NULL DEFAULT 0;
ALTER TABLE seats ADD COLUMN allowed_micros INTEGER;
-- What the dice added to its chance of winning, if that was measured.
ALTER TABLE seats ADD COLUMN luck REAL NOT NULL DEFAULT 0;

-- The cap on its number of moves, if the game is a draw for reaching that.
ALTER TABLE games ADD COLUMN capped_at INTEGER;
-- Is equal for games with the same moves. Older games count as such if their last boards are equal.
ALTER TABLE games ADD COLUMN moves_hash INTEGER NOT NULL DEFAULT 0;
UPDATE games SET moves_hash = first_id
FROM (SELECT game_id, min(game_id) OVER (PARTITION BY final_board) AS first_id FROM transcripts)
WHERE id = game_id;

CREATE TABLE matches (
    id          INTEGER PRIMARY KEY,
    -- JSON: all that decides its games, so that the same command finds it again.
    settings    TEXT NOT NULL,
    seed        INTEGER NOT NULL,
    is_finished INTEGER NOT NULL DEFAULT 0
);
-- A match's games are stored in the order of its schedule.
ALTER TABLE games ADD COLUMN match_id INTEGER REFERENCES matches;
CREATE INDEX games_by_match ON games (match_id, id) WHERE match_id IS NOT NULL;

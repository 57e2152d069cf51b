-- What `turnwire review` has found of a game. Any row can be deleted, and is then made again.
CREATE TABLE reviews (
    game_id INTEGER NOT NULL REFERENCES games,
    player  TEXT NOT NULL,
    -- Names the engine and its nodes.
    method  TEXT NOT NULL,
    -- JSON, with an item for each of the player's seats.
    result  TEXT NOT NULL,
    PRIMARY KEY (game_id, player, method)
);

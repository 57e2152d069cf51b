-- The newest games of a player, or of a tournament, are found without reading the others.

CREATE INDEX seats_by_player ON seats (player, game_id);
CREATE INDEX games_by_tournament ON games (tournament, id) WHERE fixture IS NOT NULL;

-- Where a game was played, and that machine's speed. NULL unless a shard played it.
ALTER TABLE games ADD COLUMN machine TEXT;
ALTER TABLE games ADD COLUMN nodes_per_second INTEGER;

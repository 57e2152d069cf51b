-- Which version of a league's submission played. NULL for any other player.

ALTER TABLE seats ADD COLUMN version TEXT;

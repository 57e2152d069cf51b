//! The file that says what earns how many points.

use std::path::Path;
use std::str::FromStr;

use serde::Deserialize;
use toml::Spanned;
use turnwire_core::{Catalog, Game, UnexpectedValue, excerpt};
use turnwire_referee::ArenaError;
use turnwire_referee::toml_file::{Parsed, TomlFile};

const MAX_POINTS: f64 = 1_000_000.0;
const MAX_GAMES: u32 = 1000;

/// Each default level's engine and points, and then its games and wins for two seats and for four.
const DEFAULT_LEVELS: [(&str, u32, [u32; 2], [u32; 2]); 4] = [
    ("random", 15, [6, 5], [8, 4]),
    ("easy", 12, [6, 3], [8, 2]),
    ("medium", 10, [6, 2], [8, 2]),
    ("best", 3, [2, 1], [4, 1]),
];

/// The points for building, for each group of checks, and for wins against each level.
pub struct Rubric {
    file: TomlFile,
    pub(crate) build: f64,
    pub(crate) checks: CheckPoints,
    pub(crate) levels: Vec<Level>,
}

/// The games against one of our engines.
pub(crate) struct Level {
    engine_key: Spanned<String>,
    pub engine: String,
    pub games: u32,
    /// How many wins earn all the points.
    pub wins: u32,
    pub points: f64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RubricKeys {
    #[serde(default)]
    build: Parsed<Points>,
    #[serde(default)]
    checks: CheckPoints,
    #[serde(default)]
    level: Vec<LevelKeys>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct CheckPoints {
    pub messages: Parsed<Points>,
    pub rules: Parsed<Points>,
    pub games: Parsed<Points>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LevelKeys {
    engine: Spanned<String>,
    games: Spanned<Parsed<u32>>,
    wins: Option<Spanned<Parsed<u32>>>,
    points: Parsed<Points>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Points(pub f64);

impl FromStr for Points {
    type Err = UnexpectedValue;

    fn from_str(text: &str) -> Result<Self, UnexpectedValue> {
        match text.trim().parse() {
            Ok(points) if (0.0..=MAX_POINTS).contains(&points) => Ok(Self(points)),
            _ => Err(UnexpectedValue::new("points such as 10 or 2.5, from 0 to a million", text)),
        }
    }
}

impl Rubric {
    /// The default rubric as a file, for a game with this many seats.
    pub fn default_text(seats: usize) -> String {
        let mut tables = Vec::new();
        for (engine, points, of_two, of_four) in DEFAULT_LEVELS {
            let [games, wins] = if seats == 2 { of_two } else { of_four };
            tables.push(format!(
                "[[level]]\nengine = \"{engine}\"\ngames = {games}\nwins = {wins}\npoints = {points}"
            ));
        }
        include_str!("default_rubric.toml").to_owned() + &tables.join("\n\n")
    }

    /// The rubric at `path`, or else the default for a game with this many seats.
    pub fn read(path: Option<&Path>, seats: usize) -> Result<Self, ArenaError> {
        Self::parse(match path {
            Some(path) => TomlFile::read(path, path.display())?,
            None => TomlFile::from_text("the default rubric", Self::default_text(seats)),
        })
    }

    pub(crate) fn parse(file: TomlFile) -> Result<Self, ArenaError> {
        let RubricKeys { build: Parsed(Points(build)), checks, level } = file.parse()?;
        let mut rubric = Self { file, build, checks, levels: Vec::new() };
        for keys in level {
            let level = rubric.check_level(keys)?;
            rubric.levels.push(level);
        }

        let CheckPoints { messages, rules, games } = &rubric.checks;
        let has_check_points = [messages, rules, games].iter().any(|Parsed(points)| points.0 > 0.0);
        let has_level_points = rubric.levels.iter().any(|level| level.points > 0.0);
        if build == 0.0 && !has_check_points && !has_level_points {
            return Err(rubric.file.error("it gives no points. --print-rubric prints a start"));
        }
        Ok(rubric)
    }

    fn check_level(&self, keys: LevelKeys) -> Result<Level, ArenaError> {
        let engine = keys.engine.get_ref().trim().to_lowercase();
        if self.levels.iter().any(|earlier| earlier.engine == engine) {
            let problem = format!("an earlier level is {} too", excerpt(&engine));
            return Err(self.file.error_at(&keys.engine, problem));
        }

        let games = keys.games.get_ref().0;
        if !(1..=MAX_GAMES).contains(&games) {
            let problem = format!("a level has 1 to {MAX_GAMES} games");
            return Err(self.file.error_at(&keys.games, problem));
        }
        let wins_key = keys.wins.as_ref().unwrap_or(&keys.games);
        let wins = wins_key.get_ref().0;
        if !(1..=games).contains(&wins) {
            return Err(self
                .file
                .error_at(wins_key, format!("this level allows 1 to {games} wins")));
        }

        let Parsed(Points(points)) = keys.points;
        Ok(Level { engine_key: keys.engine, engine, games, wins, points })
    }

    /// Checks that the game has each engine that a level names.
    pub fn check_engines<G: Game>(&self, catalog: &Catalog<G>) -> Result<(), ArenaError> {
        for level in &self.levels {
            let engine = catalog.engine(&level.engine);
            engine.map_err(|error| self.file.error_at(&level.engine_key, error))?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refusal(text: &str) -> String {
        Rubric::parse(TomlFile::from_text("r", text.to_owned())).err().unwrap().to_string()
    }

    #[test]
    fn a_wrong_rubric_is_refused_with_its_line() {
        let level = "[[level]]\nengine = 'easy'\ngames = 4\npoints = 1\n";
        for (text, expected) in [
            ("", "r: it gives no points"),
            ("build = -1", "r, line 1, at 'build = -1': expected points"),
            ("build = nan", "r, line 1, at 'build = nan': expected points"),
            ("[checks]\nrulez = 1", "r, line 2, at 'rulez = 1': unknown field"),
            (&format!("{level}wins = 5"), "r, line 5, at 'wins = 5': this level allows 1 to 4"),
            (&level.replace('4', "0"), "r, line 3, at 'games = 0': a level has 1 to"),
            (&level.repeat(2), "r, line 6, at 'engine = 'easy'': an earlier level"),
        ] {
            assert!(refusal(text).starts_with(expected), "{}", refusal(text));
        }
    }
}

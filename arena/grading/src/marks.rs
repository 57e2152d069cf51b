//! Turns a submission's results into points, by a rubric.

use turnwire_referee::check::{Finding, Status, StepGroup};
use turnwire_referee::toml_file::Parsed;
use turnwire_submissions::Submission;

use crate::results::{PlayedGame, Results};
use crate::rubric::{Level, Points, Rubric};

/// A submission with its results and its marks.
pub struct Graded<'a> {
    /// Whose they are.
    pub submission: &'a Submission,
    /// The version that was graded, unless the submission could not be read.
    pub version: Option<&'a str>,
    /// What it did.
    pub results: Results,
    /// What that earns.
    pub marks: Marks,
}

/// One submission's points.
#[derive(Clone)]
pub struct Marks {
    /// The build, each group of checks, and each level.
    pub parts: Vec<Part>,
}

/// One line of a rubric, and what a submission has earned of it.
#[derive(Clone)]
pub struct Part {
    /// One word, which heads its column.
    pub name: String,
    /// What the feedback calls it.
    pub title: String,
    /// What the submission did, such as `3 of 4 steps passed`.
    pub summary: String,
    /// The points that it has earned, to two decimal places.
    pub earned: f64,
    /// The most that it could have earned.
    pub points: f64,
    /// The checks that it stands for, if any.
    pub group: Option<StepGroup>,
    /// For a level, the wins, with each draw as part of one.
    pub wins: Option<f64>,
}

impl Marks {
    pub(crate) fn new(results: &Results, rubric: &Rubric) -> Self {
        let checks = &rubric.checks;
        let mut parts = vec![build_part(results, rubric.build)];
        for (group, name, title, Parsed(Points(points))) in [
            (StepGroup::Messages, "messages", "Answers each message", checks.messages),
            (StepGroup::Rules, "rules", "Keeps each rule", checks.rules),
            (StepGroup::Games, "games", "Plays whole games", checks.games),
        ] {
            let part = Part::new(name, title, points);
            parts.push(check_part(part, group, &results.checks));
        }
        parts.extend(rubric.levels.iter().map(|level| level_part(level, &results.games)));
        Self { parts }
    }

    /// The points that the submission has earned.
    pub fn earned(&self) -> f64 {
        round(self.parts.iter().map(|part| part.earned).sum())
    }

    /// The mark, from 0 to 100.
    pub fn score(&self) -> f64 {
        let total: f64 = self.parts.iter().map(|part| part.points).sum();
        round(100.0 * self.earned() / total).min(100.0)
    }
}

impl Part {
    fn new(name: &str, title: &str, points: f64) -> Self {
        Self {
            name: name.to_owned(),
            title: title.to_owned(),
            summary: "not tried".to_owned(),
            earned: 0.0,
            points,
            group: None,
            wins: None,
        }
    }

    fn earning(self, share: f64, summary: String) -> Self {
        Self { earned: round(self.points * share), summary, ..self }
    }
}

fn build_part(results: &Results, points: f64) -> Part {
    let part = Part::new("build", "Builds", points);
    match results.is_built {
        true => part.earning(1.0, "yes".to_owned()),
        false => part.earning(0.0, "no".to_owned()),
    }
}

/// A warning costs nothing. A step that was skipped because the player stopped answering does.
fn check_part(mut part: Part, group: StepGroup, checks: &[Finding]) -> Part {
    part.group = Some(group);
    let steps: Vec<&Finding> = checks.iter().filter(|step| step.group == Some(group)).collect();
    if steps.is_empty() {
        return part;
    }
    let is_passed = |step: &&&Finding| matches!(step.status, Status::Passed | Status::Warned);
    let passed = steps.iter().filter(is_passed).count();
    let summary = format!("{passed} of {} steps passed", steps.len());
    part.earning(passed as f64 / steps.len() as f64, summary)
}

fn level_part(level: &Level, games: &[PlayedGame]) -> Part {
    let mut part = Part::new(&level.engine, &format!("Beats {}", level.engine), level.points);
    let games: Vec<&PlayedGame> =
        games.iter().filter(|game| game.level.as_ref() == Some(&level.engine)).collect();
    let wins = games.iter().fold(0.0, |wins, game| wins + share_of_win(game));
    part.wins = Some(wins);
    if games.is_empty() {
        return part;
    }

    let mut summary = format!("won {wins} of {}, and needs {}", level.games, level.wins);
    if games.len() < level.games as usize {
        summary += ". After two timeouts in a row, the rest were not played";
    }
    part.earning((wins / f64::from(level.wins)).min(1.0), summary)
}

fn share_of_win(game: &PlayedGame) -> f64 {
    game.own_seat().score.points(game.record.seats.len())
}

fn round(points: f64) -> f64 {
    (points * 100.0).round() / 100.0
}

impl Graded<'_> {
    /// Why the grading ended early, or else the first failure, in one line.
    pub(crate) fn first_problem(&self) -> Option<String> {
        let Results { problem, checks, games, .. } = &self.results;
        let failed_step = checks
            .iter()
            .find(|step| step.has_failed())
            .map(|step| format!("{}: {}", step.name, step.problem.as_deref().unwrap_or_default()));
        let forfeit = games.iter().find_map(|game| {
            Some(format!("{}: {}", game.title, game.own_seat().forfeit.as_ref()?.reason))
        });
        let text = problem.clone().or(failed_step).or(forfeit)?;
        text.lines().next().map(str::to_owned)
    }
}

//! One submission's marks as the `results.json` of Gradescope's autograder specification.

use serde::Serialize;
use turnwire_referee::check::{Finding, Status};

use crate::marks::{Graded, Part};
use crate::results::{PlayedGame, Results};

/// Gradescope would otherwise read some of a program's output as HTML.
const PLAIN_TEXT: &str = "text";

#[derive(Serialize)]
struct GradescopeResults<'a> {
    score: f64,
    output: &'a str,
    output_format: &'static str,
    test_output_format: &'static str,
    test_name_format: &'static str,
    tests: Vec<Test<'a>>,
    leaderboard: Vec<LeaderboardColumn>,
}

#[derive(Serialize)]
struct Test<'a> {
    name: &'a str,
    number: String,
    score: f64,
    max_score: f64,
    output: String,
}

#[derive(Serialize)]
struct LeaderboardColumn {
    name: String,
    value: f64,
}

/// The JSON, with a test for each part of the rubric. Its score is in the rubric's points.
pub fn gradescope_results(graded: &Graded<'_>) -> String {
    let Graded { marks, results, .. } = graded;
    let mut tests = Vec::new();
    let mut leaderboard =
        vec![LeaderboardColumn { name: "Score".to_owned(), value: marks.score() }];
    for (number, part) in (1..).zip(&marks.parts) {
        tests.push(Test {
            name: &part.title,
            number: format!("{number}"),
            score: part.earned,
            max_score: part.points,
            output: explain(part, results),
        });
        if let Some(value) = part.wins {
            leaderboard
                .push(LeaderboardColumn { name: format!("Wins against {}", part.name), value });
        }
    }

    let json = GradescopeResults {
        score: marks.earned(),
        output: results.problem.as_deref().unwrap_or_default(),
        output_format: PLAIN_TEXT,
        test_output_format: PLAIN_TEXT,
        test_name_format: PLAIN_TEXT,
        tests,
        leaderboard,
    };
    serde_json::to_string_pretty(&json).expect("marks have a form in JSON")
}

fn explain(part: &Part, results: &Results) -> String {
    let mut paragraphs = vec![part.summary.clone()];
    if part.group.is_some() {
        let steps = results.checks.iter().filter(|step| step.group == part.group);
        paragraphs.extend(steps.filter_map(explain_step));
    } else if part.wins.is_some() {
        let games = results.games.iter().filter(|game| game.level.as_ref() == Some(&part.name));
        paragraphs.push(games.map(explain_game).collect::<Vec<_>>().join("\n"));
    } else if !results.is_built {
        paragraphs.extend(results.output.first().map(|section| section.text.clone()));
    }
    paragraphs.join("\n\n")
}

fn explain_step(step: &Finding) -> Option<String> {
    let label = match step.status {
        Status::Failed => "FAIL",
        Status::Warned => "warn",
        Status::Passed | Status::Skipped => return None,
    };
    Some(format!("{label} {}\n{}", step.name, step.details()))
}

fn explain_game(game: &PlayedGame) -> String {
    let seat = game.own_seat();
    match &seat.forfeit {
        Some(forfeit) => format!("{}: forfeit, {}", game.title, forfeit.reason),
        None => format!("{}: {}", game.title, seat.score),
    }
}

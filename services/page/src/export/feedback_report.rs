//! The body of a student's feedback. All that a student has written goes through [`text`].

use quick_xml::escape::escape;
use turnwire_analysis::{REPORT_LENGTH, ReportBuilder, ReportRow};
use turnwire_core::printable;
use turnwire_grading::{Graded, OutputSection, Part, PlayedGame, Results};
use turnwire_referee::Score;
use turnwire_referee::check::{Finding, Status};

const MAX_OPEN_FAILURES: usize = 3;

/// The marks, the checks, the games and the program's output, as HTML.
pub(super) fn report(graded: &Graded<'_>, game: &str) -> String {
    let Graded { submission, version, results, marks } = graded;
    let names = text(&submission.student_names());
    let mut facts = format!("A player for {game}, handed in as {}", submission.name);
    if let Some(version) = version {
        facts += &format!(", version {version}");
    }

    let mut html = format!("<h1><bdi>{names}</bdi>: {} of 100</h1>\n", marks.score());
    html += &format!("<p class=\"subtitle\">{}</p>\n", text(&facts));
    if let Some(problem) = &results.problem {
        html += &format!("<p class=\"notice fault\">{}</p>\n", text(&sentence(problem)));
    }
    html += &table(&["Part", "Result", "Points"], marks.parts.iter().map(part_row));
    html += &checks_section(&results.checks);
    html += &review_section(&results.games);
    html += &games_section(&results.games);
    html + &output_section(results)
}

/// `untrusted` as HTML that shows it and does nothing else. Its lines and tabs are kept.
pub(super) fn text(untrusted: &str) -> String {
    let lines: Vec<String> =
        untrusted.lines().map(|line| printable(&line.replace('\t', "    "))).collect();
    escape(lines.join("\n")).into_owned()
}

fn sentence(words: &str) -> String {
    let mut characters = words.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}

fn table(headers: &[&str], rows: impl Iterator<Item = String>) -> String {
    table_of_class("", headers, rows)
}

fn table_of_class(class: &str, headers: &[&str], rows: impl Iterator<Item = String>) -> String {
    let headers: String = headers.iter().map(|header| format!("<th>{header}</th>")).collect();
    let rows: String = rows.collect();
    format!(
        "<div class=\"card scroll\"><table class=\"{class}\"><thead><tr>{headers}</tr></thead>\n\
         <tbody>{rows}</tbody></table></div>\n"
    )
}

fn tag(class: &str, label: &str) -> String {
    format!("<span class=\"tag {class}\">{}</span>", text(label))
}

/// A heading that opens to show `content`. `summary` is HTML, and `content` is not.
fn folding_text(summary: &str, content: &str, is_open: bool) -> String {
    let open = if is_open { " open" } else { "" };
    // A browser drops the first line break of a `pre`, and a board may begin with spaces.
    format!(
        "<details class=\"card\"{open}><summary>{summary}</summary><pre>\n{}</pre></details>\n",
        text(content)
    )
}

fn part_row(part: &Part) -> String {
    let class = match part.earned {
        earned if earned >= part.points => "win",
        0.0 => "forfeit",
        _ => "warning",
    };
    format!(
        "<tr><td class=\"strong\">{}</td><td>{}</td><td class=\"narrow\">{}</td></tr>\n",
        text(&part.title),
        text(&part.summary),
        tag(class, &format!("{} of {}", part.earned, part.points)),
    )
}

fn checks_section(steps: &[Finding]) -> String {
    if steps.is_empty() {
        return String::new();
    }
    let mut html = "<h2>Checks</h2>\n".to_owned();
    html +=
        "<p class=\"subtitle\">You can run them yourself, with <code>turnwire check</code>.</p>\n";

    let mut shown_failures = 0;
    for (index, step) in steps.iter().enumerate() {
        let label = match step.status {
            Status::Failed => tag("forfeit", "failed"),
            Status::Warned => tag("warning", "warning"),
            Status::Passed | Status::Skipped => continue,
        };
        // One fault often fails many steps, so only the first few are open.
        let is_repeat = steps[..index].iter().any(|earlier| earlier.has_same_cause_as(step));
        let is_open = step.has_failed() && !is_repeat && shown_failures < MAX_OPEN_FAILURES;
        shown_failures += usize::from(is_open);
        html += &folding_text(&format!("{label} {}", text(&step.name)), &step.details(), is_open);
    }

    html += &list_of_steps(steps, Status::Skipped, tag("", "skipped"));
    html + &list_of_steps(steps, Status::Passed, tag("win", "passed"))
}

fn list_of_steps(steps: &[Finding], status: Status, label: String) -> String {
    let mut lines = Vec::new();
    for step in steps.iter().filter(|step| step.status == status) {
        lines.push(match &step.problem {
            Some(reason) => format!("{}: {reason}", step.name),
            None => step.name.clone(),
        });
    }
    if lines.is_empty() {
        return String::new();
    }
    folding_text(
        &format!("{label} {} of {} steps", lines.len(), steps.len()),
        &lines.join("\n"),
        false,
    )
}

/// What `turnwire review` says of its games. Each move leads to its replay.
fn review_section(games: &[PlayedGame]) -> String {
    let mut builder = ReportBuilder::default();
    for (number, game) in (1..).zip(games) {
        if let Some(review) = &game.review {
            builder.add(number, review.clone());
        }
    }

    let mut html = String::new();
    for part in builder.finish(REPORT_LENGTH).tables() {
        if !part.rows.is_empty() {
            html += &format!("<h2>{}</h2>\n", part.title);
            html += &format!("<p class=\"subtitle\">{}</p>\n", text(&part.explanation));
            let rows = part.rows.iter().map(|row| review_row(part.headers, row));
            html += &table_of_class("stacked", part.headers, rows);
        }
    }
    html
}

fn review_row(headers: &[&str], row: &ReportRow) -> String {
    let mut cells: Vec<String> = row.cells.iter().map(|cell| text(cell)).collect();
    if let Some((game, number)) = row.stored_move {
        cells[0] = format!("<a href=\"#replay-{game}/{number}\">{}</a>", cells[0]);
    }
    let cell = |(header, content)| format!("<td data-label=\"{header}\">{content}</td>");
    format!("<tr>{}</tr>\n", String::from_iter(headers.iter().zip(cells).map(cell)))
}

fn games_section(games: &[PlayedGame]) -> String {
    if games.is_empty() {
        return String::new();
    }
    let rows = (1..).zip(games).map(|(number, game)| game_row(number, game));
    "<h2>Replays</h2>\n".to_owned() + &table(&["Game", "Result"], rows)
}

fn game_row(number: usize, game: &PlayedGame) -> String {
    let seat = game.own_seat();
    let result = match (&seat.forfeit, seat.score) {
        (Some(forfeit), _) => format!("{} {}", tag("forfeit", "forfeit"), text(&forfeit.reason)),
        (None, Score::Win) => tag("win", "won"),
        (None, Score::Draw) => tag("draw", "draw"),
        (None, Score::Loss) => tag("", "lost"),
    };
    format!(
        "<tr id=\"game-{number}\"><td class=\"narrow\"><a href=\"#replay-{number}\">{}</a></td>\
         <td>{result}</td></tr>\n",
        text(&sentence(&game.title))
    )
}

fn output_section(results: &Results) -> String {
    if results.output.is_empty() {
        return String::new();
    }
    let mut html = "<h2>What your program printed</h2>\n".to_owned();
    for (index, OutputSection { title, text: printed }) in results.output.iter().enumerate() {
        let explains_problem = index == 0 && results.problem.is_some();
        html += &folding_text(&text(&sentence(title)), printed, explains_problem);
    }
    html
}

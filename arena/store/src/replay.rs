//! Stored games, for people and for programs.

use std::io::{self, Write};
use std::time::{Duration, SystemTime};

use serde::Serialize;
use turnwire_core::{Question, Wire, printable};
use turnwire_referee::{Exchange, GameRecord, MessageDecoder, SeatRecord, columns};

use crate::StoredGame;

/// A line for each game: its number, and who won.
pub fn list(games: &[StoredGame]) -> String {
    let row = |StoredGame { id, tournament, record }: &StoredGame| {
        let seats: Vec<String> =
            record.seats.iter().map(|seat| format!("{} ({})", seat.player, result(seat))).collect();
        [
            id.to_string(),
            started(record),
            record.game.clone(),
            tournament.clone().unwrap_or_default(),
            seats.join(", "),
        ]
    };
    columns(["number", "started", "game", "tournament", "players"], games.iter().map(row))
}

fn result(seat: &SeatRecord) -> String {
    seat.forfeit
        .as_ref()
        .map_or_else(|| seat.score.to_string(), |forfeit| format!("forfeit: {}", forfeit.kind))
}

fn started(record: &GameRecord) -> String {
    humantime::format_rfc3339_seconds(
        SystemTime::UNIX_EPOCH + Duration::from_millis(record.started_ms),
    )
    .to_string()
}

/// Writes each board and the move that was made on it, and the `raw` messages if they are wanted.
pub fn show<G: Wire>(game: &StoredGame, raw: bool, out: &mut impl Write) -> io::Result<()> {
    let record = &game.record;
    writeln!(
        out,
        "game {}: {}, seed {}, started {}",
        game.id,
        G::NAME,
        record.seed,
        started(record)
    )?;
    let mut decoder = MessageDecoder::<G>::new();
    for (number, exchange) in (1..).zip(&record.exchanges) {
        let Exchange { seat, sent, received, micros, answer, warning, fault, output } = exchange;
        let (seat, took) = (printable(seat), Duration::from_micros(*micros));
        match decoder.question(exchange) {
            Some(Question::Notify(_))
                if !G::ACKNOWLEDGES_NOTIFICATIONS && !raw && fault.is_none() =>
            {
                continue;
            }
            Some(question @ (Question::Choose(_) | Question::Notify(_))) => {
                writeln!(out, "\n{question}")?
            }
            _ => writeln!(out)?,
        }
        writeln!(
            out,
            "{number}. {seat}, after {took:.1?}: {}",
            printable(answer.as_deref().unwrap_or("no answer"))
        )?;
        let [sent, received] =
            [sent, received].map(|message| Some(message).filter(|_| raw || fault.is_some()));
        for (label, text) in [
            ("sent", sent),
            ("received", received),
            ("warning", warning.as_ref()),
            ("FAULT", fault.as_ref()),
        ] {
            text.map_or(Ok(()), |text| writeln!(out, "   {label}: {}", printable(text)))?;
        }
        for line in output.iter().flat_map(|output| output.lines()) {
            writeln!(out, "   | {}", printable(line))?;
        }
    }
    writeln!(out)?;
    record.final_board.lines().try_for_each(|line| writeln!(out, "{}", printable(line)))?;
    let row = |seat: &SeatRecord| {
        let reason = seat.forfeit.as_ref().map(|forfeit| forfeit.reason.clone());
        [seat.seat.clone(), seat.player.clone(), seat.score.to_string(), reason.unwrap_or_default()]
    };
    writeln!(
        out,
        "\n{}",
        columns(["seat", "player", "result", "forfeit"], record.seats.iter().map(row))
    )
}

/// Writes one JSON line for the game, and then one for each exchange.
pub fn export(game: &StoredGame, out: &mut impl Write) -> io::Result<()> {
    #[derive(Serialize)]
    struct Heading<'a> {
        format: u32,
        id: i64,
        tournament: &'a Option<String>,
        #[serde(flatten)]
        record: &'a GameRecord,
    }
    let heading =
        Heading { format: 1, id: game.id, tournament: &game.tournament, record: &game.record };
    writeln!(out, "{}", serde_json::to_string(&heading)?)?;
    game.record
        .exchanges
        .iter()
        .try_for_each(|exchange| writeln!(out, "{}", serde_json::to_string(exchange)?))
}

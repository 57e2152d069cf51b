//! Converts games to and from the messages of `turnwire.results.v1`.

use std::time::Duration;

use turnwire_core::excerpt;
use turnwire_proto::results::v1;
use turnwire_referee::{Forfeit, GameRecord, Machine, Score, SeatRecord, ThinkingTime};
use turnwire_store::TournamentGame;

/// The start of the year 10000, which no date that we print can reach.
const END_OF_TIME_MS: u64 = 253_402_300_800_000;
/// The limit on a name or a reason, which pages and logs show.
const MAX_TEXT_BYTES: usize = 64 * 1024;

/// Why a message is no game.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it all")]
pub enum InvalidGame {
    #[error("a seat has no score")]
    NoScore,
    #[error("{} is no kind of forfeit", excerpt(.0))]
    ForfeitKind(String),
    #[error("started_ms is after the year 9999")]
    StartTime,
    #[error("a name, a warning or a reason has more than {MAX_TEXT_BYTES} bytes")]
    LongText,
}

/// The message for `game`.
pub fn write_game(game: TournamentGame) -> v1::Game {
    let TournamentGame { id, label, record, messages } = game;
    let write_machine = |Machine { name, nodes_per_second }| v1::Machine { name, nodes_per_second };
    v1::Game {
        id,
        fixture: label,
        game: record.game,
        seed: record.seed,
        started_ms: record.started_ms,
        seats: record.seats.into_iter().map(write_seat).collect(),
        final_board: record.final_board,
        capped_at: record.capped_at,
        moves_hash: record.moves_hash,
        machine: record.machine.map(write_machine),
        messages,
    }
}

fn write_seat(record: SeatRecord) -> v1::Seat {
    let score = match record.score {
        Score::Loss => v1::Score::Loss,
        Score::Draw => v1::Score::Draw,
        Score::Win => v1::Score::Win,
    };
    let write_forfeit = |Forfeit { kind, reason }| v1::Forfeit {
        kind: kind.to_string(),
        reason: shortened(reason),
    };
    let micros = |time: Duration| time.as_micros() as u64;
    v1::Seat {
        seat: record.seat,
        player: record.player,
        score: score.into(),
        forfeit: record.forfeit.map(write_forfeit),
        warning: record.warning.map(shortened),
        version: record.version,
        timed_moves: record.thinking.moves,
        total_micros: micros(record.thinking.total),
        longest_micros: micros(record.thinking.longest),
        allowed_micros: record.thinking.allowed.map(micros),
    }
}

/// A reason may quote an entrant, who must not be able to have its own loss refused.
fn shortened(mut text: String) -> String {
    text.truncate(text.floor_char_boundary(MAX_TEXT_BYTES));
    text
}

/// The game in `message`. Its messages are not looked at.
pub fn read_game(message: v1::Game) -> Result<TournamentGame, InvalidGame> {
    if message.started_ms >= END_OF_TIME_MS {
        return Err(InvalidGame::StartTime);
    }
    let record = GameRecord {
        game: message.game,
        seed: message.seed,
        started_ms: message.started_ms,
        seats: message.seats.into_iter().map(read_seat).collect::<Result<_, _>>()?,
        final_board: message.final_board,
        capped_at: message.capped_at,
        machine: message.machine.map(read_machine).transpose()?,
        moves_hash: message.moves_hash,
        exchanges: Vec::new(),
    };
    Ok(TournamentGame {
        id: message.id,
        label: message.fixture,
        record,
        messages: message.messages,
    })
}

fn read_seat(message: v1::Seat) -> Result<SeatRecord, InvalidGame> {
    let score = match message.score() {
        v1::Score::Unspecified => return Err(InvalidGame::NoScore),
        v1::Score::Loss => Score::Loss,
        v1::Score::Draw => Score::Draw,
        v1::Score::Win => Score::Win,
    };
    Ok(SeatRecord {
        seat: message.seat,
        player: message.player,
        score,
        forfeit: message.forfeit.map(read_forfeit).transpose()?,
        warning: message.warning.map(read_text).transpose()?,
        version: message.version,
        thinking: ThinkingTime {
            moves: message.timed_moves,
            total: Duration::from_micros(message.total_micros),
            longest: Duration::from_micros(message.longest_micros),
            allowed: message.allowed_micros.map(Duration::from_micros),
        },
        luck: 0.0,
    })
}

fn read_forfeit(message: v1::Forfeit) -> Result<Forfeit, InvalidGame> {
    let kind = message.kind.parse().map_err(|_| InvalidGame::ForfeitKind(message.kind))?;
    Ok(Forfeit { kind, reason: read_text(message.reason)? })
}

fn read_machine(message: v1::Machine) -> Result<Machine, InvalidGame> {
    Ok(Machine { name: read_text(message.name)?, nodes_per_second: message.nodes_per_second })
}

fn read_text(text: String) -> Result<String, InvalidGame> {
    if text.len() > MAX_TEXT_BYTES { Err(InvalidGame::LongText) } else { Ok(text) }
}

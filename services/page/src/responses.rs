//! The JSON that the page receives. `assets/responses.js` has the same types for JavaScript.

use std::convert::Infallible;
use std::fmt::Display;

use axum::body::Body;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use futures_util::{Stream, StreamExt};
use serde::Serialize;
use turnwire_analysis::ReportTable;
use turnwire_competition::tournament::{ExtraColumn, HeadToHead, Standings};
use turnwire_core::{Comment, Picture, Point, Scene, Sprite};
use turnwire_referee::{Forfeit, GameRecord, Score, SeatRecord};
use turnwire_store::StoredGame;
use turnwire_tables::{GameProgress, LiveGame};

/// All that is needed to draw any board of one game.
#[derive(Serialize)]
pub(crate) struct BoardLayout {
    pub game: &'static str,
    seats: &'static [&'static str],
    /// The empty board as an SVG document, which also defines the shapes of the pieces.
    backdrop: String,
    spots: Vec<SpotView>,
    /// [`Picture`] explains these three.
    rules: &'static [&'static str],
    legend: &'static [(&'static str, &'static str)],
    shape_size: i32,
}

/// A rectangle of the board that a person can pick.
#[derive(Serialize)]
struct SpotView {
    name: String,
    /// Its middle.
    at: Point,
    size: Point,
}

/// What stands on the board. [`Scene`] explains the fields.
#[derive(Serialize)]
pub(crate) struct SceneView {
    pieces: Vec<Sprite>,
    props: Vec<Sprite>,
    trails: Vec<[Point; 2]>,
}

/// What the page offers for one game, such as Tablut.
#[derive(Serialize)]
pub(crate) struct GameInfo {
    #[serde(flatten)]
    pub layout: BoardLayout,
    /// The engines and the strategy that a person can play against.
    pub opponents: Vec<String>,
    /// The name of the user's own strategy, if one is configured.
    pub strategy: Option<String>,
    /// What the editor can put on the board. `None` if the game has no analysis board.
    pub tools: Option<Vec<ToolView>>,
    /// The ports that a program can dial to play against a person, if any are open.
    pub ports: Option<Vec<u16>>,
    pub example: ExampleMessage,
}

/// Something that the editor can put on the board.
#[derive(Serialize)]
pub(crate) struct ToolView {
    pub name: String,
    pub shape: Option<String>,
}

/// A request for a move, and its board.
#[derive(Default, Serialize)]
pub(crate) struct ExampleMessage {
    pub message: Option<String>,
    pub scene: Option<SceneView>,
}

/// A live or stored game, without its moves.
#[derive(Clone, Serialize)]
pub(crate) struct GameSummary {
    /// The id of a live game, or the number of a stored one.
    id: String,
    /// Its number in the store, once it is there.
    number: Option<i64>,
    game: String,
    /// Where a live game is played, or the tournament of a stored one.
    place: Option<String>,
    started_ms: u64,
    seats: Vec<SeatRecord>,
    is_scored: bool,
    is_over: bool,
    #[serde(flatten)]
    live_status: Option<LiveStatus>,
}

/// The fields that only a live game has. [`GameProgress`] explains them.
#[derive(Clone, Serialize)]
struct LiveStatus {
    note: Option<String>,
    turn: Option<u64>,
}

/// One page of the stored games, the newest first.
#[derive(Serialize)]
pub(crate) struct GameList {
    pub games: Vec<GameSummary>,
    pub has_more: bool,
}

/// A game's summary, and its frames since the previous update.
#[derive(Serialize)]
pub(crate) struct GameUpdate {
    #[serde(flatten)]
    pub summary: GameSummary,
    pub frames: Vec<FrameView>,
}

/// One step in the replay of a game.
#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum FrameView {
    /// A board that no earlier frame led to, such as the first.
    NewBoard { text: &'static str, sent: String, scene: SceneView },
    /// A question and its answer, with the board after it.
    Exchange {
        seat: String,
        text: String,
        sent: String,
        received: String,
        micros: u64,
        warning: Option<String>,
        fault: Option<String>,
        scene: Option<SceneView>,
        /// Set if the player was asked for a move.
        #[serde(flatten)]
        as_move: Option<Box<MoveView>>,
    },
}

/// What a frame has only if it is a move.
#[derive(Serialize)]
pub(crate) struct MoveView {
    /// Counted from 1.
    pub number: usize,
    /// [`turnwire_core::NotatedMove`] explains these three.
    pub position: Option<String>,
    pub played: Option<String>,
    pub reason_for_end: Option<&'static str>,
    #[serde(flatten)]
    pub comment: Comment,
}

/// A move that the engine suggests, and the board after it.
#[derive(Serialize)]
pub(crate) struct SuggestedMove {
    pub text: String,
    pub scene: Option<SceneView>,
}

/// One line of a stream. The page stops reading at an error.
#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum OrError<T> {
    Line(T),
    Error { error: String },
}

/// One line in the stream of a review of all of a player's games.
#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum PlayerReviewLine {
    Progress { done: usize, total: usize },
    Report { games: usize, summary: String, tables: Vec<ReportTable> },
}

/// The engine's opinion of one move.
#[derive(Serialize)]
pub(crate) struct MoveReview {
    /// The index of the move's frame.
    pub frame: usize,
    /// Each seat's chance of winning after the move.
    pub chances: Option<Vec<f64>>,
    /// How much lower the mover's chance is than after `best`.
    pub loss: Option<f64>,
    pub is_best: bool,
    pub best: SuggestedMove,
}

/// A seat that a person has been given.
#[derive(Serialize)]
pub(crate) struct TakenSeat {
    /// The id of the live game, with which anyone can watch it.
    pub id: String,
    /// The secret that is needed to move.
    pub key: String,
}

/// The response to an action of a seated person.
#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum ActionResult {
    NextPick(NextPick),
    Hint(SuggestedMove),
    /// The braces make this `{}` in JSON, where a unit variant would be `null`.
    Done {},
}

/// A move that needs another pick, from among the spots in `options`.
#[derive(Serialize)]
pub(crate) struct NextPick {
    pub scene: SceneView,
    pub prompt: String,
    pub options: Vec<usize>,
}

/// The response to a pasted message.
#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum PasteResult {
    Read(Box<PasteReport>),
    Unreadable { game: &'static str, problem: String },
}

/// What a pasted message asks, and how it is answered.
#[derive(Serialize)]
pub(crate) struct PasteReport {
    pub game: &'static str,
    /// The seat that is to move, if the message tells.
    pub seat: Option<&'static str>,
    pub scene: Option<SceneView>,
    /// The question in one line.
    pub text: Option<String>,
    /// Its position in the game's notation, if it asks for a move.
    pub position: Option<String>,
    pub ours: OurAnswer,
    pub reply: Option<ReplyVerdict>,
}

/// Our engine's answer to a pasted message.
#[derive(Serialize)]
pub(crate) struct OurAnswer {
    pub text: String,
    /// The answer as it would be on the wire.
    pub message: String,
    pub scene: Option<SceneView>,
}

/// What the referee would say of a pasted reply.
#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum ReplyVerdict {
    Unreadable { fault: String },
    Read { text: String, fault: Option<String>, warning: Option<String>, scene: Option<SceneView> },
}

/// A tournament's standings, with its cross-table.
#[derive(Serialize)]
pub(crate) struct StandingsView {
    #[serde(flatten)]
    standings: Standings,
    /// How often each row's player finished behind, level with and ahead of each column's.
    cross: Vec<Vec<Option<HeadToHead>>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    extra_columns: Vec<ExtraColumn>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: Vec<String>,
}

/// The data inside an exported HTML file.
#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum ExportedData {
    Index {
        standings: Box<StandingsView>,
        games: Vec<IndexedGame>,
    },
    /// An [`ExportedReplay`] as JSON, compressed by gzip and encoded in Base64.
    Replay {
        packed: String,
    },
}

/// What the exported index shows of a game. The index holds one for every game, so it is small.
#[derive(Serialize)]
pub(crate) struct IndexedGame {
    number: i64,
    started_ms: u64,
    seats: Vec<IndexedSeat>,
}

#[derive(Serialize)]
struct IndexedSeat {
    player: String,
    score: Score,
    #[serde(skip_serializing_if = "Option::is_none")]
    forfeit: Option<Forfeit>,
}

/// A whole game, with what is needed to draw it.
#[derive(Serialize)]
pub(crate) struct ExportedReplay<'a> {
    #[serde(rename = "stage")]
    pub layout: &'a BoardLayout,
    pub game: GameUpdate,
}

/// A response as JSON text.
pub(crate) fn to_json(response: &impl Serialize) -> String {
    serde_json::to_string(response).expect("every response has a form in JSON")
}

/// A response whose `parts` together are lines of JSON.
pub(crate) fn json_lines(parts: impl Stream<Item = String> + Send + 'static) -> Response {
    let body = Body::from_stream(parts.map(Ok::<_, Infallible>));
    ([(CONTENT_TYPE, "application/x-ndjson")], body).into_response()
}

impl<T, E: Display> From<Result<T, E>> for OrError<T> {
    fn from(result: Result<T, E>) -> Self {
        result.map_or_else(|error| Self::Error { error: error.to_string() }, Self::Line)
    }
}

impl BoardLayout {
    pub fn of<G: Picture>() -> Self {
        let spots = G::spots()
            .into_iter()
            .map(|spot| SpotView { name: spot.name, at: spot.at, size: spot.size })
            .collect();
        Self {
            game: G::NAME,
            seats: G::SEATS,
            backdrop: G::backdrop(),
            spots,
            rules: G::RULES,
            legend: G::LEGEND,
            shape_size: G::SHAPE_SIZE,
        }
    }
}

impl From<Scene> for SceneView {
    fn from(scene: Scene) -> Self {
        Self { pieces: scene.pieces, props: scene.props, trails: scene.trails }
    }
}

impl GameSummary {
    pub fn of_stored(game: &StoredGame) -> Self {
        let summary = Self::of_record(&game.record, game.tournament.clone());
        Self { id: game.id.to_string(), number: Some(game.id), ..summary }
    }

    /// A finished game that is in no store.
    pub fn of_record(record: &GameRecord, place: Option<String>) -> Self {
        Self {
            id: String::new(),
            number: None,
            game: record.game.clone(),
            place,
            started_ms: record.started_ms,
            seats: record.seats.clone(),
            is_scored: true,
            is_over: true,
            live_status: None,
        }
    }

    pub fn of_live(game: &LiveGame, progress: &GameProgress) -> Self {
        Self {
            id: game.id.clone(),
            number: progress.number,
            game: game.game.to_owned(),
            place: Some(game.place.clone()),
            started_ms: game.started_ms,
            seats: progress.seats.clone(),
            is_scored: progress.is_scored,
            is_over: progress.is_over,
            live_status: Some(LiveStatus { note: progress.note.clone(), turn: progress.turn_id }),
        }
    }
}

impl IndexedGame {
    pub fn of(game: &StoredGame) -> Self {
        let seats = game.record.seats.iter().map(|seat| IndexedSeat {
            player: seat.player.clone(),
            score: seat.score,
            forfeit: seat.forfeit.clone(),
        });
        Self { number: game.id, started_ms: game.record.started_ms, seats: seats.collect() }
    }
}

impl StandingsView {
    pub fn new(standings: &Standings) -> Self {
        let standings = standings.with_waiting_entrants_last();
        Self {
            cross: standings.cross_table(),
            extra_columns: standings.extra_columns(),
            notes: standings.notes(),
            standings,
        }
    }
}

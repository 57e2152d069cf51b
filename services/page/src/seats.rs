//! A person's seat at a table. Whoever took it gets a key, and others can only watch.

use std::sync::Arc;

use axum::Json;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::time::Instant;
use turnwire_core::{PartialMove, Picture, Question, excerpt, printable};
use turnwire_proto::Rpc;
use turnwire_tables::{HumanPlayer, LiveGameWriter, Person, TableLineup};

use super::frames::{drawn, suggestion};
use super::handlers::{Adviser, GameHandlers};
use super::{Page, Refusal, busy, missing, wrong};

const MOST_PEOPLE: usize = 32;
const LONGEST_NAME: usize = 40;
const MOST_PICKS: usize = 64;

#[derive(Deserialize)]
pub(super) struct SeatRequest {
    game: String,
    seat: String,
    /// An engine's name. Without one, the next program that dials in.
    opponent: Option<String>,
    #[serde(default)]
    name: String,
}

#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "kebab-case")]
pub(super) enum Action {
    /// Asks what may be picked next. Picks that make a whole move play it.
    Pick {
        turn: u64,
        picks: Vec<usize>,
    },
    Hint {
        turn: u64,
    },
    PlayHint {
        turn: u64,
    },
    Resign,
}

pub(super) trait AnySeat: Send + Sync {
    fn act(&self, action: Action) -> Result<Value, Refusal>;
}

struct Seat<G: Picture> {
    human: Arc<HumanPlayer<G>>,
    adviser: Adviser<G>,
    hint: Mutex<Option<(u64, G::Move)>>,
}

pub(super) async fn take(
    State(page): State<Arc<Page>>,
    Json(wish): Json<SeatRequest>,
) -> Result<Json<Value>, Refusal> {
    let (room, mut seats) = (page.room(&wish.game)?, page.seats.lock());
    seats.retain(|_, seat| seat.strong_count() > 0);
    let broadcast =
        (seats.len() < MOST_PEOPLE).then(|| page.live.open(room.game(), "the page")).flatten();
    let broadcast = broadcast.ok_or_else(|| busy("every table is taken"))?;
    let (live_game, key) = (Arc::clone(&broadcast.0), format!("{:032x}", rand::random::<u128>()));
    let (seat, mut progress) = (room.seat(&wish, broadcast)?, live_game.progress.subscribe());
    seats.insert(key.clone(), Arc::downgrade(&seat));
    tokio::spawn(async move { (progress.wait_for(|now| now.is_over).await.is_ok(), seat) });
    Ok(Json(json!({ "id": live_game.id, "key": key })))
}

pub(super) fn seat<G: Picture + Rpc>(
    room: &GameHandlers<G>,
    wish: &SeatRequest,
    broadcast: LiveGameWriter,
) -> Result<Arc<dyn AnySeat>, Refusal> {
    let tables = room.tables.clone().ok_or_else(|| wrong("this page has no tables"))?;
    let seat = G::seat(&wish.seat)
        .ok_or_else(|| wrong(format_args!("{} has no seat {}", G::NAME, excerpt(&wish.seat))))?;
    let name = match wish.name.trim() {
        name if name.chars().count() > LONGEST_NAME => {
            return Err(wrong(format_args!("a name has at most {LONGEST_NAME} characters")));
        }
        "" => "visitor",
        name => name,
    };
    let human = Arc::new(HumanPlayer::new(
        printable(&format!("{name} (person)")),
        Arc::clone(&broadcast.0),
    ));
    let person = Person { human: Arc::clone(&human), seat, broadcast, since: Instant::now() };
    match (&wish.opponent, &room.queue) {
        (Some(opponent), _) => {
            let house = room.engines.iter().find(|engine| engine.name == *opponent);
            let house = house.ok_or_else(|| {
                wrong(format_args!("{} has no engine {}", G::NAME, excerpt(opponent)))
            })?;
            tables.begin(
                TableLineup { guests: Vec::new(), person: Some(person) },
                house.clone(),
                (),
            );
        }
        (None, Some((queue, _))) => {
            queue.try_send(person).map_err(|_| busy("too many people wait for a program"))?
        }
        (None, None) => {
            return Err(wrong(format_args!("no port is open for a {} program", G::NAME)));
        }
    }
    Ok(Arc::new(Seat { human, adviser: room.adviser(), hint: Mutex::default() }))
}

pub(super) async fn act(
    State(page): State<Arc<Page>>,
    Path(key): Path<String>,
    Json(action): Json<Action>,
) -> Result<Json<Value>, Refusal> {
    let seat = page.seats.lock().get(&key).and_then(std::sync::Weak::upgrade);
    let seat = seat.ok_or_else(|| missing("running game with that key"))?;
    match action {
        Action::Hint { .. } => page.think(move || seat.act(action)).await?.map(Json),
        _ => seat.act(action).map(Json),
    }
}

impl<G: Picture> AnySeat for Seat<G> {
    fn act(&self, action: Action) -> Result<Value, Refusal> {
        let situation = |turn| {
            self.human.situation(turn).ok_or((StatusCode::CONFLICT, "that turn is over".to_owned()))
        };
        match action {
            Action::Pick { picks, .. } if picks.len() > MOST_PICKS => {
                return Err(wrong("no move has so many picks"));
            }
            Action::Pick { turn, picks } => match G::partial_move(&situation(turn)?, &picks) {
                Some(PartialMove::Open { scene, prompt, options }) => {
                    return Ok(
                        json!({ "scene": drawn(&scene), "prompt": prompt, "options": options }),
                    );
                }
                Some(PartialMove::Done(chosen)) => self.human.answer(turn, chosen),
                None => return Err(wrong("that is no part of a legal move")),
            },
            Action::Hint { turn } => {
                let situation = situation(turn)?;
                let best = self.adviser.ask(1, |engine, limits| engine.choose(&situation, limits));
                let scene = G::scene(&Question::Choose(situation), Some(&best));
                let hint = suggestion(&best, scene.as_ref());
                *self.hint.lock() = Some((turn, best));
                return Ok(hint);
            }
            Action::PlayHint { turn } => {
                let hint = self.hint.lock().take().filter(|(given, _)| *given == turn);
                self.human.answer(turn, hint.ok_or_else(|| wrong("this turn has had no hint"))?.1);
            }
            Action::Resign => self.human.resigned.cancel(),
        }
        Ok(json!({}))
    }
}

//! Plays a log's moves again, and checks each against the board that the log shows after it.
//!
//! A server may have been told to forgive illegal moves or repetitions, so the log decides the result.

use std::time::Duration;

use turnwire_core::{
    Answer, Fault, LogError, LoggedExchange, LoggedGame, Outcome, Question, excerpt,
};

use super::entries::{CLOCK_SECONDS, Content, Entry, read_entries};
use crate::{Move, Position, Side, Situation, State, Tablut, Turn};

const UNKNOWN_NAME: &str = "unknown";
/// What the server writes for both squares when a player has sent no move at all.
const NO_SQUARE: &str = "null";

/// A game whose log is being read.
struct Replay {
    state: State,
    /// The time on the clock when `state` was reached.
    seconds: Option<u64>,
    /// What the player to move has sent since then. The server has refused all but the last.
    attempts: Vec<Attempt>,
    exchanges: Vec<LoggedExchange<Tablut>>,
}

struct Attempt {
    chosen: Result<Move, Fault>,
    took: Duration,
}

/// The game in the text of a `gameLog.txt`.
pub fn read_server_log(text: &str) -> Result<LoggedGame<Tablut>, LogError> {
    let mut players = [UNKNOWN_NAME; 2];
    let mut replay: Option<Replay> = None;
    for Entry { line, seconds, content } in read_entries(text) {
        let on_this_line = |problem: &str| LogError(format!("line {line}: {problem}"));
        match (content, &mut replay) {
            (Content::Players(names), None) => players = names,
            (Content::Players(_), Some(_)) => return Err(on_this_line("a second game begins")),
            (Content::State(None), _) => {
                return Err(on_this_line("this is no board of Ashton Tablut"));
            }
            (Content::State(Some(state)), None) => replay = Some(Replay::new(state, seconds)),
            (Content::State(Some(state)), Some(replay)) => {
                replay.reach(state, seconds).map_err(|problem| on_this_line(&problem))?;
            }
            (Content::Attempt { from, to }, Some(replay)) => replay.attempt(from, to, seconds),
            (Content::Attempt { .. }, None) => {
                return Err(on_this_line("a move comes before any board"));
            }
        }
    }

    let no_board = || LogError("it has no board, so it is not a gameLog.txt of the server".into());
    let players = players.map(|name| if name.is_empty() { UNKNOWN_NAME } else { name });
    replay.ok_or_else(no_board)?.finish(players)
}

impl Replay {
    fn new(state: State, seconds: Option<u64>) -> Self {
        Self { state, seconds, attempts: Vec::new(), exchanges: Vec::new() }
    }

    fn attempt(&mut self, from: &str, to: &str, seconds: Option<u64>) {
        let chosen = match (from.parse(), to.parse()) {
            (Ok(from), Ok(to)) => Ok(Move { from, to }),
            _ if from == NO_SQUARE => Err(Fault::Unreadable("it sent no move".to_owned())),
            _ => Err(Fault::Unreadable(format!("it sent {}", excerpt(format!("{from}-{to}"))))),
        };
        let interval = self.seconds.zip(seconds);
        let took = interval.map_or(0, |(start, end)| (CLOCK_SECONDS + end - start) % CLOCK_SECONDS);
        self.attempts.push(Attempt { chosen, took: Duration::from_secs(took) });
    }

    /// Goes on to the next state of the log.
    fn reach(&mut self, logged: State, seconds: Option<u64>) -> Result<(), String> {
        // The last state is written twice.
        let Some(position) = self.state.position() else { return Ok(()) };

        if logged.board == self.state.board && logged.turn.is_game_over() {
            // The server has ended the game for an illegal move, or for its length.
            if logged.turn != Turn::Draw {
                self.forfeit(position);
            }
        } else {
            let refused = self.attempts.len().saturating_sub(1);
            let Some(Attempt { chosen: Ok(chosen), took }) = self.attempts.pop() else {
                return Err("no move leads to this board".to_owned());
            };
            check_move(position, chosen, logged)?;
            let warning = (refused > 0).then(|| format!("the server refused {refused} before it"));
            self.ask(position, Ok(Answer::Move(chosen)), took, warning);
        }
        self.state = logged;
        self.seconds = seconds;
        self.attempts.clear();
        Ok(())
    }

    /// The side to move loses, for its last attempt or for making none.
    fn forfeit(&mut self, position: Position) {
        let no_reply = Fault::Disconnected(
            "the log ends before its move, as it does after a timeout or if the server is stopped"
                .to_owned(),
        );
        let last = self.attempts.pop();
        let Attempt { chosen, took } =
            last.unwrap_or(Attempt { chosen: Err(no_reply.clone()), took: Duration::ZERO });
        let fault = match chosen.map(|chosen| position.play(chosen)) {
            Ok(Ok(_)) => no_reply,
            Ok(Err(illegal)) => Fault::Illegal(illegal.to_string()),
            Err(fault) => fault,
        };
        self.ask(position, Err(fault), took, None);
        self.state = self.state.lost_by(position.side);
    }

    /// Records a turn as our referee would: the side that waits gets the state first.
    fn ask(
        &mut self,
        position: Position,
        reply: Result<Answer<Tablut>, Fault>,
        took: Duration,
        warning: Option<String>,
    ) {
        let Some(situation) = Situation::new(position, &[]) else { return };
        self.notify(position.side.opponent());
        let question = Question::Choose(situation);
        let seat = position.side.seat();
        self.exchanges.push(LoggedExchange { seat, question, reply, took, warning });
    }

    fn notify(&mut self, side: Side) {
        self.exchanges.push(LoggedExchange {
            seat: side.seat(),
            question: Question::Notify(self.state),
            reply: Ok(Answer::Acknowledged),
            took: Duration::ZERO,
            warning: None,
        });
    }

    fn finish(mut self, players: [&str; 2]) -> Result<LoggedGame<Tablut>, LogError> {
        if self.exchanges.is_empty() && self.attempts.is_empty() {
            return Err(LogError("nobody has moved in it".to_owned()));
        }
        if let Some(position) = self.state.position() {
            self.forfeit(position);
        }
        Side::ALL.into_iter().for_each(|side| self.notify(side));

        let winner = Side::ALL.into_iter().find(|side| side.wins() == self.state.turn);
        Ok(LoggedGame {
            players: players.map(str::to_owned).into(),
            exchanges: self.exchanges,
            outcome: winner.map_or(Outcome::Drawn, |side| Outcome::Won(side.seat())),
            final_board: self.state.to_string(),
        })
    }
}

fn check_move(position: Position, chosen: Move, logged: State) -> Result<(), String> {
    let other_rules = "so this is not one game by the official rules";
    let ours = position.play(chosen).map_err(|illegal| format!("{illegal}, {other_rules}"))?;
    let is_drawn = logged.turn == Turn::Draw && !ours.turn.is_game_over();
    if ours.board != logged.board || (ours.turn != logged.turn && !is_drawn) {
        return Err(format!("{chosen} does not lead to this state, {other_rules}"));
    }
    Ok(())
}

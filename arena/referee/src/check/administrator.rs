use std::collections::BTreeSet;
use std::time::Duration;

use tokio::time::timeout;
use turnwire_core::{
    Answer, Audit, Budget, Checkable, DEFAULT_NAME, Engine, Phase, Question, SearchLimits, Session,
    derive_seed, message_text, unframed,
};
use turnwire_wire::WireError;

use super::connections::{AdministratorConnections, Event};
use super::finding::{Finding, Status};
use super::report::{Report, Reporter};
use crate::entrant::{Process, TIME_TO_EXIT, TIME_TO_FLUSH};
use crate::{ArenaError, PlayerSpec, RunContext};

const CLEAN_GAME: &str = "a whole game follows the rules";
/// Some mistakes need a position that not every game has.
const MOST_GAMES: usize = 40;
/// How long to wait after a game for another on the same connections.
const INTERMISSION: Duration = Duration::from_millis(500);

/// Takes every seat at an administrator's table. The first game is played fairly, by `engine`, and
/// each later one has one illegal move, of a kind not yet tried. `port` is the one that an
/// administrator that we start insists on.
pub async fn administrator<G: Checkable>(
    spec: &PlayerSpec,
    port: Option<u16>,
    engine: &dyn Engine<G>,
    seed: u64,
    context: &RunContext,
    reporter: Reporter<'_>,
) -> Result<Report, ArenaError> {
    let mut examiner = Examiner {
        engine,
        seed,
        context,
        untried: G::ILLEGAL_MOVE_KINDS.to_vec(),
        games: 0,
        reporter,
        game: Game::default(),
    };
    let mut why_not = "no game gave the chance";
    while !examiner.is_done() {
        let games = examiner.games;
        let mut site = match AdministratorConnections::open(
            spec,
            port,
            &format!("game {}", games + 1),
            context,
        )
        .await
        {
            Err(ArenaError::Socket(error)) if games > 0 && error.is_port_in_use() => {
                why_not = "the administrator's port was still in use after its last game";
                break;
            }
            site => site?,
        };
        let reached = site.take_seats(context.settings.startup).await;
        if reached.is_ok() {
            examiner.attend(&mut site).await;
        }
        if examiner.games == 0 {
            let problem = reached.err().unwrap_or_else(|| "no game began".to_owned());
            let failure = Finding::new(CLEAN_GAME, Status::Failed, problem);
            examiner.reporter.add(explained(failure, site.process.as_mut()).await);
        }
        if examiner.games == games {
            why_not = "the administrator offered no further game";
            break;
        }
        site.seats.clear();
        if let Some(process) = &mut site.process {
            process.wait(TIME_TO_FLUSH).await;
        }
    }
    if examiner.has_failed_clean_game() {
        why_not = "it failed a fair game";
    }
    for kind in examiner.untried {
        examiner.reporter.add(Finding::new(&rejects(kind), Status::Skipped, why_not));
    }
    Ok(examiner.reporter.finish(G::NAME, spec.to_string()))
}

fn rejects(mistake: &str) -> String {
    format!("it rejects {mistake}")
}

/// Adds to a `failure` how an administrator that we started has ended, and what it printed.
async fn explained(failure: Finding, process: Option<&mut Process>) -> Finding {
    let Some(process) = process else { return failure };
    let problem = process.explain(failure.problem.unwrap_or_default()).await;
    Finding { problem: Some(problem), output: process.last_lines(), ..failure }
}

struct Examiner<'a, G: Checkable> {
    engine: &'a dyn Engine<G>,
    seed: u64,
    context: &'a RunContext,
    untried: Vec<&'static str>,
    /// How many games are over.
    games: usize,
    reporter: Reporter<'a>,
    game: Game<G>,
}

/// The game in progress.
struct Game<G: Checkable> {
    audit: G::Audit,
    /// The connections that have been asked anything.
    seated: BTreeSet<usize>,
    moves: u64,
    /// Whether the administrator plays some seats itself, so that its boards cannot be followed.
    is_partial: bool,
    mistake: Option<Mistake>,
    last_answer: Option<String>,
}

/// The illegal move that we made.
struct Mistake {
    connection: usize,
    /// What to report if it is not rejected.
    failure: Finding,
    /// How many exceptions the administrator had printed before it.
    earlier_exceptions: usize,
    sequel: Sequel,
}

/// The last that an administrator has sent since an illegal move.
#[derive(PartialEq)]
enum Sequel {
    Nothing,
    Turn,
    Notification,
}

impl<G: Checkable> Default for Game<G> {
    fn default() -> Self {
        Self {
            audit: G::Audit::default(),
            seated: BTreeSet::new(),
            moves: 0,
            is_partial: false,
            mistake: None,
            last_answer: None,
        }
    }
}

impl<G: Checkable> Game<G> {
    /// What is wrong, if anything, with the administrator having no more to say in this game.
    async fn fault_of_silence(&self, mut process: Option<&mut Process>) -> Option<Finding> {
        let failure = |problem| Finding {
            sent: self.last_answer.clone(),
            ..Finding::new(CLEAN_GAME, Status::Failed, problem)
        };
        if self.moves == 0 || self.audit.is_over() {
            return None;
        }
        let Some(mistake) = &self.mistake else {
            let problem = "it hung up or fell silent before the game was over, after a legal move";
            return if self.is_partial {
                None
            } else {
                Some(explained(failure(problem), process).await)
            };
        };
        let has_crashed = match &mut process {
            Some(process) if mistake.sequel != Sequel::Notification => {
                match process.wait(TIME_TO_EXIT).await {
                    Some(status) => !status.success(),
                    None => process.exception_count() > mistake.earlier_exceptions,
                }
            }
            _ => false,
        };
        let problem = if has_crashed {
            "it crashed, which is not to reject a move"
        } else if mistake.sequel == Sequel::Nothing && !self.is_partial {
            "it hung up or fell silent, in place of going on without that player"
        } else {
            return None;
        };
        Some(explained(failure(problem), process).await)
    }
}

impl<G: Checkable> Examiner<'_, G> {
    fn has_failed_clean_game(&self) -> bool {
        self.reporter
            .findings()
            .iter()
            .any(|finding| finding.name == CLEAN_GAME && finding.has_failed())
    }

    fn is_done(&self) -> bool {
        self.untried.is_empty() && self.game.mistake.is_none()
            || self.games >= MOST_GAMES
            || self.has_failed_clean_game()
    }

    /// Plays for as long as the administrator offers games on these connections.
    async fn attend(&mut self, site: &mut AdministratorConnections<G>) {
        let mut events: Vec<Event> = (0..site.seats.len()).rev().map(Event::Opened).collect();
        let failure = loop {
            let settings = &self.context.settings;
            let patience = match self.game.moves {
                0 => settings.startup,
                _ if self.game.audit.is_over() => INTERMISSION,
                _ => settings.reply_limit.unwrap_or(G::REPLY_LIMIT),
            };
            let event = match events.pop() {
                Some(event) => Ok(event),
                None => timeout(patience, site.next()).await,
            };
            let result = match event {
                Ok(Event::Opened(index)) => self.greet(site, index).await,
                Ok(Event::Message(index, message)) => self.receive(site, index, message).await,
                Ok(Event::Deserted) | Err(_) => {
                    break self.game.fault_of_silence(site.process.as_mut()).await;
                }
            };
            if result.is_err() || self.is_done() {
                break result.err();
            }
        };
        self.end_game(failure);
    }

    async fn greet(
        &mut self,
        site: &mut AdministratorConnections<G>,
        index: usize,
    ) -> Result<(), Finding> {
        match site.seats[index].as_ref().and_then(|seat| seat.session.implicit_question()) {
            Some(question) => self.answer(site, index, &question).await,
            None => Ok(()),
        }
    }

    async fn receive(
        &mut self,
        site: &mut AdministratorConnections<G>,
        index: usize,
        message: Result<Vec<u8>, WireError>,
    ) -> Result<(), Finding> {
        let is_guess = site.is_guess(index);
        let Some(seat) = &mut site.seats[index] else { return Ok(()) };
        let was_waiting = seat.session.phase() == Phase::Waiting && G::TELLS_SEAT;
        let received = message.as_deref().ok().map(message_text);
        let heard = message.and_then(|message| {
            seat.form = G::form_of(&message).unwrap_or(seat.form);
            Ok(seat.session.read_question(&message)?)
        });
        let question = match heard {
            Ok(question) => question,
            // Some other program has the next port.
            Err(_) if is_guess => {
                site.seats[index] = None;
                return Ok(());
            }
            Err(error) => {
                return Err(Finding {
                    received,
                    ..Finding::new(CLEAN_GAME, Status::Failed, error)
                });
            }
        };
        site.confirm(index);
        if (was_waiting || matches!(question, Question::Greet(_))) && self.game.moves > 0 {
            let has_every_seat = !self.game.is_partial;
            self.end_game(None);
            // A game may begin with no greeting, at the seats of the last one.
            self.game.seated.extend((0..G::SEATS.len()).filter(|_| has_every_seat));
        }
        self.answer(site, index, &question).await.map_err(|failure| Finding { received, ..failure })
    }

    async fn answer(
        &mut self,
        site: &mut AdministratorConnections<G>,
        index: usize,
        question: &Question<G>,
    ) -> Result<(), Finding> {
        if self.is_done() {
            return Ok(());
        }
        self.audit(index, question).map_err(|problem| Finding {
            board: Some(format!("It was\n{question}")),
            sent: self.game.last_answer.clone(),
            ..Finding::new(CLEAN_GAME, Status::Failed, problem)
        })?;
        if self.game.moves > 0 || self.game.seated.len() == G::SEATS.len() {
            site.stop_guessing();
        }
        let exceptions = site.process.as_ref().map_or(0, Process::exception_count);
        let answer = question.answer_with(&format!("{DEFAULT_NAME}{index}"), |situation| {
            self.choose(index, situation, exceptions)
        });
        self.game.audit.record_answer(index, question, &answer);
        let Some(seat) = &mut site.seats[index] else { return Ok(()) };
        let mut reply = Vec::new();
        G::write_answer(question, &answer, &mut reply);
        self.context.settings.form.or(seat.form).apply::<G>(&mut reply);
        if matches!(answer, Answer::Move(_)) {
            self.game.last_answer = Some(message_text(unframed::<G>(&reply)));
        }
        // A connection that has closed is noticed at the next read.
        _ = seat.connection.send(&reply).await;
        Ok(())
    }

    fn audit(&mut self, index: usize, question: &Question<G>) -> Result<(), String> {
        let (game, is_turn) = (&mut self.game, matches!(question, Question::Choose(_)));
        game.seated.insert(index);
        game.is_partial |= is_turn && game.moves == 0 && game.seated.len() < G::SEATS.len();
        game.moves += u64::from(is_turn);
        if let Some(mistake) = &mut game.mistake {
            if mistake.connection == index && is_turn {
                return Err("it asked the same player to move again".to_owned());
            }
            // News that needs no reply may have been sent before the illegal move.
            if G::ACKNOWLEDGES_NOTIFICATIONS {
                mistake.sequel = if is_turn { Sequel::Turn } else { Sequel::Notification };
            }
        }
        if game.is_partial {
            Ok(())
        } else {
            game.audit.check_question(index, question).map_err(|error| error.0)
        }
    }

    fn choose(&mut self, index: usize, situation: &G::Situation, exceptions: usize) -> G::Move {
        let may_cheat = self.games > 0 && self.game.mistake.is_none();
        let mistakes = if may_cheat { G::illegal_moves(situation) } else { Vec::new() };
        if let Some((kind, mistake)) =
            mistakes.into_iter().find(|(kind, _)| self.untried.contains(kind))
        {
            self.untried.retain(|&other| other != kind);
            let rule =
                G::judge(situation, &mistake).err().map(|illegal| illegal.0).unwrap_or_default();
            let accepted = Finding::new(
                &rejects(kind),
                Status::Failed,
                format!("we played {mistake}, which is illegal: {rule}"),
            );
            self.game.mistake = Some(Mistake {
                connection: index,
                failure: Finding { board: Some(situation.to_string()), ..accepted },
                earlier_exceptions: exceptions,
                sequel: Sequel::Nothing,
            });
            return mistake;
        }
        let seed = derive_seed(derive_seed(self.seed, self.games as u64), self.game.moves);
        self.engine
            .choose(situation, &SearchLimits::new(Budget { seed, ..Budget::of(Duration::ZERO) }))
    }

    fn end_game(&mut self, failure: Option<Finding>) {
        let game = std::mem::take(&mut self.game);
        if game.moves == 0 && failure.is_none() {
            return;
        }
        let finding = match (game.mistake, failure) {
            (Some(Mistake { failure: accepted, .. }), Some(failure)) => {
                let problem = [accepted.problem, failure.problem]
                    .into_iter()
                    .flatten()
                    .collect::<Vec<_>>()
                    .join("\nand then ");
                Some(Finding {
                    name: accepted.name,
                    problem: Some(problem),
                    board: accepted.board,
                    ..failure
                })
            }
            (Some(mistake), None) => Some(Finding::passed(&mistake.failure.name)),
            (None, Some(failure)) => Some(failure),
            (None, None) if !game.is_partial && !game.audit.is_over() => Some(Finding {
                sent: game.last_answer,
                ..Finding::new(
                    CLEAN_GAME,
                    Status::Failed,
                    "it began a game before the last was over",
                )
            }),
            (None, None) if self.games > 0 => None,
            (None, None) if game.is_partial => Some(Finding::new(
                CLEAN_GAME,
                Status::Warned,
                "it plays some seats itself, so only the form and order of its messages were checked",
            )),
            (None, None) => Some(Finding::passed(CLEAN_GAME)),
        };
        if let Some(finding) = finding {
            self.reporter.add(finding);
        }
        self.games += 1;
    }
}

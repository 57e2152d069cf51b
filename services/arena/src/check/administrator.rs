use std::collections::BTreeSet;
use std::time::Duration;

use tokio::time::timeout;
use turnwire_core::{
    Answer, Audit, Budget, DEFAULT_NAME, Effort, Engine, Exam, Phase, Question, Session, as_kept,
    derive_seed, unframed,
};

use super::report::{Finding, Report, Status};
use super::site::{Event, Site};
use crate::{ArenaError, PlayerSpec, Venue};

const CLEAN_GAME: &str = "a whole game follows the rules";
/// Some mistakes need a position that not every game has.
const MOST_GAMES: usize = 40;
/// How long to wait after a game for another on the same connections.
const INTERMISSION: Duration = Duration::from_millis(500);

/// Takes every seat at an administrator's table. The first game is played fairly, by `engine`, and
/// each later one has one illegal move, of a kind not yet tried.
pub async fn administrator<G: Exam>(
    spec: &PlayerSpec,
    engine: &dyn Engine<G>,
    seed: u64,
    venue: &Venue,
) -> Result<Report, ArenaError> {
    let mut examiner = Examiner {
        engine,
        seed,
        venue,
        untried: G::MISTAKES.to_vec(),
        games: 0,
        findings: Vec::new(),
        game: Game::default(),
    };
    let mut why_not = "no game gave the chance".to_owned();
    while !examiner.is_done() {
        let games = examiner.games;
        let silence = match Site::open(spec, venue).await? {
            Ok(mut site) => {
                examiner.attend(&mut site).await;
                site.explain("no game began".to_owned()).await
            }
            Err(unreachable) => unreachable,
        };
        if examiner.games == games {
            examiner
                .findings
                .extend((games == 0).then(|| Finding::new(CLEAN_GAME, Status::Failed, silence)));
            why_not = "the administrator offered no further game".to_owned();
            break;
        }
    }
    if examiner.has_failed_clean_game() {
        why_not = "it failed a fair game".to_owned();
    }
    let skipped =
        examiner.untried.iter().map(|kind| Finding::new(&rejects(kind), Status::Skipped, &why_not));
    Ok(Report::new(
        G::NAME,
        spec.to_string(),
        examiner.findings.into_iter().chain(skipped).collect(),
    ))
}

fn rejects(mistake: &str) -> String {
    format!("it rejects {mistake}")
}

struct Examiner<'a, G: Exam> {
    engine: &'a dyn Engine<G>,
    seed: u64,
    venue: &'a Venue,
    untried: Vec<&'static str>,
    /// How many games are over.
    games: usize,
    findings: Vec<Finding>,
    game: Game<G>,
}

/// The game in progress.
struct Game<G: Exam> {
    audit: G::Audit,
    /// The connections that have been asked anything.
    seated: BTreeSet<usize>,
    moves: u64,
    /// Whether the administrator plays some seats itself, so that its boards cannot be followed.
    is_partial: bool,
    /// The illegal move that we made: its connection, and what to report if it is accepted.
    mistake: Option<(usize, Finding)>,
    last_answer: Option<String>,
}

impl<G: Exam> Default for Game<G> {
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

impl<G: Exam> Examiner<'_, G> {
    fn has_failed_clean_game(&self) -> bool {
        self.findings
            .iter()
            .any(|finding| finding.name == CLEAN_GAME && finding.status == Status::Failed)
    }

    fn is_done(&self) -> bool {
        self.untried.is_empty() && self.game.mistake.is_none()
            || self.games >= MOST_GAMES
            || self.has_failed_clean_game()
    }

    /// Plays for as long as the administrator offers games on these connections.
    async fn attend(&mut self, site: &mut Site<G>) {
        let mut events: Vec<Event> = (0..site.seats.len()).rev().map(Event::Opened).collect();
        let failure = loop {
            let terms = &self.venue.terms;
            let patience = match self.game.moves {
                0 => terms.startup,
                _ if self.game.audit.is_over() => INTERMISSION,
                _ => terms.reply_limit.unwrap_or(G::REPLY_LIMIT),
            };
            let event = match events.pop() {
                Some(event) => Ok(event),
                None => timeout(patience, site.next()).await,
            };
            let result = match event {
                Ok(Event::Opened(index)) => self.greet(site, index).await,
                Ok(Event::Message(index, Ok(message))) => self
                    .hear(site, index, &message)
                    .await
                    .map_err(|failure| Finding { received: Some(as_kept(&message)), ..failure }),
                Ok(Event::Message(_, Err(error))) => {
                    Err(Finding::new(CLEAN_GAME, Status::Failed, error))
                }
                Ok(Event::Deserted) | Err(_) => break None,
            };
            if result.is_err() || self.is_done() {
                break result.err();
            }
        };
        self.end_game(failure);
    }

    async fn greet(&mut self, site: &mut Site<G>, index: usize) -> Result<(), Finding> {
        match site.seats[index].as_ref().and_then(|seat| seat.session.unasked()) {
            Some(question) => self.answer(site, index, &question).await,
            None => Ok(()),
        }
    }

    async fn hear(
        &mut self,
        site: &mut Site<G>,
        index: usize,
        message: &[u8],
    ) -> Result<(), Finding> {
        let Some(seat) = &mut site.seats[index] else { return Ok(()) };
        let was_waiting = seat.session.phase() == Phase::Waiting && G::TELLS_SEAT;
        let question = seat
            .session
            .hear(message)
            .map_err(|error| Finding::new(CLEAN_GAME, Status::Failed, error))?;
        if (was_waiting || matches!(question, Question::Greet(_))) && self.game.moves > 0 {
            let has_every_seat = !self.game.is_partial;
            self.end_game(None);
            // A game may begin with no greeting, at the seats of the last one.
            self.game.seated.extend((0..G::SEATS.len()).filter(|_| has_every_seat));
        }
        self.answer(site, index, &question).await
    }

    async fn answer(
        &mut self,
        site: &mut Site<G>,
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
        let answer = question.answer_with(&format!("{DEFAULT_NAME}{index}"), |situation| {
            self.choose(index, situation)
        });
        self.game.audit.answered(index, question, &answer);
        let mut reply = Vec::new();
        G::write_answer(question, &answer, &mut reply);
        if matches!(answer, Answer::Move(_)) {
            self.game.last_answer = Some(as_kept(unframed::<G>(&reply)));
        }
        if let Some(seat) = &mut site.seats[index] {
            // A connection that has closed is noticed at the next read.
            _ = seat.connection.send(&reply).await;
        }
        Ok(())
    }

    fn audit(&mut self, index: usize, question: &Question<G>) -> Result<(), String> {
        let (game, is_turn) = (&mut self.game, matches!(question, Question::Choose(_)));
        game.seated.insert(index);
        game.is_partial |= is_turn && game.moves == 0 && game.seated.len() < G::SEATS.len();
        game.moves += u64::from(is_turn);
        match &game.mistake {
            Some((cheat, _)) if *cheat == index && is_turn => {
                Err("it asked the same player to move again".to_owned())
            }
            _ if game.is_partial => Ok(()),
            _ => game.audit.asked(index, question),
        }
    }

    fn choose(&mut self, index: usize, situation: &G::Situation) -> G::Move {
        let may_cheat = self.games > 0 && self.game.mistake.is_none();
        let mistakes = if may_cheat { G::mistakes(situation) } else { Vec::new() };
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
            self.game.mistake =
                Some((index, Finding { board: Some(situation.to_string()), ..accepted }));
            return mistake;
        }
        let seed = derive_seed(derive_seed(self.seed, self.games as u64), self.game.moves);
        self.engine.choose(situation, &Effort::new(Budget { seed, ..Budget::of(Duration::ZERO) }))
    }

    fn end_game(&mut self, failure: Option<Finding>) {
        let game = std::mem::take(&mut self.game);
        if game.moves == 0 && failure.is_none() {
            return;
        }
        let finding = match (game.mistake, failure) {
            (Some((_, accepted)), Some(failure)) => {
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
            (Some((_, accepted)), None) => Some(Finding::passed(&accepted.name)),
            (None, Some(failure)) => Some(failure),
            (None, None) if !game.is_partial && !game.audit.is_over() => Some(Finding {
                sent: game.last_answer,
                ..Finding::new(
                    CLEAN_GAME,
                    Status::Failed,
                    "it hung up or fell silent before the game was over, after a legal move",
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
        self.findings.extend(finding);
        self.games += 1;
    }
}

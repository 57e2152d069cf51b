//! The players of a game in progress, and the record that is kept of each.

use turnwire_core::{Answer, Fault, Outcome, Wire, printable};
use turnwire_proto::Rpc;

use super::judged_reply::JudgedReply;
use super::scheduled::ScheduledGame;
use crate::program::{LAST_OUTPUT_PREFIX, Process};
use crate::{
    ArenaError, Entrant, Forfeit, GameSettings, RunContext, Score, SeatRecord, SeatedPlayer,
    ThinkingTime,
};

/// How many characters are kept of the name that a guest gives itself.
const MAX_GUEST_NAME_LENGTH: usize = 64;

/// A player in a game, and what is known of its result so far.
pub(super) struct Participant<'a, G: Wire> {
    pub entrant: &'a Entrant<G>,
    pub player: SeatedPlayer<'a, G>,
    seat: usize,
    pub record: SeatRecord,
    /// False once a question has had no readable answer. Its later replies could belong to the
    /// wrong questions. After an illegal move, it can still be told how the game ends.
    pub can_be_asked: bool,
}

/// Which entrant plays in a seat.
struct Assignment {
    seat: usize,
    entrant_index: usize,
}

/// Seats the players of `game`. The result has an item for each seat, `None` for an empty one.
pub(super) async fn seat_participants<'a, G: Wire + Rpc>(
    entrants: &'a [Entrant<G>],
    game: &ScheduledGame,
    context: &'a RunContext,
) -> Result<Vec<Option<Participant<'a, G>>>, ArenaError> {
    let mut assignments = Vec::new();
    let mut names = Vec::new();
    for (seat, &player) in game.players.iter().enumerate() {
        if let Some(entrant_index) = player {
            assignments.push(Assignment { seat, entrant_index });
            names.push(entrants[entrant_index].name.as_str());
        }
    }
    let names = names.join(", ");
    assignments.sort_by_key(|&Assignment { seat, entrant_index }| {
        (entrants[entrant_index].seating_key(seat, context), entrant_index)
    });

    let mut participants: Vec<_> = game.players.iter().map(|_| None).collect();
    for Assignment { seat, entrant_index } in assignments {
        let entrant = &entrants[entrant_index];
        let seat_name = G::SEATS[seat];
        let title =
            format!("game {}, seed {}, as {seat_name}, among {names}", game.label, game.seed);
        let mut player = entrant.take_seat(seat, &title, context).await?;
        player.pause();
        participants[seat] = Some(Participant::new(entrant, player, seat, &context.settings));
    }
    Ok(participants)
}

impl<'a, G: Wire + Rpc> Participant<'a, G> {
    fn new(
        entrant: &'a Entrant<G>,
        player: SeatedPlayer<'a, G>,
        seat: usize,
        settings: &GameSettings,
    ) -> Self {
        let allowed = entrant.allowed_time(settings);
        let record = SeatRecord {
            seat: G::SEATS[seat].to_owned(),
            player: entrant.name.clone(),
            score: Score::Loss,
            // An absent player must not win, even if its opponent forfeits before it is asked.
            forfeit: player.absence().map(Forfeit::from),
            warning: None,
            version: entrant.version.clone(),
            thinking: ThinkingTime { allowed, ..ThinkingTime::default() },
            luck: 0.0,
        };
        Self { entrant, player, seat, record, can_be_asked: true }
    }

    /// Updates its record after a reply. Once the game is decided, a fault is only a warning.
    pub fn record_reply(&mut self, reply: &JudgedReply<G>, is_game_decided: bool) {
        self.can_be_asked = reply.answer.is_some();
        match &reply.verdict {
            Ok(Some(warning)) => self.keep_first_warning(warning),
            Ok(None) => {
                if let Some(Answer::Name(name)) = &reply.answer {
                    self.name_guest(name);
                }
            }
            Err(fault) if is_game_decided => {
                self.keep_first_warning(&format!("after the end: {fault}"));
            }
            Err(fault) => self.record.forfeit = Some(self.forfeit_for(fault)),
        }
    }

    fn keep_first_warning(&mut self, warning: &str) {
        if self.record.warning.is_none() {
            self.record.warning = Some(warning.to_owned());
        }
    }

    /// A guest is recorded under the name that it gives itself. Other entrants keep theirs.
    fn name_guest(&mut self, name: &str) {
        if self.entrant.is_guest() && !name.is_empty() {
            self.record.player = printable(&format!("{name:.MAX_GUEST_NAME_LENGTH$} (guest)"));
        }
    }

    fn forfeit_for(&self, fault: &Fault) -> Forfeit {
        let mut forfeit = Forfeit::from(fault);
        // A program is also late when one thread has crashed and another keeps it alive.
        let exceptions = self.player.process().and_then(Process::last_exceptions);
        if matches!(fault, Fault::Late(_))
            && let Some(exceptions) = exceptions
        {
            forfeit.reason += &format!("{LAST_OUTPUT_PREFIX}{exceptions}");
        }
        forfeit
    }

    /// Lets the player go, and returns its record with the final score.
    pub async fn finish(self, outcome: Outcome) -> SeatRecord {
        self.player.leave_game().await;

        let score = Score::of(self.seat, outcome, self.record.forfeit.is_some());
        SeatRecord { score, ..self.record }
    }
}

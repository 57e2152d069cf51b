//! Plays a submission against one of our engines.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use turnwire_core::{Engine, SearchLimits, Wire};
use turnwire_proto::Rpc;
use turnwire_referee::{
    ArenaError, Entrant, RunContext, ScheduledGame, engine_seed, game_seed, play,
};
use turnwire_submissions::Fingerprint;

use crate::results::PlayedGame;
use crate::rubric::Level;

/// After this many timeouts in a row, a level's other games count as lost.
const MAX_TIMEOUTS_IN_A_ROW: usize = 2;

/// The indices of the two entrants.
const SUBMISSION: usize = 0;
const OPPONENT: usize = 1;

/// One level's games, which are the same for every submission.
pub(crate) struct LevelGames<'a, G: Wire> {
    pub level: &'a Level,
    pub engine: Arc<dyn Engine<G>>,
    pub random_engine: Arc<dyn Engine<G>>,
    /// The class's seed.
    pub seed: u64,
}

/// An engine whose first move in a game is random. That gives openings which nobody has seen, and
/// which still begin from the standard board, as a legacy program may insist.
struct RandomFirstMove<G: Wire> {
    engine: Arc<dyn Engine<G>>,
    random_engine: Arc<dyn Engine<G>>,
    has_moved: AtomicBool,
}

impl<G: Wire> Engine<G> for RandomFirstMove<G> {
    fn choose(&self, situation: &G::Situation, limits: &SearchLimits<'_>) -> G::Move {
        let has_moved = self.has_moved.swap(true, Relaxed);
        let engine = if has_moved { &self.engine } else { &self.random_engine };
        engine.choose(situation, limits)
    }
}

impl<G: Wire + Rpc> LevelGames<'_, G> {
    /// Plays the games, with the submission in each seat in turn. It is the first of `entrants`,
    /// and the second is replaced for each game.
    pub async fn play(
        &self,
        entrants: &mut [Entrant<G>; 2],
        context: &RunContext,
    ) -> Result<Vec<PlayedGame>, ArenaError> {
        let mut games = Vec::new();
        let mut timeouts_in_a_row = 0;
        for number in 0..self.level.games {
            let seat = number as usize % G::SEATS.len();
            let scheduled = self.scheduled_game(number, seat);
            entrants[OPPONENT] = self.new_opponent();
            let record = play(entrants, &scheduled, context, None).await?;

            let title = format!("game {}, as {}", scheduled.label, G::SEATS[seat]);
            let game = PlayedGame::new(title, Some(self.level.engine.clone()), seat, record);
            timeouts_in_a_row =
                if game.own_seat().has_timeout() { timeouts_in_a_row + 1 } else { 0 };
            games.push(game);
            if timeouts_in_a_row == MAX_TIMEOUTS_IN_A_ROW {
                break;
            }
        }
        Ok(games)
    }

    fn scheduled_game(&self, number: u32, seat: usize) -> ScheduledGame {
        let mut level_seed = Fingerprint::default();
        level_seed.add(self.seed.to_le_bytes());
        level_seed.add(&self.level.engine);
        let level_seed = level_seed.to_number();

        let mut players = vec![Some(OPPONENT); G::SEATS.len()];
        players[seat] = Some(SUBMISSION);
        ScheduledGame {
            label: format!("{} against {}", number + 1, self.level.engine),
            players,
            seed: game_seed(level_seed, number.into()),
            opening_index: number.into(),
            engine_seed: engine_seed(level_seed, number.into()),
        }
    }

    fn new_opponent(&self) -> Entrant<G> {
        let engine = RandomFirstMove {
            engine: Arc::clone(&self.engine),
            random_engine: Arc::clone(&self.random_engine),
            has_moved: AtomicBool::new(false),
        };
        Entrant::engine(&self.level.engine, Arc::new(engine))
    }
}

//! Many games that are stepped together.

use std::sync::LazyLock;

use rand::RngExt;
use turnwire_core::{Illegal, Random, derive_seed, seeded};

use crate::encoding::Encoded;
use crate::episode::Episode;
use crate::state::State;

/// With fewer games than this, a thread costs more than it saves.
const MIN_GAMES_PER_THREAD: usize = 512;

static CORES: LazyLock<usize> =
    LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));

pub struct Batch<G: Encoded> {
    games: Vec<BatchedGame<G>>,
    /// Gives the random actions, so that asking for those changes no game's dice.
    choices: Random,
}

struct BatchedGame<G: Encoded> {
    episode: Episode<G>,
    /// They are listed once: for the mask, for checking the next step, and for a random action.
    legal_actions: Vec<u16>,
    /// Each episode's seed follows from the one before, so no game depends on another.
    seed: u64,
}

/// Where a step writes what it shows of one game. All is zero at first.
pub struct Row<'a> {
    pub observation: &'a mut [i8],
    pub mask: &'a mut [bool],
    pub player: &'a mut i8,
    pub rewards: &'a mut [f32],
    pub terminated: &'a mut bool,
    pub truncated: &'a mut bool,
}

impl<G: Encoded> Batch<G> {
    pub fn new(games: usize, seed: u64) -> Self {
        let games = (0..games as u64).map(|index| BatchedGame::new(derive_seed(seed, index)));
        Self { games: games.collect(), choices: seeded(!seed) }
    }

    pub fn game_count(&self) -> usize {
        self.games.len()
    }

    pub fn state(&self, index: usize) -> Option<&State<G>> {
        Some(&self.games.get(index)?.episode.state)
    }

    /// A seed that follows from this batch's own.
    pub fn next_seed(&mut self) -> u64 {
        self.choices.random()
    }

    pub fn random_actions(&mut self) -> Vec<i64> {
        let choose = |BatchedGame { legal_actions, .. }: &BatchedGame<G>| {
            legal_actions[self.choices.random_range(0..legal_actions.len())].into()
        };
        self.games.iter().map(choose).collect()
    }

    /// Writes each game's row, and changes none.
    pub fn show(&self, rows: Vec<Row<'_>>) {
        for (game, mut row) in self.games.iter().zip(rows) {
            game.show(&mut row);
        }
    }

    /// Takes an action in each game, or none at all if one of them is illegal.
    pub fn step(&mut self, actions: &[i64], mut rows: Vec<Row<'_>>) -> Result<(), Illegal> {
        for (index, (game, &action)) in self.games.iter().zip(actions).enumerate() {
            game.check(action).map_err(|illegal| Illegal(format!("in game {index}, {illegal}")))?;
        }

        // These threads end with the step. A pool's would be missing after Python forks.
        let most_threads = (self.games.len() / MIN_GAMES_PER_THREAD).max(1);
        let share = self.games.len().div_ceil(most_threads.min(*CORES));
        std::thread::scope(|scope| {
            let games = self.games.chunks_mut(share);
            let mut parts = games.zip(actions.chunks(share)).zip(rows.chunks_mut(share));
            let own_part = parts.next();
            for ((games, actions), rows) in parts {
                scope.spawn(move || step_each(games, actions, rows));
            }
            if let Some(((games, actions), rows)) = own_part {
                step_each(games, actions, rows);
            }
        });
        Ok(())
    }
}

fn step_each<G: Encoded>(games: &mut [BatchedGame<G>], actions: &[i64], rows: &mut [Row<'_>]) {
    for ((game, &action), row) in games.iter_mut().zip(actions).zip(rows) {
        game.step(action, row);
        game.show(row);
    }
}

impl<G: Encoded> BatchedGame<G> {
    fn new(seed: u64) -> Self {
        let episode = Episode::new(State::Playing(G::opening(seed)));
        let mut game = Self { episode, legal_actions: Vec::new(), seed };
        game.list_legal_actions();
        game
    }

    fn list_legal_actions(&mut self) {
        self.legal_actions.clear();
        self.episode.for_each_legal_action(|action| self.legal_actions.push(action as u16));
    }

    fn check(&self, action: i64) -> Result<(), Illegal> {
        if u16::try_from(action).is_ok_and(|action| self.legal_actions.contains(&action)) {
            return Ok(());
        }
        // A copy takes the step, to learn which rule it breaks.
        self.episode.clone().step(action).map(drop)
    }

    /// If the game ends, this writes how, and begins a new one.
    fn step(&mut self, action: i64, row: &mut Row<'_>) {
        self.episode.step(action).expect("the action is checked");
        *row.terminated = self.episode.state.ending().is_some();
        *row.truncated = self.episode.is_truncated();
        if *row.terminated || *row.truncated {
            for (seat, reward) in row.rewards.iter_mut().enumerate() {
                *reward = self.episode.reward(seat);
            }
            // An opening's dice use the low indices of its seed.
            *self = Self::new(derive_seed(self.seed, u64::MAX));
        } else {
            self.list_legal_actions();
        }
    }

    fn show(&self, row: &mut Row<'_>) {
        let seat = self.episode.state.mover().unwrap_or_default();
        *row.player = seat as i8;
        self.episode.observe(seat, row.observation);
        for &action in &self.legal_actions {
            row.mask[usize::from(action)] = true;
        }
    }
}

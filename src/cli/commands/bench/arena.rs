//! Measures how many games a second an arena takes from its shards.

use std::fs;
use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::{Args, value_parser};
use parking_lot::Mutex;
use tokio::process::Command;
use tokio::task::block_in_place;
use turnwire_competition::remote::ArenaClient;
use turnwire_proto::GrpcAddress;
use turnwire_referee::{ArenaError, columns};
use turnwire_store::{Detail, SettingsChange, Store, StoredTournament, TournamentGame};

use super::child::ChildService;
use crate::arguments::count_parser;
use crate::cli::flags::{DEFAULT_STORE, game_parser};
use crate::cli::games::{find_game, game_names};
use crate::cli::output::print;

const TOURNAMENT: &str = "bench";

#[derive(Args)]
pub(super) struct ArenaBenchmark {
    /// The game
    #[arg(long, default_value = "tablut", value_parser = game_parser())]
    game: String,
    /// How many games are sent
    #[arg(long, value_name = "N", default_value = "3000")]
    #[arg(value_parser = value_parser!(u64).range(1..=100_000))]
    games: u64,
    /// How many shards send at once, each on its own connection
    #[arg(long, value_name = "N", default_value = "100", value_parser = count_parser())]
    shards: usize,
}

impl ArenaBenchmark {
    pub async fn run(&self) -> Result<()> {
        let folder = tempfile::tempdir()?;
        let (tournament, games) = self.play_games(folder.path()).await?;
        let direct = store_one_by_one(&tournament, &games, folder.path())?;
        let remote = self.send_to_arena(&tournament, games, folder.path()).await?;

        let rate = |time: Duration| format!("{:.0}", self.games as f64 / time.as_secs_f64());
        let ratio = format!("{:.2}", direct.as_secs_f64() / remote.as_secs_f64());
        let rows = [
            ["unchecked, straight into a store, one by one".into(), rate(direct), "1.00".into()],
            [format!("checked by an arena, from {} shards", self.shards), rate(remote), ratio],
        ];
        print(columns(["stored", "games a second", "ratio"], rows))
    }

    /// Plays a real tournament among random players, before anything is timed.
    async fn play_games(&self, folder: &Path) -> Result<(StoredTournament, Vec<TournamentGame>)> {
        let game = find_game(&self.game)?;
        let mut text = format!("game = '{}'\nseed = 1\ngames = {}\n", game.name, self.games);
        for seat in game.seats {
            text += &format!("[[entrant]]\nname = '{seat}'\nplayer = 'random'\n");
        }
        let file = folder.join(format!("{TOURNAMENT}.toml"));
        fs::write(&file, text)?;

        let store_path = folder.join(DEFAULT_STORE);
        let mut command = Command::new(std::env::current_exe()?);
        command.args(["tournament", "--log-level=error", "--store"]).args([&store_path, &file]);
        let status = command.stdout(Stdio::null()).kill_on_drop(true).status().await?;
        ensure!(status.success(), "the games could not be played");

        let mut store = Store::open(&store_path)?;
        let tournament = store.tournament(TOURNAMENT)?.context("no tournament was stored")?;
        let mut games: Vec<TournamentGame> = Vec::new();
        while (games.len() as u64) < self.games {
            let last_id = games.last().map_or(0, |game| game.id);
            let more = store.tournament_games(tournament.id, last_id, Detail::Whole)?;
            ensure!(!more.is_empty(), "some games were not stored");
            games.extend(more);
        }
        Ok((tournament, games))
    }

    async fn send_to_arena(
        &self,
        tournament: &StoredTournament,
        games: Vec<TournamentGame>,
        folder: &Path,
    ) -> Result<Duration> {
        let token_file = folder.join("token");
        fs::write(&token_file, rand::random::<u128>().to_string())?;
        let store_path = folder.join("arena.db");
        let arena = start_arena(&store_path, &token_file).await?;

        let address = GrpcAddress { token_file: Some(token_file), ..arena.address.clone().into() };
        let clients = std::iter::repeat_with(|| ArenaClient::new(&address)).take(self.shards);
        let mut clients: Vec<ArenaClient> = clients.collect::<Result<_, _>>()?;
        clients[0]
            .save_tournament(&SettingsChange::first(TOURNAMENT, &tournament.settings_json))?;

        let began = Instant::now();
        block_in_place(|| send_all(clients, games))?;
        let took = began.elapsed();

        let stored = Store::open(&store_path)?.results(tournament.id)?.len();
        ensure!(stored as u64 == self.games, "the arena has only {stored} of the games");
        Ok(took)
    }
}

/// The baseline: what a tournament on one machine does with each game.
fn store_one_by_one(
    tournament: &StoredTournament,
    games: &[TournamentGame],
    folder: &Path,
) -> Result<Duration> {
    let mut store = Store::open_for_writing(&folder.join("direct.db"))?;
    store.save_tournament(&SettingsChange::first(TOURNAMENT, &tournament.settings_json))?;
    let began = Instant::now();
    for game in games.chunks(1) {
        store.add_tournament_games(tournament.id, game)?;
    }
    Ok(began.elapsed())
}

async fn start_arena(store: &Path, token_file: &Path) -> Result<ChildService> {
    let mut flags = vec![
        format!("--store={}", store.display()),
        format!("--token-file={}", token_file.display()),
    ];
    flags.extend(game_names().iter().map(|game| format!("--{game}-table=off")));

    let mut arguments = vec!["arena", "--web-listen=off", "--results-listen=127.0.0.1:0"];
    arguments.extend(flags.iter().map(String::as_str));
    ChildService::start("results", &arguments).await
}

/// Like a shard, each client waits until one game is stored before it sends the next.
fn send_all(clients: Vec<ArenaClient>, games: Vec<TournamentGame>) -> Result<(), ArenaError> {
    let unsent = Mutex::new(games.into_iter());
    let next_game = || unsent.lock().next();
    let send = |mut client: ArenaClient| {
        std::iter::from_fn(next_game)
            .try_for_each(|game| client.add_game(TOURNAMENT, game).map(drop))
    };
    std::thread::scope(|scope| {
        let shards: Vec<_> =
            clients.into_iter().map(|client| scope.spawn(|| send(client))).collect();
        shards.into_iter().try_for_each(|shard| shard.join().expect("a shard does not panic"))
    })
}

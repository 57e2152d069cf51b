mod child;
mod gateway;

use anyhow::{Result, ensure};
use clap::{Args, Subcommand};
use turnwire_parcheesi_engine::measure::{self, Calibration, Speed, Tenth};
use turnwire_referee::columns;
use turnwire_search::Instructions;

use super::examples;
use crate::games::with_game;
use crate::process::print;

#[derive(Args)]
pub struct Bench {
    #[command(subcommand)]
    what: Option<What>,
}

#[derive(Subcommand)]
enum What {
    /// Parcheesi's turn generator and network, on one thread
    #[command(after_help = examples(&["turnwire bench parcheesi"]))]
    Parcheesi,
    /// Santorini's search. Its count of nodes changes only when the search or the weights do
    #[command(after_help = examples(&["turnwire bench santorini"]))]
    Santorini,
    /// Tablut's search, in the same way
    #[command(after_help = examples(&["turnwire bench tablut"]))]
    Tablut,
    /// Parcheesi's stated winning chances, beside what happens in fresh self-play
    #[command(after_help = examples(&["turnwire bench calibration --games 200"]))]
    Calibration {
        /// How many games to play
        #[arg(long, value_name = "N", default_value = "3000", value_parser = clap::value_parser!(u64).range(1..))]
        games: u64,
        /// The positions to search for each move
        #[arg(long, value_name = "N", default_value = "1000")]
        nodes: u64,
    },
    /// Real games through a gateway, beside the same calls made by direct gRPC
    #[command(after_help = examples(&["turnwire bench gateway --turns 15000"]))]
    Gateway(gateway::Load),
}

impl Bench {
    pub async fn run(&self) -> Result<()> {
        let Some(what) = &self.what else {
            parcheesi()?;
            return print(format_args!("nodes: {}", santorini()? + tablut()?));
        };
        match what {
            What::Parcheesi => parcheesi(),
            What::Santorini => print(format_args!("nodes: {}", santorini()?)),
            What::Tablut => print(format_args!("nodes: {}", tablut()?)),
            &What::Calibration { games, nodes } => {
                let Calibration { tenths, brier, progress_brier } =
                    measure::calibration(games, nodes);
                let row = |(index, Tenth { games, chances, stated, won }): (usize, Tenth)| {
                    let [stated, observed] = [stated, won as f64]
                        .map(|sum| format!("{:.1}%", 100.0 * sum / chances.max(1) as f64));
                    [
                        format!("{}-{}%", 10 * index, 10 * index + 10),
                        games.to_string(),
                        chances.to_string(),
                        stated,
                        observed,
                    ]
                };
                print(columns(
                    ["tenth", "games", "chances", "stated", "observed"],
                    tenths.into_iter().enumerate().map(row),
                ))?;
                print(format_args!("Brier score {brier:.4}; by progress alone {progress_brier:.4}"))
            }
            What::Gateway(load) => with_game!(&load.game, G => load.run::<G>().await),
        }
    }
}

fn parcheesi() -> Result<()> {
    let Speed { turns, vector_evaluations: vector, portable_evaluations: portable } =
        measure::speed(1000);
    print(format_args!("parcheesi turns generated a second: {turns:.0}"))?;
    print(format_args!(
        "parcheesi evaluations a second: {vector:.0} vector, {portable:.0} portable, ratio {:.2}",
        vector / portable
    ))
}

fn santorini() -> Result<u64> {
    search("santorini", turnwire_santorini_engine::measure, 10)
}

fn tablut() -> Result<u64> {
    search("tablut", turnwire_tablut_engine::measure, 8)
}

/// Prints a search's speed, and returns its count of nodes.
fn search(
    game: &str,
    measure: fn(i32, Instructions) -> turnwire_search::Speed,
    depth: i32,
) -> Result<u64> {
    let runs = [Instructions::detect(), Instructions::PORTABLE].map(|on| measure(depth, on));
    let [vector, portable] = runs.map(|run| run.nodes as f64 / run.time.as_secs_f64());
    ensure!(runs[0].nodes == runs[1].nodes, "the vector and portable searches of {game} differ");
    print(format_args!(
        "{game} nodes a second: {vector:.0} vector, {portable:.0} portable, ratio {:.2}; {} nodes to depth {depth}",
        vector / portable,
        runs[0].nodes
    ))?;
    Ok(runs[0].nodes)
}

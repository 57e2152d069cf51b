//! The list of benchmarks.

use anyhow::Result;
use clap::{Args, Subcommand, value_parser};

use super::arena::ArenaBenchmark;
use super::engines;
use super::gateway::GatewayBenchmark;
use crate::cli::help::examples;
use crate::cli::output::print;

#[derive(Args)]
pub(crate) struct BenchCommand {
    #[command(subcommand)]
    benchmark: Option<Benchmark>,
}

#[derive(Subcommand)]
enum Benchmark {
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
        #[arg(long, value_name = "N", default_value = "3000")]
        #[arg(value_parser = value_parser!(u64).range(1..))]
        games: u64,
        /// The positions to search for each move
        #[arg(long, value_name = "N", default_value = "1000")]
        nodes: u64,
    },
    /// Real games through a gateway, beside the same calls made by direct gRPC
    #[command(after_help = examples(&["turnwire bench gateway --turns 15000"]))]
    Gateway(GatewayBenchmark),
    /// Games sent to an arena by simulated shards, beside the same games stored directly
    #[command(after_help = examples(&["turnwire bench arena --game santorini --shards 20"]))]
    Arena(ArenaBenchmark),
}

impl BenchCommand {
    pub async fn run(&self) -> Result<()> {
        match &self.benchmark {
            None => {
                engines::bench_parcheesi()?;
                let santorini_nodes = engines::bench_santorini()?;
                let tablut_nodes = engines::bench_tablut()?;
                print_node_count(santorini_nodes + tablut_nodes)
            }
            Some(Benchmark::Parcheesi) => engines::bench_parcheesi(),
            Some(Benchmark::Santorini) => print_node_count(engines::bench_santorini()?),
            Some(Benchmark::Tablut) => print_node_count(engines::bench_tablut()?),
            Some(Benchmark::Calibration { games, nodes }) => {
                engines::bench_calibration(*games, *nodes)
            }
            Some(Benchmark::Arena(benchmark)) => benchmark.run().await,
            Some(Benchmark::Gateway(benchmark)) => benchmark.run().await,
        }
    }
}

fn print_node_count(nodes: u64) -> Result<()> {
    print(format_args!("nodes: {nodes}"))
}

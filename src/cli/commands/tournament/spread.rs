//! The flags that spread a tournament over several machines.

use std::path::Path;

use clap::Args;
use gethostname::gethostname;
use tracing::info;
use turnwire_competition::tournament::Shard;
use turnwire_proto::GrpcAddress;
use turnwire_referee::Machine;
use turnwire_search::Instructions;

/// A search of a few hundredths of a second. The fastest of several counts.
const BENCH_DEPTH: i32 = 5;
const BENCH_RUNS: usize = 3;

#[derive(Args)]
#[command(next_help_heading = "On several machines")]
pub(super) struct SpreadFlags {
    /// Play only share I of N. I counts from 0
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
    /// Keep the games in an arena's store, such as 'grpc://HOST:50054?token-file=FILE'
    #[arg(long, value_name = "ADDRESS")]
    pub arena: Option<GrpcAddress>,
    /// The name that each game records for this machine [default: its host name]
    #[arg(long, value_name = "NAME")]
    machine: Option<String>,
    /// Store the settings, set aside the games of --redo, and play nothing
    #[arg(long)]
    pub prepare: bool,
}

impl SpreadFlags {
    /// The folder of a shard's `store`. The other shards' stores are probably there too, and each
    /// has the seed.
    pub fn folder_of_stores<'a>(&self, store: &'a Path) -> Option<&'a Path> {
        let has_own_store = self.shard.is_some() && self.arena.is_none();
        store.parent().filter(|folder| has_own_store && !folder.as_os_str().is_empty())
    }

    /// This machine's name and speed, unless it plays the whole tournament by itself.
    pub fn measure_machine(&self) -> Option<Machine> {
        if self.shard.is_none() && self.arena.is_none() && self.machine.is_none() {
            return None;
        }
        let name = self.machine.clone().unwrap_or_else(|| gethostname().to_string_lossy().into());

        let search = || turnwire_santorini_engine::measure(BENCH_DEPTH, Instructions::detect());
        let speeds = std::iter::repeat_with(search).take(BENCH_RUNS);
        let fastest = speeds.map(|speed| speed.nodes_per_second()).fold(0.0, f64::max);
        let nodes_per_second = fastest as u64;
        info!(machine = ?name, nodes_per_second, "this machine's speed");
        Some(Machine { name, nodes_per_second })
    }
}

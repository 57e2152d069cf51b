//! Runs the engines' benchmarks, and prints their results.

use anyhow::{Result, ensure};
use turnwire_parcheesi_engine::measure;
use turnwire_referee::columns;
use turnwire_search::{Instructions, Speed};

use crate::cli::output::print;

const PARCHEESI_GAMES: u64 = 1000;
const SANTORINI_DEPTH: i32 = 10;
const TABLUT_DEPTH: i32 = 8;

/// Prints the speed of Parcheesi's turn generator and of its network.
pub(super) fn bench_parcheesi() -> Result<()> {
    let speed = measure::speed(PARCHEESI_GAMES);
    print(format_args!("parcheesi turns generated a second: {:.0}", speed.turns))?;

    let rates = compare_rates(speed.vector_evaluations, speed.portable_evaluations);
    print(format_args!("parcheesi evaluations a second: {rates}"))
}

/// Prints the speed of Santorini's search, and returns its count of nodes.
pub(super) fn bench_santorini() -> Result<u64> {
    bench_search("santorini", turnwire_santorini_engine::measure, SANTORINI_DEPTH)
}

/// Prints the speed of Tablut's search, and returns its count of nodes.
pub(super) fn bench_tablut() -> Result<u64> {
    bench_search("tablut", turnwire_tablut_engine::measure, TABLUT_DEPTH)
}

fn bench_search(game: &str, search: fn(i32, Instructions) -> Speed, depth: i32) -> Result<u64> {
    let vector = search(depth, Instructions::detect());
    let portable = search(depth, Instructions::PORTABLE);
    ensure!(vector.nodes == portable.nodes, "the vector and portable searches of {game} differ");

    let rates = compare_rates(vector.nodes_per_second(), portable.nodes_per_second());
    let nodes = vector.nodes;
    print(format_args!("{game} nodes a second: {rates}; {nodes} nodes to depth {depth}"))?;
    Ok(nodes)
}

/// Sets the rate with the processor's vector instructions beside the rate without them.
fn compare_rates(vector: f64, portable: f64) -> String {
    format!("{vector:.0} vector, {portable:.0} portable, ratio {:.2}", vector / portable)
}

/// Prints how often Parcheesi's stated chances came true, for each tenth of the range of chances.
pub(super) fn bench_calibration(games: u64, nodes: u64) -> Result<()> {
    let calibration = measure::calibration(games, nodes);

    let mut rows = Vec::new();
    for (index, tenth) in calibration.tenths.iter().enumerate() {
        let mean_percent = |sum: f64| format!("{:.1}%", 100.0 * sum / tenth.chances.max(1) as f64);
        rows.push([
            format!("{}-{}%", 10 * index, 10 * index + 10),
            tenth.games.to_string(),
            tenth.chances.to_string(),
            mean_percent(tenth.stated),
            mean_percent(tenth.won as f64),
        ]);
    }
    print(columns(["tenth", "games", "chances", "stated", "observed"], rows))?;

    print(format_args!(
        "Brier score {:.4}; by progress alone {:.4}",
        calibration.brier, calibration.progress_brier
    ))
}

//! Times the safe plays of each position in a corpus.
//!
//! Run it with `cargo bench --bench look_ahead -- FILE [forced] N...`.

use std::hint::black_box;
use std::time::{Duration, Instant};

use serde_json::Value;
use turnwire_core::testing::records;
use turnwire_santorini::{Board, Color};
use turnwire_santorini_engine::{LookAhead, Reading};

/// How long one position of the corpus took.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Timing {
    time: Duration,
    id: u64,
}

fn main() {
    // Cargo adds `--bench` to the arguments.
    let arguments: Vec<String> =
        std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let Some((file, settings)) = arguments.split_first() else {
        eprintln!("usage: FILE [forced] N...");
        return;
    };
    let is_forced = settings.iter().any(|setting| setting == "forced");
    let reading = if is_forced { Reading::Forced } else { Reading::AnyLine };

    for turns in settings.iter().filter_map(|setting| setting.parse().ok()) {
        let look_ahead = LookAhead { turns, reading };
        let timings: Vec<Timing> =
            records(file).iter().map(|record| time_position(look_ahead, record)).collect();

        let total: Duration = timings.iter().map(|timing| timing.time).sum();
        let Timing { time: slowest, id } = timings.iter().max().expect("a record");
        println!(
            "n={turns} {reading:?} positions={} seconds={:.6} slowest={slowest:.3?} id={id}",
            timings.len(),
            total.as_secs_f64()
        );
    }
}

fn time_position(look_ahead: LookAhead, record: &Value) -> Timing {
    let board: Board = record["board"].to_string().parse().expect("a board");
    let color = if record["color"] == "white" { Color::White } else { Color::Blue };

    let started = Instant::now();
    black_box(look_ahead.safe_plays(&board, color));
    let time = started.elapsed();

    Timing { time, id: record["id"].as_u64().unwrap_or_default() }
}

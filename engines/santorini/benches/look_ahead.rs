//! Times the safe plays of each position in a corpus: `cargo bench --bench look_ahead -- FILE N…`.

use std::time::{Duration, Instant};

use turnwire_core::testing::records;
use turnwire_santorini::{Board, Color};
use turnwire_santorini_engine::{LookAhead, Reading};

fn main() {
    let arguments: Vec<String> =
        std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let Some((file, settings)) = arguments.split_first() else {
        return eprintln!("usage: FILE [forced] N...");
    };
    let reading =
        if settings.contains(&"forced".to_owned()) { Reading::Forced } else { Reading::AnyLine };
    for turns in settings.iter().filter_map(|setting| setting.parse().ok()) {
        let time = |record: &serde_json::Value| {
            let board: Board = record["board"].to_string().parse().expect("a board");
            let color = Color::ALL[usize::from(record["color"] == "white")];
            let began = Instant::now();
            std::hint::black_box(LookAhead { turns, reading }.safe_plays(&board, color));
            (began.elapsed(), record["id"].as_u64().unwrap_or_default())
        };
        let times: Vec<(Duration, u64)> = records(file).iter().map(time).collect();
        let total = times.iter().map(|time| time.0).sum::<Duration>();
        let (slowest, id) = times.iter().max().expect("a record");
        println!(
            "n={turns} {reading:?} positions={} seconds={:.6} slowest={slowest:.3?} id={id}",
            times.len(),
            total.as_secs_f64()
        );
    }
}

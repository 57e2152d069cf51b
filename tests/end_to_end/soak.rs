//! Ten minutes of games, viewers, guests and abuse at once, against one `up`.

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::thread::sleep;
use std::time::{Duration, Instant};

use serde_json::Value;
use tokio::runtime::Runtime;
use turnwire_core::{Answer, Question, Wire};
use turnwire_parcheesi::Parcheesi;
use turnwire_proto::tablut::v1::strategy_client::StrategyClient;
use turnwire_proto::tablut::{v1, write_position};
use turnwire_santorini::Santorini;
use turnwire_tablut::{Position, Tablut};

use crate::listeners::{abuse_all, assert_serves};
use crate::load::Load;
use crate::support::*;

const GAMES: u64 = 1000;
const VIEWERS: usize = 200;
const GUESTS_PER_GAME: usize = 8;
/// The gateway's default.
const DEADLINE: Duration = Duration::from_secs(8);
/// Each round of abuse outlasts the timeouts for reading and writing.
const ABUSE_TIME: Duration = Duration::from_secs(35);
const PAUSE: Duration = Duration::from_secs(15);
const MAX_MEMORY_GROWTH: u64 = 50_000_000;

#[derive(Default)]
struct Soak {
    is_over: AtomicBool,
    /// The names of the guests that have answered, each of whom must have a stored game.
    guest_names: Mutex<Vec<String>>,
    responses: AtomicU64,
}

impl Soak {
    /// One guest after another. Most leave after a few moves, and some play to the end.
    fn send_guests<G: Wire>(&self, table: &str) {
        while !self.is_over.load(Relaxed) {
            let name = format!("g{:x}", rand::random::<u64>());
            let mut moves_left = [0, 1, 5, 20, u32::MAX][rand::random_range(0..5)];
            play_with::<G>(Peer::dial(table), 0, |_, question| {
                let mut answer = question.fallback();
                if let Answer::Name(given) = &mut answer {
                    given.clone_from(&name);
                    self.guest_names.lock().unwrap().push(name.clone());
                }
                if matches!(question, Question::Choose(_)) {
                    moves_left =
                        moves_left.checked_sub(1).filter(|_| !self.is_over.load(Relaxed))?;
                }
                Some(answer_bytes(question, &answer))
            });
            sleep(Duration::from_millis(500));
        }
    }

    /// Polls the lists as the page does, and now and then watches or replays a game.
    fn view(&self, page: &str) {
        while !self.is_over.load(Relaxed) {
            let live = self.read_lines(page, "live", 1).remove(0);
            let stored = self.read_lines(page, "games", 1).remove(0);
            let game = match rand::random_range(0..10) {
                0 => &live[0],
                1 => &stored["games"][rand::random_range(0..25)],
                _ => &Value::Null,
            };
            if let Some(id) = game["id"].as_str() {
                let updates = self.read_lines(page, &format!("games/{id}"), 3);
                assert!(updates.iter().all(|update| update["frames"].is_array()));
            }
            sleep(Duration::from_secs(1));
        }
    }

    /// Up to `count` lines of JSON from the API. A live game may be gone by now, and then has none.
    fn read_lines(&self, page: &str, path: &str, count: usize) -> Vec<Value> {
        let mut viewer = Peer::dial(page);
        let status =
            viewer.send(format!("GET /api/{path} HTTP/1.0\r\nhost: localhost\r\n\r\n")).line();
        if path.contains("live-") && status.contains("404") {
            return Vec::new();
        }
        assert!(status.contains("200"), "{path}: {status}");
        self.responses.fetch_add(1, Relaxed);

        while viewer.line().len() > "\r\n".len() {}
        let lines = std::iter::repeat_with(|| viewer.line()).take_while(|line| !line.is_empty());
        lines.take(count).map(|line| serde_json::from_str(&line).unwrap()).collect()
    }
}

/// Calls that each ask for a minute and for the largest table.
async fn make_long_calls(strategy: String) {
    let client = StrategyClient::connect(format!("http://{strategy}")).await.unwrap();
    let request = v1::AnalyzeRequest {
        position: Some(write_position(&Position::OPENING)),
        think_ms: Some(60_000),
        nodes: Some(100_000_000),
        ..Default::default()
    };
    let calls = (0..100).map(async |_| client.clone().analyze(request.clone()).await);
    futures_util::future::join_all(calls).await;
}

/// Ends the soak even if the test panics, so that its threads can be joined.
struct EndOnDrop<'a>(&'a Soak);

impl Drop for EndOnDrop<'_> {
    fn drop(&mut self) {
        self.0.is_over.store(true, Relaxed);
    }
}

#[test]
#[ignore = "long"]
fn long_soak() {
    let seconds = std::env::var("SOAK_SECONDS").map_or(600, |text| text.parse().unwrap());
    let mut up = Server::up("");
    let listeners = up.listeners();
    let page = up.address("web", "");
    let tablut_strategy = up.address("strategy", "tablut");
    let tables = [("table", "parcheesi"), ("table", "santorini"), ("white table", "tablut")]
        .map(|(service, game)| up.address(service, game));
    let memory_before = up.resident_bytes();
    let mut peak_memory = 0;

    let soak = Soak::default();
    let runtime = Runtime::new().unwrap();
    let mut load = Load::start(&up.address("gateway", "parcheesi"), GAMES);
    std::thread::scope(|scope| {
        let _end = EndOnDrop(&soak);
        for _ in 0..VIEWERS {
            scope.spawn(|| soak.view(&page));
        }
        for _ in 0..GUESTS_PER_GAME {
            scope.spawn(|| soak.send_guests::<Parcheesi>(&tables[0]));
            scope.spawn(|| soak.send_guests::<Santorini>(&tables[1]));
            scope.spawn(|| soak.send_guests::<Tablut>(&tables[2]));
        }

        let began = Instant::now();
        while began.elapsed().as_secs() < seconds {
            sleep(PAUSE);
            let long_calls = runtime.spawn(make_long_calls(tablut_strategy.clone()));
            let abuse = abuse_all(&runtime, listeners.iter());
            for _ in 0..ABUSE_TIME.as_secs() {
                sleep(Duration::from_secs(1));
                peak_memory = peak_memory.max(up.resident_bytes());
            }
            load.wait_for_turns(GAMES);
            long_calls.abort();
            drop(abuse);
        }
    });
    let turns = load.turns();
    let slowest = load.finish();
    println!(
        "{turns} turns, the slowest in {slowest:.2?}; {} responses",
        soak.responses.into_inner()
    );
    assert!(slowest < DEADLINE);
    assert_eq!(up.metric("fallbacks_total"), 0);

    let names = soak.guest_names.into_inner().unwrap();
    eventually(|| {
        let stored = up.stored_games().concat();
        names.iter().all(|name| stored.contains(name))
    });
    for listener in &listeners {
        assert_serves(listener);
    }

    // Idle search tables are freed within seconds.
    sleep(PAUSE);
    let memory_after = up.resident_bytes();
    let [before, peak, after] =
        [memory_before, peak_memory, memory_after].map(|bytes| bytes / 1_000_000);
    println!("{} guests; {before} MB at first, {peak} MB at most, {after} MB at last", names.len());
    assert!(memory_after < memory_before + MAX_MEMORY_GROWTH);
}

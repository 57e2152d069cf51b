//! Every engine that the referee uses runs through the run's scheduler.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Barrier};
use std::thread;
use std::time::Duration;

use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpStream};
use tokio_util::sync::CancellationToken;
use turnwire_core::{
    Engine, FaultKind, FormSetting, Game, Question, SearchLimits, Wire, opening_questions,
};
use turnwire_referee::check::{self, Reporter};
use turnwire_referee::{
    ArenaError, DEFAULT_STARTUP, Entrant, GameRecord, GameSettings, PlayerSpec, RunContext,
    ScheduledGame, Score, play,
};
use turnwire_scheduler::Scheduler;
use turnwire_tablut::{Move, Situation, Tablut};
use turnwire_wire::Address;

/// Plays the fallback move.
struct FallbackEngine;

impl Engine<Tablut> for FallbackEngine {
    fn choose(&self, situation: &Situation, _: &SearchLimits<'_>) -> Move {
        Tablut::fallback(situation)
    }
}

struct PanickingEngine;

impl Engine<Tablut> for PanickingEngine {
    fn choose(&self, _: &Situation, _: &SearchLimits<'_>) -> Move {
        panic!("a bug in the search")
    }
}

/// Notices if it is asked for a move while it is still working on another.
#[derive(Default)]
struct OverlapDetector {
    running_searches: AtomicUsize,
    has_overlapped: AtomicBool,
}

impl Engine<Tablut> for OverlapDetector {
    fn choose(&self, situation: &Situation, _: &SearchLimits<'_>) -> Move {
        if self.running_searches.fetch_add(1, SeqCst) > 0 {
            self.has_overlapped.store(true, SeqCst);
        }
        // The pause stands for a search, and gives the other games time to start theirs.
        thread::sleep(Duration::from_millis(2));
        self.running_searches.fetch_sub(1, SeqCst);
        Tablut::fallback(situation)
    }
}

fn context_with_one_slot() -> RunContext {
    let settings = GameSettings {
        reply_limit: None,
        startup: DEFAULT_STARTUP,
        nodes: None,
        openings: None,
        max_moves: None,
        logs: None,
        keeps_messages: false,
        form: FormSetting::Auto,
    };
    RunContext::new(settings, Scheduler::new(1, 1), CancellationToken::new())
}

/// Plays one game on the calling thread, as a match does.
fn play_game(entrants: &[Entrant<Tablut>; 2], context: &RunContext) -> GameRecord {
    let game = ScheduledGame {
        label: "1".to_owned(),
        players: vec![Some(0), Some(1)],
        seed: 1,
        opening_index: 0,
        engine_seed: 2,
    };
    let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
    runtime.block_on(play(entrants, &game, context, None)).unwrap()
}

#[test]
fn an_engine_that_panics_forfeits_and_its_game_is_scored() {
    let entrants = [
        Entrant::engine("panicking", Arc::new(PanickingEngine)),
        Entrant::engine("sound", Arc::new(FallbackEngine)),
    ];

    let record = play_game(&entrants, &context_with_one_slot());

    let forfeit = record.seats[0].forfeit.as_ref().unwrap();
    assert_eq!(forfeit.kind, FaultKind::Failed);
    assert_eq!(forfeit.reason, "failed: the engine crashed: a bug in the search");
    assert_eq!(record.seats[0].score, Score::Loss);
    assert_eq!(record.seats[1].forfeit, None);
    assert_eq!(record.seats[1].score, Score::Win);
}

#[test]
fn games_that_share_one_slot_never_search_at_once() {
    const GAMES: usize = 3;
    let engine = Arc::new(OverlapDetector::default());
    let entrants =
        [Entrant::engine("white", engine.clone()), Entrant::engine("black", engine.clone())];
    let context = context_with_one_slot();

    let start_together = Barrier::new(GAMES);
    thread::scope(|scope| {
        for _ in 0..GAMES {
            scope.spawn(|| {
                start_together.wait();
                let record = play_game(&entrants, &context);
                assert!(record.seats.iter().all(|seat| seat.forfeit.is_none()));
            });
        }
    });

    assert!(!engine.has_overlapped.load(SeqCst));
}

/// Listens on two consecutive loopback ports, one for each side of Tablut.
async fn listen_for_both_sides() -> [TcpListener; 2] {
    loop {
        let white = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let next_port = white.local_addr().unwrap().port().saturating_add(1);
        if let Ok(black) = TcpListener::bind(("127.0.0.1", next_port)).await {
            return [white, black];
        }
    }
}

/// Acts as an administrator until it has asked White for the first move. Returns that connection.
async fn ask_for_first_move(listener: &TcpListener) -> TcpStream {
    let is_turn = |question: &Question<Tablut>| matches!(question, Question::Choose(_));
    let first_turn = opening_questions::<Tablut>(0).find(is_turn).unwrap();
    let mut message = Vec::new();
    Tablut::write_question(&first_turn, &mut message);

    let (mut stream, _peer) = listener.accept().await.unwrap();
    stream.write_all(&message).await.unwrap();
    stream
}

#[tokio::test]
async fn a_panic_of_our_engine_is_not_blamed_on_the_administrator() {
    let [white, _black] = listen_for_both_sides().await;
    let spec = PlayerSpec::Dial(Address::from(white.local_addr().unwrap()));
    let context = context_with_one_slot();
    let mut printed = Vec::new();
    let reporter = Reporter::new(|line| printed.push(line.to_owned()));

    let checking = check::administrator(&spec, None, &PanickingEngine, 1, &context, reporter);
    let (result, _connection) = tokio::join!(checking, ask_for_first_move(&white));

    assert!(matches!(result, Err(ArenaError::Engine(_))), "{result:?}");
    assert!(printed.is_empty(), "{printed:?}");
}

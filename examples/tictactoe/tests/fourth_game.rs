//! The gateway and the arena were written for three other games, and take this one unchanged.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use rand::seq::IteratorRandom;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio_util::sync::CancellationToken;
use turnwire_competition::{Match, MatchExtras};
use turnwire_core::testing::messages;
use turnwire_core::{
    Answer, Audit, Catalog, CatalogEntry, Game, Outcome, Position, Question, Random, ReplayAudit,
    SearchLimits, seeded,
};
use turnwire_gateway::layers::{FailurePolicy, with_failover};
use turnwire_gateway::{Gateway, Lifecycle, Metrics, Pool, Watch};
use turnwire_page::{GameHandlers, Page};
use turnwire_proto::Rpc;
use turnwire_referee::{Entrant, GameSettings, RunContext, check};
use turnwire_scheduler::{ScheduledEngine, Scheduler};
use turnwire_store::Store;
use turnwire_strategy::StrategyHandler;
use turnwire_tictactoe::{Board, TicTacToe, routes};
use turnwire_wire::{Address, ConnectionLimits, PlayerOptions, bind, dial};

const PATIENCE: Duration = Duration::from_secs(60);

fn any_square(board: &Board, random: &mut Random) -> u32 {
    board.free().choose(random).unwrap()
}

// The suite without its test of varied openings, which so small a game has no use for.
turnwire_core::game_suite!(TicTacToe, any_square, games_survive_the_wire damaged_messages_never_panic
    games_end_despite_ejections a_declared_draw_ends_the_game
    scripts_are_fair our_referee_passes_the_audit games_can_be_played_by_pointing);

fn catalog() -> Catalog<TicTacToe> {
    let last = |board: &Board, _: &SearchLimits<'_>| board.free().last().unwrap();
    let random = |board: &Board, limits: &SearchLimits<'_>| {
        any_square(board, &mut seeded(limits.budget.seed))
    };
    Catalog {
        default: "last",
        entries: vec![CatalogEntry::new("last", last), CatalogEntry::new("random", random)],
    }
}

/// The engine `last` as a gRPC strategy, behind a gateway with no fallback, as a legacy player.
async fn behind_a_gateway(context: &RunContext) -> Entrant<TicTacToe> {
    let strategy = bind(&Address::port(0)).await.unwrap();
    let metrics = Metrics::default().of(TicTacToe::NAME);
    let pool = Pool::new(
        vec![turnwire_proto::GrpcDialler::plain(strategy.local_addr().unwrap().into())],
        &metrics,
    );
    let host = StrategyHandler {
        engine: ScheduledEngine::new(catalog().engine("last").unwrap(), 1),
        name: "Last".to_owned(),
        default_time: TicTacToe::MOVE_TIME,
        longest_time: TicTacToe::MOVE_TIME,
    };
    tokio::spawn(turnwire_strategy::serve(
        strategy.into(),
        routes(host),
        TicTacToe::PROTO_FILE,
        turnwire_server::Limits::STRATEGY,
        CancellationToken::new(),
    ));

    let policy = FailurePolicy { deadline: Some(PATIENCE), fallback: false };
    let watch = Watch::default();
    let gateway = Gateway::<TicTacToe> {
        player: with_failover(pool, policy, &metrics, &watch),
        options: PlayerOptions {
            move_time: TicTacToe::MOVE_TIME,
            name: None,
            seat: 0,
            form: Default::default(),
        },
        limits: ConnectionLimits::default(),
        metrics,
        watch,
        lifecycle: Lifecycle::new(16),
        silence_advice: String::new(),
    };
    let wire = bind(&Address::port(0)).await.unwrap();
    let spec = format!("tcp://{}", wire.local_addr().unwrap()).parse().unwrap();
    Arc::new(gateway).listen(wire);
    Entrant::new(&spec, &catalog(), context).await.unwrap()
}

fn context() -> RunContext {
    let settings = GameSettings {
        reply_limit: Some(PATIENCE),
        startup: PATIENCE,
        nodes: None,
        openings: None,
        max_moves: None,
        logs: None,
        keeps_messages: true,
        form: Default::default(),
    };
    RunContext::new(settings, Scheduler::new(1, 1), CancellationToken::new())
}

#[tokio::test(flavor = "multi_thread")]
async fn a_match_goes_through_the_gateway_into_the_store_and_onto_the_page() {
    let context = context();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("store");
    let mut store = Store::open(&path).unwrap();
    let twin = Entrant::new(&"last".parse().unwrap(), &catalog(), &context).await.unwrap();
    let entrants = [behind_a_gateway(&context).await, twin];
    let extras = MatchExtras { store: None, observer: None, luck_of_roll: None };
    Match { games: 2, seed: 1, jobs: 1, sprt: None }
        .play(&entrants, &context, extras, &mut |game| _ = store.add(game.record).unwrap())
        .unwrap();
    for number in [1, 2] {
        let record = store.game(number).unwrap().unwrap().record;
        assert_eq!(record.final_board, ". . x\no x o\nx o x");
        assert!(record.seats.iter().all(|seat| seat.forfeit.is_none()), "{record:?}");
    }

    let mut page = Page::new(&path, Scheduler::new(1, 1)).unwrap();
    GameHandlers::new(catalog().available_engines()).add_to(&mut page);
    let listener = bind(&Address::port(0)).await.unwrap();
    let address = listener.local_addr().unwrap().into();
    page.serve(listener).unwrap();
    let mut browser = dial(&address, None).await.unwrap();
    let mut shown = String::new();
    browser.write_all(b"GET /api/games/1 HTTP/1.0\r\nHost: localhost\r\n\r\n").await.unwrap();
    browser.read_to_string(&mut shown).await.unwrap();
    assert!(shown.contains(r#"["seat-x",[80,0]]"#), "{shown}");
}

#[tokio::test(flavor = "multi_thread")]
async fn the_gateway_passes_the_check() {
    let context = context();
    let player = behind_a_gateway(&context).await;
    let opponent = catalog().engine("random").unwrap();
    let mut lines = Vec::new();
    let reporter = check::Reporter::new(|line| lines.push(line.to_owned()));
    let check = check::PlayerCheck { opponent, seat: None, games: 4, seed: 1 };
    check.run(player, &context, reporter).await.unwrap();
    assert_eq!(lines.last().unwrap(), "5 ok, 0 with a warning, 0 wrong, 0 skipped", "{lines:?}");
}

#[test]
fn the_audit_finds_a_board_that_does_not_follow() {
    let mut audit = ReplayAudit::<TicTacToe>::default();
    let greeting = Question::Greet(());
    for seat in 0..2 {
        audit.record_answer(seat, &greeting, &Answer::Name("x".to_owned()));
    }
    let problem = audit
        .check_question(0, &Question::Choose(Board::new(&[4]).unwrap()))
        .unwrap_err()
        .to_string();
    assert!(problem.ends_with("Next should be\n. . .\n. . .\n. . ."), "{problem}");
}

#[test]
fn lines_may_be_split_anywhere_and_end_in_any_way() {
    for piece in 1..20 {
        let found = messages::<TicTacToe>(b"\n \"name\" \r\n\r\n[4, 0]\n[", piece).unwrap();
        assert_eq!(found, [&b"\"name\""[..], b"[4, 0]"]);
    }
}

/// The game is known to have 5,478 positions, of which x has won 626, o 316, and 16 are drawn.
#[test]
fn the_rules_give_the_known_counts() {
    let mut seen = HashMap::new();
    let mut open = vec![Board::default()];
    while let Some(board) = open.pop() {
        if seen.insert(board.to_string(), board.outcome()).is_none() {
            open.extend(board.free().map(|square| board.after(&square).unwrap()));
        }
    }
    let count = |outcome| seen.values().filter(|&&found| found == Some(outcome)).count();
    let ends = [Outcome::Won(0), Outcome::Won(1), Outcome::Drawn].map(count);
    assert_eq!((seen.len(), ends), (5478, [626, 316, 16]));
}

//! Tests of all the layers together, with fake replicas and a paused clock.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use futures_util::future::{BoxFuture, join_all};
use parking_lot::Mutex;
use tokio::time::{Instant, sleep};
use turnwire_core::{Answer, Budget, Call, Comment, Fault, GameId, Player, Question};
use turnwire_parcheesi::{Board, Color, Dice, Parcheesi, Situation, Turn};
use turnwire_wire::Address;

use self::Behaviour::{Cheating, Dead, Frozen, Healthy, Overloaded, SingleThreaded, Stuck};
use super::{FailurePolicy, SharedPlayer, with_failover};
use crate::pool::{Connector, ReplicaClient};
use crate::{GameMetrics, Metrics, Pool, Watch};

const SECOND: Duration = Duration::from_secs(1);
const DEADLINE: Duration = Duration::from_secs(8);

/// How a fake replica responds.
#[derive(Clone, Copy, PartialEq)]
enum Behaviour {
    Healthy,
    /// Refuses every connection.
    Dead,
    /// Answers neither pings nor calls.
    Frozen,
    /// Answers pings, but never a call.
    Stuck,
    /// Plays an illegal move.
    Cheating,
    /// Answers pings, but fails every call.
    Overloaded,
    /// Is healthy, but answers one call or ping at a time.
    SingleThreaded,
}

struct FakeReplica {
    behaviour: Mutex<Behaviour>,
    /// How many legal moves it has played.
    moves_played: AtomicUsize,
    only_thread: tokio::sync::Mutex<()>,
}

impl FakeReplica {
    fn healthy() -> Self {
        Self {
            behaviour: Mutex::new(Healthy),
            moves_played: AtomicUsize::new(0),
            only_thread: Default::default(),
        }
    }

    /// Waits for the only thread, if the replica has just one.
    async fn take_thread(&self) -> Option<tokio::sync::MutexGuard<'_, ()>> {
        let is_single_threaded = *self.behaviour.lock() == SingleThreaded;
        if is_single_threaded { Some(self.only_thread.lock().await) } else { None }
    }

    /// Fails or hangs if the replica cannot be reached. Otherwise returns how it behaves.
    async fn reach(&self) -> Result<Behaviour, Fault> {
        let behaviour = *self.behaviour.lock();
        match behaviour {
            Dead => Err(Fault::Unreachable("refused".to_owned())),
            Frozen => std::future::pending().await,
            reachable => Ok(reachable),
        }
    }
}

impl ReplicaClient<Parcheesi> for FakeReplica {
    fn ask(
        &self,
        call: Call<Parcheesi>,
    ) -> BoxFuture<'_, Result<(Answer<Parcheesi>, Comment), Fault>> {
        Box::pin(async move {
            let _thread = self.take_thread().await;
            self.reach().await?;
            sleep(call.budget.time).await;
            // The test may have changed the behaviour while the replica was thinking.
            match self.reach().await? {
                Stuck => std::future::pending().await,
                Cheating => Ok((Answer::Move(Turn::default()), Comment::default())),
                Overloaded => Err(Fault::Unreachable("ResourceExhausted".to_owned())),
                _ => {
                    self.moves_played.fetch_add(1, Relaxed);
                    Ok((replica_move(), Comment::default()))
                }
            }
        })
    }

    fn ping(&self) -> BoxFuture<'_, Result<(), Fault>> {
        Box::pin(async {
            let _thread = self.take_thread().await;
            self.reach().await?;
            Ok(())
        })
    }
}

fn situation() -> Situation {
    Situation::new(Board::OPENING, Color::Green, Dice::new(&[5, 3]).unwrap())
}

/// What a healthy replica plays. It differs from the fallback.
fn replica_move() -> Answer<Parcheesi> {
    Answer::Move(situation().turn_by(|moves| moves.len() - 1))
}

/// The layers, around a pool of fake replicas.
struct Fixture {
    replicas: Vec<Arc<FakeReplica>>,
    player: SharedPlayer<Parcheesi>,
    metrics: GameMetrics,
}

struct PlayedTurn {
    answer: Result<Answer<Parcheesi>, Fault>,
    took: Duration,
}

impl Fixture {
    async fn with_fallback(behaviours: &[Behaviour]) -> Self {
        Self::new(behaviours, FailurePolicy { deadline: Some(DEADLINE), fallback: true }).await
    }

    async fn without_fallback(behaviours: &[Behaviour]) -> Self {
        Self::new(behaviours, FailurePolicy { deadline: Some(DEADLINE), fallback: false }).await
    }

    /// The replicas answer their first ping, and only then take on `behaviours`.
    async fn new(behaviours: &[Behaviour], policy: FailurePolicy) -> Self {
        let replicas: Vec<_> =
            behaviours.iter().map(|_| Arc::new(FakeReplica::healthy())).collect();
        let metrics = Metrics::default().of("test");

        // A replica's port is its index.
        let addresses = (0..replicas.len() as u16).map(Address::port).collect();
        let clients = replicas.clone();
        let connect = move |address: &Address| -> Arc<dyn ReplicaClient<Parcheesi>> {
            clients[usize::from(address.port)].clone()
        };
        let connectors = vec![Arc::new(connect) as Connector<Parcheesi>; replicas.len()];
        let pool = Pool::with_connectors(addresses, connectors, &metrics);
        let player = with_failover(pool, policy, &metrics, &Watch::default());

        sleep(SECOND / 10).await;
        for (replica, &behaviour) in replicas.iter().zip(behaviours) {
            *replica.behaviour.lock() = behaviour;
        }
        Self { replicas, player, metrics }
    }

    async fn play_turn(&self, think_time: Duration) -> PlayedTurn {
        let call = Call {
            game_id: GameId(0),
            question: Question::Choose(situation()),
            budget: Budget::of(think_time),
            deadline: None,
        };
        let began = Instant::now();
        let answer = self.player.clone().ask(call).await;
        PlayedTurn { answer, took: began.elapsed() }
    }

    async fn change_after(&self, delay: Duration, replica: usize, behaviour: Behaviour) {
        sleep(delay).await;
        *self.replicas[replica].behaviour.lock() = behaviour;
    }

    fn moves_by_replica(&self) -> Vec<usize> {
        self.replicas.iter().map(|replica| replica.moves_played.load(Relaxed)).collect()
    }
}

#[tokio::test(start_paused = true)]
async fn one_healthy_replica_is_enough() {
    for faulty in [Dead, Frozen, Stuck, Cheating, Overloaded] {
        let fixture = Fixture::without_fallback(&[faulty, faulty, Healthy]).await;
        for _ in 0..3 {
            assert_eq!(fixture.play_turn(SECOND).await.answer, Ok(replica_move()));
        }
        assert!(fixture.metrics.retries.get() > 0);

        let turn = fixture.play_turn(SECOND).await;
        assert_eq!(turn.took, SECOND, "the faulty ones are passed over by now");
    }
}

#[tokio::test(start_paused = true)]
async fn a_freeze_at_any_moment_of_a_long_search_costs_no_turn() {
    for tenths in 0..70 {
        let fixture = Fixture::without_fallback(&[Healthy, Healthy]).await;
        let freeze = fixture.change_after(SECOND * tenths / 10, 0, Frozen);
        let (turn, ()) = tokio::join!(fixture.play_turn(7 * SECOND), freeze);

        assert_eq!(turn.answer, Ok(replica_move()), "frozen after {tenths} tenths");
        assert!(turn.took < DEADLINE);
    }
}

#[tokio::test(start_paused = true)]
async fn a_frozen_replica_is_down_soon_after_its_time_to_think() {
    for deadline in [Some(DEADLINE), None] {
        let policy = FailurePolicy { deadline, fallback: false };
        let fixture = Fixture::new(&[Frozen, Healthy], policy).await;
        let turn = fixture.play_turn(3 * SECOND).await;

        assert_eq!(turn.answer, Ok(replica_move()));
        assert!(turn.took <= 7 * SECOND, "{:?}", turn.took);
        assert_eq!(fixture.metrics.live_replicas.get(), 1);
    }
}

#[tokio::test(start_paused = true)]
async fn a_frozen_replica_goes_down_though_calls_keep_coming() {
    let fixture = Fixture::with_fallback(&[Frozen]).await;
    let turns = (0..10).map(async |number| {
        sleep(number * SECOND / 2).await;
        fixture.play_turn(SECOND).await
    });
    let live_after_a_while = async {
        sleep(3 * SECOND).await;
        fixture.metrics.live_replicas.get()
    };
    assert_eq!(tokio::join!(join_all(turns), live_after_a_while).1, 0);
}

#[tokio::test(start_paused = true)]
async fn a_replica_with_one_thread_stays_up_while_it_thinks() {
    let fixture = Fixture::without_fallback(&[SingleThreaded, SingleThreaded]).await;
    let turns = async {
        for pause in 0..10 {
            sleep(pause * SECOND / 30).await;
            assert_eq!(fixture.play_turn(5 * SECOND).await.took, 5 * SECOND);
        }
    };
    let both_stay_up = async {
        while fixture.metrics.live_replicas.get() == 2 {
            sleep(SECOND / 100).await;
        }
    };
    tokio::select! {
        () = turns => assert_eq!(fixture.metrics.retries.get(), 0),
        () = both_stay_up => panic!("a replica went down"),
    }
}

#[tokio::test(start_paused = true)]
async fn calls_go_to_the_least_loaded_replica() {
    let fixture = Fixture::without_fallback(&[Healthy, Healthy]).await;
    let short_turns = async {
        for _ in 0..4 {
            fixture.play_turn(SECOND / 2).await.answer.unwrap();
        }
    };
    tokio::join!(fixture.play_turn(3 * SECOND), short_turns);
    assert_eq!(fixture.moves_by_replica(), [1, 4]);

    join_all((0..10).map(|_| fixture.play_turn(SECOND))).await;
    assert_eq!(fixture.moves_by_replica(), [6, 9]);
}

#[tokio::test(start_paused = true)]
async fn a_call_waits_for_the_only_replica_to_restart() {
    let fixture = Fixture::with_fallback(&[Dead]).await;
    let restart = fixture.change_after(5 * SECOND, 0, Healthy);
    let (turn, ()) = tokio::join!(fixture.play_turn(SECOND), restart);

    assert_eq!(turn.answer, Ok(replica_move()));
    assert_eq!(fixture.metrics.fallbacks.get(), 0);
}

#[tokio::test(start_paused = true)]
async fn in_a_long_outage_the_fallback_is_played_without_delay() {
    let fallback = Question::Choose(situation()).fallback();
    for faulty in [Dead, Frozen] {
        let fixture = Fixture::with_fallback(&[faulty, faulty]).await;
        let first_turn = fixture.play_turn(SECOND).await;
        assert_eq!(first_turn.answer, Ok(fallback.clone()));
        assert!(first_turn.took < DEADLINE);

        sleep(3 * SECOND).await;
        let second_turn = fixture.play_turn(SECOND).await;
        assert_eq!(second_turn.answer, Ok(fallback.clone()));
        assert_eq!(second_turn.took, Duration::ZERO);
        assert_eq!(fixture.metrics.fallbacks.get(), 2);
        assert_eq!(fixture.metrics.live_replicas.get(), 0);

        fixture.change_after(Duration::ZERO, 1, Healthy).await;
        sleep(2 * SECOND).await;
        assert_eq!(fixture.play_turn(SECOND).await.answer, Ok(replica_move()));
    }
}

#[tokio::test(start_paused = true)]
async fn without_the_fallback_the_error_names_the_cause() {
    let fixture = Fixture::without_fallback(&[Cheating]).await;
    let turn = fixture.play_turn(SECOND).await;
    let broken_rule = "the turn ends with dice unplayed, but green 0 can still enter";
    assert_eq!(turn.answer, Err(Fault::Illegal(broken_rule.to_owned())));
    assert_eq!(turn.took, SECOND);

    let fixture = Fixture::without_fallback(&[Dead]).await;
    sleep(SECOND).await;
    let fault = fixture.play_turn(SECOND).await.answer.unwrap_err();
    assert!(fault.to_string().contains("start one with `turnwire strategy parcheesi`"));
}

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use futures_util::future::{BoxFuture, join_all};
use parking_lot::Mutex;
use tokio::time::{Instant, sleep};
use turnwire_core::{Budget, GameId, Player, Question};
use turnwire_parcheesi::{Board, Color, Dice, Parcheesi, Situation, Turn};
use turnwire_wire::Address;

use self::Mood::*;
use super::*;
use crate::Metrics;
use crate::pool::Link;

const SECOND: Duration = Duration::from_secs(1);
const DEADLINE: Duration = Duration::from_secs(8);

#[derive(Clone, Copy, PartialEq)]
enum Mood {
    Well,
    Dead,
    Frozen,
    /// Answers pings, and never a call.
    Stuck,
    Cheating,
    Overloaded,
}

struct Fake {
    mood: Mutex<Mood>,
    answered: AtomicUsize,
}

impl Fake {
    async fn reach(&self) -> Result<Mood, Fault> {
        let mood = *self.mood.lock();
        match mood {
            Dead => Err(Fault::Unreachable("refused".to_owned())),
            Frozen => std::future::pending().await,
            mood => Ok(mood),
        }
    }
}

impl Link<Parcheesi> for Fake {
    fn ask(&self, call: Call<Parcheesi>) -> BoxFuture<'_, Result<Answer<Parcheesi>, Fault>> {
        Box::pin(async move {
            self.reach().await?;
            sleep(call.budget.time).await;
            match self.reach().await? {
                Stuck => std::future::pending().await,
                Cheating => Ok(Answer::Move(Turn::default())),
                Overloaded => Err(Fault::Unreachable("ResourceExhausted".to_owned())),
                _ => {
                    self.answered.fetch_add(1, Relaxed);
                    Ok(chosen())
                }
            }
        })
    }

    fn ping(&self) -> BoxFuture<'_, Result<(), Fault>> {
        Box::pin(async { self.reach().await.map(drop) })
    }
}

fn situation() -> Situation {
    Situation::new(Board::OPENING, Color::Green, Dice::new(&[5, 3]).unwrap())
}

/// What the fakes play, which is not the fallback.
fn chosen() -> Answer<Parcheesi> {
    Answer::Move(situation().turn_by(|moves| moves.len() - 1))
}

struct Rig {
    fakes: Vec<Arc<Fake>>,
    player: SharedPlayer<Parcheesi>,
    metrics: GameMetrics,
}

impl Rig {
    /// Replicas that have been seen to be well, and then take on `moods`.
    async fn new(moods: &[Mood], fallback: bool) -> Self {
        let fakes: Vec<_> = moods
            .iter()
            .map(|_| Arc::new(Fake { mood: Mutex::new(Well), answered: 0.into() }))
            .collect();
        let (links, metrics) = (fakes.clone(), Metrics::default().of("test"));
        let connect =
            move |address: &Address| links[usize::from(address.port)].clone() as Arc<dyn Link<_>>;
        let pool = Pool::with_links(
            (0..moods.len() as u16).map(Address::port).collect(),
            Arc::new(connect),
            &metrics,
        );
        let player = with_failover(
            pool,
            FailurePolicy { deadline: Some(DEADLINE), fallback },
            &metrics,
            &Watch::default(),
        );
        sleep(SECOND / 10).await;
        fakes.iter().zip(moods).for_each(|(fake, &mood)| *fake.mood.lock() = mood);
        Self { fakes, player, metrics }
    }

    async fn turn(&self, think: Duration) -> (Result<Answer<Parcheesi>, Fault>, Duration) {
        let call = Call {
            game_id: GameId(0),
            question: Question::Choose(situation()),
            budget: Budget::of(think),
            deadline: None,
        };
        let asked = Instant::now();
        (self.player.clone().ask(call).await, asked.elapsed())
    }

    async fn change(&self, after: Duration, replica: usize, mood: Mood) {
        sleep(after).await;
        *self.fakes[replica].mood.lock() = mood;
    }
}

#[tokio::test(start_paused = true)]
async fn one_well_replica_is_enough() {
    for mood in [Dead, Frozen, Stuck, Cheating, Overloaded] {
        let rig = Rig::new(&[mood, mood, Well], false).await;
        for _ in 0..3 {
            assert_eq!(rig.turn(SECOND).await.0, Ok(chosen()));
        }
        assert!(rig.metrics.retries.get() > 0);
        assert_eq!(rig.turn(SECOND).await.1, SECOND, "the faulty ones are passed over by now");
    }
}

#[tokio::test(start_paused = true)]
async fn a_freeze_at_any_moment_of_a_long_think_costs_no_turn() {
    for tenths in 0..70 {
        let rig = Rig::new(&[Well, Well], false).await;
        let ((answer, took), ()) =
            tokio::join!(rig.turn(7 * SECOND), rig.change(SECOND * tenths / 10, 0, Frozen));
        assert_eq!(answer, Ok(chosen()), "frozen after {tenths} tenths");
        assert!(took < DEADLINE);
    }
}

#[tokio::test(start_paused = true)]
async fn a_freeze_is_noticed_before_the_think_is_over() {
    let rig = Rig::new(&[Frozen, Well], false).await;
    assert!(rig.turn(3 * SECOND).await.1 <= 4 * SECOND);
}

#[tokio::test(start_paused = true)]
async fn calls_go_to_the_least_loaded() {
    let rig = Rig::new(&[Well, Well], false).await;
    let short_turns = async {
        for _ in 0..4 {
            rig.turn(SECOND / 2).await.0.unwrap();
        }
    };
    _ = tokio::join!(rig.turn(3 * SECOND), short_turns);
    assert_eq!([0, 1].map(|replica| rig.fakes[replica].answered.load(Relaxed)), [1, 4]);
    join_all((0..10).map(|_| rig.turn(SECOND))).await;
    assert_eq!([0, 1].map(|replica| rig.fakes[replica].answered.load(Relaxed)), [6, 9]);
}

#[tokio::test(start_paused = true)]
async fn a_restart_of_the_only_replica_is_waited_out() {
    let rig = Rig::new(&[Dead], true).await;
    let ((answer, _), ()) = tokio::join!(rig.turn(SECOND), rig.change(5 * SECOND, 0, Well));
    assert_eq!((answer, rig.metrics.fallbacks.get()), (Ok(chosen()), 0));
}

#[tokio::test(start_paused = true)]
async fn a_long_outage_is_played_by_fallback_without_delay() {
    for mood in [Dead, Frozen] {
        let rig = Rig::new(&[mood, mood], true).await;
        let fallback = Question::Choose(situation()).fallback();
        let (answer, took) = rig.turn(SECOND).await;
        assert!(answer == Ok(fallback.clone()) && took < DEADLINE);
        sleep(2 * SECOND).await;
        assert_eq!(rig.turn(SECOND).await, (Ok(fallback), Duration::ZERO));
        assert_eq!((rig.metrics.fallbacks.get(), rig.metrics.live_replicas.get()), (2, 0));

        rig.change(Duration::ZERO, 1, Well).await;
        sleep(2 * SECOND).await;
        assert_eq!(rig.turn(SECOND).await.0, Ok(chosen()));
    }
}

#[tokio::test(start_paused = true)]
async fn without_the_fallback_the_error_names_the_cause() {
    let (answer, took) = Rig::new(&[Cheating], false).await.turn(SECOND).await;
    assert_eq!(
        answer,
        Err(Fault::Illegal(
            "the turn ends with dice unplayed, but green 0 can still enter".to_owned()
        ))
    );
    assert_eq!(took, SECOND);

    let rig = Rig::new(&[Dead], false).await;
    sleep(SECOND).await;
    assert!(
        rig.turn(SECOND)
            .await
            .0
            .unwrap_err()
            .to_string()
            .contains("start one with `turnwire strategy parcheesi`")
    );
}

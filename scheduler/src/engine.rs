//! An engine as a player.

use std::sync::Arc;

use turnwire_core::{Answer, Budget, Call, Engine, Fault, Game, Question};

use crate::scheduler::{EngineCrash, Scheduler};

/// An engine that searches off the async threads, when its scheduler has a core for it.
#[derive(Clone)]
pub struct ScheduledEngine<G: Game> {
    /// What chooses the moves.
    pub engine: Arc<dyn Engine<G>>,
    /// Where it searches.
    pub scheduler: Scheduler,
}

impl<G: Game> ScheduledEngine<G> {
    /// The only engine of a process, which may use every core, with `threads` for each move.
    pub fn new(engine: Arc<dyn Engine<G>>, threads: usize) -> Self {
        Self { engine, scheduler: Scheduler::on_all_cores().with_threads(threads) }
    }

    /// Answers as a player does, with no gRPC in between.
    pub async fn answer(self, call: Call<G>) -> Result<Answer<G>, Fault> {
        match call.question {
            Question::Choose(situation) => {
                let chosen = self.choose(situation, call.budget).await?;
                Ok(Answer::Move(chosen))
            }
            question => Ok(question.fallback()),
        }
    }

    /// The engine's move.
    pub async fn choose(
        &self,
        situation: G::Situation,
        budget: Budget,
    ) -> Result<G::Move, EngineCrash> {
        let engine = Arc::clone(&self.engine);
        let reservation = self.scheduler.reserve(budget).await;
        reservation.spawn(move |limits| engine.choose(&situation, limits)).await
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use tokio::sync::mpsc;
    use tokio::task::JoinSet;
    use turnwire_core::SearchLimits;
    use turnwire_parcheesi::{Board, Color, Dice, Parcheesi, Situation, Turn};

    use super::*;

    const HOUR: Duration = Duration::from_secs(3600);

    fn rolled(face: u8) -> Situation {
        Situation::new(Board::OPENING, Color::Green, Dice::new(&[face]).unwrap())
    }

    /// An engine with a single core. It panics on a 6. Otherwise it tells the returned receiver
    /// that it has begun, and thinks for as long as it may.
    fn slow_engine() -> (ScheduledEngine<Parcheesi>, mpsc::UnboundedReceiver<()>) {
        let (began, has_begun) = mpsc::unbounded_channel();
        let engine = move |situation: &Situation, limits: &SearchLimits<'_>| {
            assert_ne!(situation.dice.faces(), [6], "a poisoned position");
            began.send(()).unwrap();
            while !limits.should_stop(0) {
                std::thread::yield_now();
            }
            Turn::default()
        };
        let scheduler = Scheduler::new(1, 1);
        (ScheduledEngine { engine: Arc::new(engine), scheduler }, has_begun)
    }

    #[tokio::test]
    async fn a_panic_fails_only_its_own_call() {
        let (engine, _has_begun) = slow_engine();
        let crash = engine.choose(rolled(6), Budget::of(HOUR)).await.unwrap_err();
        assert!(crash.to_string().contains("a poisoned position"), "{crash}");
        assert_eq!(engine.choose(rolled(1), Budget::of(Duration::ZERO)).await, Ok(Turn::default()));
    }

    #[tokio::test]
    async fn a_cancelled_call_frees_its_core() {
        let (engine, mut has_begun) = slow_engine();
        tokio::select! {
            _ = engine.choose(rolled(1), Budget::of(HOUR)) => unreachable!(),
            _ = has_begun.recv() => {}
        }
        let next = engine.choose(rolled(1), Budget::of(Duration::ZERO)).await;
        assert_eq!(next, Ok(Turn::default()));
    }

    #[tokio::test]
    async fn a_long_search_stops_early_when_calls_are_queued() {
        let (engine, mut has_begun) = slow_engine();
        let mut calls = JoinSet::new();
        for time in [HOUR, Duration::from_millis(5), Duration::from_millis(5)] {
            let engine = engine.clone();
            calls.spawn(async move { engine.choose(rolled(1), Budget::of(time)).await });
            has_begun.recv().await;
        }
        assert_eq!(calls.join_all().await, vec![Ok(Turn::default()); 3]);
    }
}

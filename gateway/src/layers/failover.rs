use std::sync::Arc;
use std::time::Duration;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use tokio::time::Instant;
use tracing::{error, warn};
use turnwire_core::{Answer, Call, Fault, Question, Wire};
use turnwire_wire::Address;

use super::FailurePolicy;
use crate::{GameMetrics, Pool};

/// The most time that is kept back from a think, for a second replica to use.
const LONGEST_RESERVE: Duration = Duration::from_secs(2);
/// The most by which a replica may overrun its time to think before another is asked too.
const LONGEST_GRACE: Duration = Duration::from_millis(500);
/// How long a call with no deadline waits for a replica to come up.
const UNTIMED_PATIENCE: Duration = Duration::from_secs(8);
/// Giving up just before the deadline lets the error name the cause.
const HEAD_START: Duration = Duration::from_millis(5);

/// A replica that seems slow or frozen is not hung up on: another is asked as well, and the first
/// legal answer wins. So a false alarm costs work, but never the turn.
pub(super) async fn ask<G: Wire>(
    settings: Arc<(FailurePolicy, GameMetrics)>,
    pool: Arc<Pool<G>>,
    call: Call<G>,
) -> Result<Answer<G>, Fault> {
    if matches!(call.question, Question::Notify(_)) && !G::ACKNOWLEDGES_NOTIFICATIONS {
        return Ok(Answer::Acknowledged);
    }
    let (policy, metrics) = &*settings;
    let give_up = give_up_at(&pool, policy, &call);
    let mut attempts = FuturesUnordered::new();
    let (mut asked, mut last_fault) = (Vec::new(), None);
    loop {
        let replica = pool.least_loaded(&asked);
        let mut overdue = None;
        if let Some(replica) = &replica {
            metrics.retries.inc_by((!attempts.is_empty() || last_fault.is_some()).into());
            let mut call = call.clone();
            overdue = fit_to_deadline(&mut call);
            attempts.push(Arc::clone(replica).attempt(call));
            asked.push(Arc::clone(replica));
        } else if attempts.is_empty() && (Instant::now() >= give_up || pool.is_exhausted(&asked)) {
            return Err(last_fault.unwrap_or_else(|| pool.absence()));
        }
        let time_for_another = async {
            match &replica {
                Some(replica) => replica.falters(overdue).await,
                None => pool.revival(give_up).await,
            }
        };
        tokio::select! {
            biased;
            Some((replica, result)) = attempts.next() => {
                let Err(fault) = result else { return result };
                report(&call, &replica.address, &fault);
                // One that was only absent may be asked again, once a ping finds it back.
                asked.retain(|other| !(fault.is_unavailable() && Arc::ptr_eq(other, &replica)));
                last_fault = Some(fault);
            }
            () = time_for_another => {}
        }
    }
}

/// A replica that is absent may only be restarting. Any other fault is a bug in the strategy.
fn report<G: Wire>(call: &Call<G>, replica: &Address, fault: &Fault) {
    let (game, game_id) = (G::NAME, call.game_id);
    if fault.is_unavailable() {
        warn!(game, %game_id, %replica, %fault, "a replica failed");
    } else {
        error!(game, %game_id, %replica, %fault, "the strategy failed");
    }
}

/// When to stop waiting for a replica to come up. A restart is waited out. But once the outage is
/// older than a deadline, waiting again at every turn would only make the games crawl.
fn give_up_at<G: Wire>(pool: &Pool<G>, policy: &FailurePolicy, call: &Call<G>) -> Instant {
    let patience = policy.deadline.unwrap_or(UNTIMED_PATIENCE);
    let latest = call.deadline.map_or_else(
        || Instant::now() + patience,
        |deadline| Instant::from_std(deadline) - HEAD_START,
    );
    pool.down_since()
        .filter(|_| policy.fallback)
        .map_or(latest, |since| latest.min(since + patience))
}

/// Cuts the time to think so that some is left for another replica, and says when to ask that one.
fn fit_to_deadline<G: Wire>(call: &mut Call<G>) -> Option<Instant> {
    let now = Instant::now();
    let left = Instant::from_std(call.deadline?).saturating_duration_since(now);
    let wanted = if matches!(call.question, Question::Choose(_)) {
        call.budget.time
    } else {
        Duration::ZERO
    };
    call.budget.time = wanted.min(left - (left / 3).min(LONGEST_RESERVE));
    Some(now + call.budget.time + ((left - call.budget.time) / 3).min(LONGEST_GRACE))
}

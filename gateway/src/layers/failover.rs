//! The layer that asks one replica after another, until one gives a legal answer.

use std::sync::Arc;
use std::time::Duration;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use tokio::time::Instant;
use tracing::{error, warn};
use turnwire_core::{Answer, Call, Fault, Question, Wire};
use turnwire_wire::Address;

use super::FailurePolicy;
use crate::pool::Attempt;
use crate::{GameMetrics, Pool, Watch};

/// The most time that is kept back from one replica, for the next one to think in.
const MAX_RETRY_RESERVE: Duration = Duration::from_secs(2);
/// The most by which a replica may overrun its time to think before another is asked too.
const MAX_OVERRUN: Duration = Duration::from_millis(500);
/// How long a call with no deadline waits for a replica to come up.
const MAX_WAIT_WITHOUT_DEADLINE: Duration = Duration::from_secs(8);
/// We give up this long before the deadline, so that the error is the real cause and not "late".
const GIVE_UP_MARGIN: Duration = Duration::from_millis(5);

/// How long to keep trying, and where to report the retries and the comments.
pub(super) struct FailoverSettings {
    pub policy: FailurePolicy,
    pub metrics: GameMetrics,
    pub watch: Watch,
}

/// Asks the replicas of `pool`, and returns the first legal answer.
///
/// A call to a replica that seems slow or frozen is not cancelled: another replica is asked as
/// well. So a false alarm wastes some work, but never loses the turn.
pub(super) async fn ask<G: Wire>(
    settings: Arc<FailoverSettings>,
    pool: Arc<Pool<G>>,
    call: Call<G>,
) -> Result<Answer<G>, Fault> {
    if matches!(call.question, Question::Notify(_)) && !G::ACKNOWLEDGES_NOTIFICATIONS {
        return Ok(Answer::Acknowledged);
    }

    let give_up_at = time_to_give_up(&pool, &settings.policy, &call);
    let mut attempts = FuturesUnordered::new();
    let mut asked = Vec::new();
    let mut last_fault = None;
    loop {
        // Ask one more replica. With none to ask and no answer to wait for, it may be time to stop.
        let next_replica = pool.pick_replica(&asked);
        let mut overdue_at = None;
        if let Some(replica) = &next_replica {
            let is_retry = !attempts.is_empty() || last_fault.is_some();
            if is_retry {
                settings.metrics.retries.inc();
            }
            let mut call = call.clone();
            overdue_at = fit_to_deadline(&mut call);
            attempts.push(Arc::clone(replica).attempt(call));
            asked.push(Arc::clone(replica));
        } else if attempts.is_empty() && (Instant::now() >= give_up_at || pool.is_exhausted(&asked))
        {
            return Err(last_fault.unwrap_or_else(|| pool.no_replica_fault()));
        }

        // Wait for an answer, or for a reason to ask another replica.
        let time_to_ask_another = async {
            match &next_replica {
                Some(replica) => replica.wait_until_down_or_overdue(overdue_at).await,
                None => pool.wait_for_replica(give_up_at).await,
            }
        };
        tokio::select! {
            biased;
            Some(Attempt { replica, result }) = attempts.next() => {
                let fault = match result {
                    Ok((answer, comment)) => {
                        settings.watch.note_comment(call.game_id, comment);
                        return Ok(answer);
                    }
                    Err(fault) => fault,
                };
                log_failure(&call, &replica.address, &fault);
                if fault.is_unavailable() {
                    // This replica may be asked again, once a ping finds that it is back.
                    asked.retain(|other| !Arc::ptr_eq(other, &replica));
                }
                last_fault = Some(fault);
            }
            () = time_to_ask_another => {}
        }
    }
}

/// A replica that is unavailable may only be restarting. Any other fault is a bug in the strategy.
fn log_failure<G: Wire>(call: &Call<G>, replica: &Address, fault: &Fault) {
    let game_id = call.game_id;
    if fault.is_unavailable() {
        warn!(game = G::NAME, %game_id, %replica, %fault, "a replica failed");
    } else {
        error!(game = G::NAME, %game_id, %replica, %fault, "the strategy failed");
    }
}

/// When to stop waiting for a replica to come up.
fn time_to_give_up<G: Wire>(pool: &Pool<G>, policy: &FailurePolicy, call: &Call<G>) -> Instant {
    let max_wait = policy.deadline.unwrap_or(MAX_WAIT_WITHOUT_DEADLINE);
    let latest = match call.deadline {
        Some(deadline) => Instant::from_std(deadline) - GIVE_UP_MARGIN,
        None => Instant::now() + max_wait,
    };

    // A restart is worth waiting for. But once an outage has lasted a whole deadline, waiting again
    // at every turn would only slow the games down, so the fallback is played at once.
    match pool.down_since() {
        Some(outage_began) if policy.fallback => latest.min(outage_began + max_wait),
        _ => latest,
    }
}

/// Cuts the call's time to think, so that some is left for another replica. Returns when its answer
/// is overdue and that other replica should be asked, or `None` if the call has no deadline.
fn fit_to_deadline<G: Wire>(call: &mut Call<G>) -> Option<Instant> {
    let deadline = Instant::from_std(call.deadline?);
    let now = Instant::now();
    let time_left = deadline.saturating_duration_since(now);

    let wanted_time = match call.question {
        Question::Choose(_) => call.budget.time,
        Question::Greet(_) | Question::Notify(_) => Duration::ZERO,
    };
    let retry_reserve = (time_left / 3).min(MAX_RETRY_RESERVE);
    let think_time = wanted_time.min(time_left - retry_reserve);
    call.budget.time = think_time;

    let allowed_overrun = ((time_left - think_time) / 3).min(MAX_OVERRUN);
    Some(now + think_time + allowed_overrun)
}

//! Tries a program that we start in each form, once, before any of its games.

use turnwire_core::{Fault, Form, Wire};
use turnwire_proto::Rpc;

use super::connect::connect;
use super::definition::Entrant;
use super::form::TrialResult;
use super::seated::SeatedPlayer;
use crate::{ArenaError, RunContext};

/// How the attempt to settle a program's form ended.
pub(super) enum TrialOutcome<'a, G: Wire> {
    /// Its form is known.
    Settled,
    /// It never connected, so it could not be tried. Its game takes this absent player, so that
    /// nobody waits for it a second time.
    Absent(SeatedPlayer<'a, G>),
}

/// Finds the form that `entrant` reads, unless that is already settled.
pub(super) async fn settle_form<'a, G: Wire + Rpc>(
    entrant: &'a Entrant<G>,
    context: &'a RunContext,
) -> Result<TrialOutcome<'a, G>, ArenaError> {
    let _trial_guard = entrant.form_trial_lock.lock().await;
    if entrant.form_search.lock().is_settled {
        return Ok(TrialOutcome::Settled);
    }

    let seated = start_for_trial(entrant, Form::Spaced, context).await?;
    if seated.absence().is_some() {
        return Ok(TrialOutcome::Absent(seated));
    }
    let spaced = run_trial(seated).await;

    let mut compact = None;
    if spaced.first_failure.is_some() {
        let seated = start_for_trial(entrant, Form::Compact, context).await?;
        compact = Some(run_trial(seated).await);
    }

    entrant.form_search.lock().settle_by_trial(&entrant.name, spaced, compact);
    Ok(TrialOutcome::Settled)
}

async fn start_for_trial<'a, G: Wire + Rpc>(
    entrant: &'a Entrant<G>,
    form: Form,
    context: &'a RunContext,
) -> Result<SeatedPlayer<'a, G>, ArenaError> {
    let title = format!("a trial of {form} XML, which does not count");
    let mut seated = connect(entrant, 0, &title, context).await?;
    seated.form = form;
    Ok(seated)
}

/// Asks the game's trial questions, until one gets no readable answer.
async fn run_trial<G: Wire + Rpc>(mut seated: SeatedPlayer<'_, G>) -> TrialResult {
    // Even with no reply limit, a program that hangs on one form must get to the other.
    let limit = seated.context.settings.reply_limit.unwrap_or(G::REPLY_LIMIT);

    let mut result = TrialResult::default();
    for question in G::form_trial() {
        let call = seated.call_outside_a_game(&question, G::MOVE_TIME);
        let answer = match seated.ask_within(call, Some(limit)).await {
            Ok(answer) => answer,
            Err(fault) => {
                result.first_failure.get_or_insert(fault);
                break;
            }
        };

        result.readable_answers += 1;
        match question.judge(&answer) {
            Ok(_) => result.legal_answers += 1,
            Err(illegal) => {
                result.first_failure.get_or_insert(Fault::Illegal(illegal.0));
            }
        }
    }

    seated.leave().await;
    result
}

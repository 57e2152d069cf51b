//! Tries a program that we start in each form, once, before any of its games.

use std::time::Duration;

use tokio::time::timeout;
use turnwire_core::{Fault, Form, Wire};
use turnwire_proto::Rpc;

use super::form::TrialResult;
use super::{Entrant, SeatedPlayer};
use crate::{ArenaError, RunContext};

impl<G: Wire + Rpc> Entrant<G> {
    /// Settles its form, if that is still open. A program that does not come cannot be tried. It is
    /// then returned, absent, so that nobody waits for it a second time.
    pub(super) async fn try_forms<'a>(
        &'a self,
        context: &'a RunContext,
    ) -> Result<Option<SeatedPlayer<'a, G>>, ArenaError> {
        let _one_at_a_time = self.trial.lock().await;
        if self.form_search.lock().is_settled {
            return Ok(None);
        }
        let seated = self.sit_for_trial(Form::Spaced, context).await?;
        if seated.absence().is_some() {
            return Ok(Some(seated));
        }
        let spaced = run(seated, context).await;
        let compact = match spaced.failure {
            Some(_) => Some(run(self.sit_for_trial(Form::Compact, context).await?, context).await),
            None => None,
        };
        self.form_search.lock().settle(&self.name, spaced, compact);
        Ok(None)
    }

    async fn sit_for_trial<'a>(
        &'a self,
        form: Form,
        context: &'a RunContext,
    ) -> Result<SeatedPlayer<'a, G>, ArenaError> {
        let title = format!("a trial of {form} XML, which does not count");
        self.sit_in_form(form, 0, &title, context).await
    }
}

async fn run<G: Wire + Rpc>(mut seated: SeatedPlayer<'_, G>, context: &RunContext) -> TrialResult {
    // Even with no reply limit, a program that hangs on one form must get to the other.
    let limit = context.settings.reply_limit.map_or(G::REPLY_LIMIT, |_| Duration::MAX);
    let mut result = TrialResult::default();
    for question in G::form_trial() {
        let reply = timeout(limit, seated.ask_outside_a_game(&question, G::MOVE_TIME)).await;
        let answer = match reply.unwrap_or(Err(Fault::Late(limit))) {
            Ok(answer) => answer,
            Err(fault) => {
                result.failure.get_or_insert(fault);
                break;
            }
        };
        result.readable_answers += 1;
        match question.judge(&answer) {
            Ok(_) => result.legal_answers += 1,
            Err(illegal) => _ = result.failure.get_or_insert(Fault::Illegal(illegal.0)),
        }
    }
    seated.leave().await;
    result
}

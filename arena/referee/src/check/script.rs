//! The steps of a player's check that are short, scripted conversations.

use std::time::{Duration, Instant};

use tokio::time::timeout;
use turnwire_core::{
    Checkable, Fault, FaultKind, Question, Script, excerpt, message_text, unframed,
};
use turnwire_proto::Rpc;

use super::finding::{Finding, Status};
use crate::referee::exchange;
use crate::{ArenaError, Entrant, RunContext, SeatedPlayer};

/// How long to wait after a reply for its newline, or for a second reply that should not come.
const AFTERTHOUGHT: Duration = Duration::from_millis(50);
/// Legal moves are all that is asked of a strategy here, so it need not think for long.
pub(super) const MOVE_TIME: Duration = Duration::from_millis(10);

pub(super) async fn follow<G: Checkable + Rpc>(
    script: &Script<G>,
    entrant: &Entrant<G>,
    context: &RunContext,
) -> Result<Finding, ArenaError> {
    let mut seated = entrant.take_seat(script.seat, script.name, context).await?;
    let mut finding = Finding::passed(script.name);
    for question in &script.questions {
        let began = Instant::now();
        let reply = seated.ask_outside_a_game(question, MOVE_TIME).await;
        let mut verdict = reply.clone().and_then(|answer| {
            question.judge(&answer).map_err(|illegal| Fault::Illegal(illegal.0))
        });
        let mut is_in_step = reply.is_ok();
        if let Ok(warning) = &mut verdict {
            match examine_bytes(question, &mut seated).await {
                Ok(remark) => *warning = warning.take().or(remark),
                Err(fault) => {
                    verdict = Err(fault);
                    is_in_step = false;
                }
            }
        }
        let exchange =
            exchange(&mut seated, script.seat, question, began, reply.as_ref().ok(), &verdict);
        if !finding.has_failed() {
            let kind = verdict.err().map_or(FaultKind::Unreadable, |fault| fault.kind());
            finding = Finding::of_exchange(script.name, &exchange, kind, Some(question))
                .unwrap_or(finding);
        }
        // After an illegal move the script goes on, so that the connection is fit for the next one.
        if !is_in_step {
            seated.distrust();
            break;
        }
    }
    // A script that ends with news may have ended a game, after which a program saves its files.
    if matches!(script.questions.last(), Some(Question::Notify(_))) {
        seated.leave_game().await;
    } else {
        seated.leave().await;
    }
    Ok(finding)
}

/// Looks at the form of a legacy player's reply, and at what comes after it.
async fn examine_bytes<G: Checkable + Rpc>(
    question: &Question<G>,
    seated: &mut SeatedPlayer<'_, G>,
) -> Result<Option<String>, Fault> {
    let Some(proxy) = seated.proxy() else { return Ok(None) };
    let reply = proxy.received().to_vec();
    if let Some(objection) = G::course_server_error(question, &reply) {
        return Err(Fault::Unreadable(objection));
    }
    _ = timeout(AFTERTHOUGHT, proxy.connection().peek()).await;
    match proxy.connection().unread() {
        after if after.trim_ascii().is_empty() => Ok(G::format_warning(question, &reply, after)),
        after => Err(Fault::Unreadable(format!(
            "it sent {} out of order, when nothing more was asked",
            excerpt(after.trim_ascii())
        ))),
    }
}

/// No game depends on how a player refuses bad input, so a wrong way is only a warning.
pub(super) async fn provoke<G: Checkable + Rpc>(
    message: &[u8],
    entrant: &Entrant<G>,
    context: &RunContext,
) -> Result<Option<Finding>, ArenaError> {
    const NAME: &str = "a message out of order is refused";
    let mut refusal = Vec::new();
    G::write_refusal("", &mut refusal);
    let refusal = message_text(unframed::<G>(&refusal));

    let mut seated = entrant.take_seat(0, NAME, context).await?;
    let Some(proxy) = seated.proxy() else { return Ok(None) };
    _ = timeout(context.settings.reply_limit.unwrap_or(G::REPLY_LIMIT), proxy.relay(message)).await;
    let received = message_text(proxy.received());
    seated.distrust();
    seated.leave().await;
    if received == refusal {
        return Ok(Some(Finding::passed(NAME)));
    }
    Ok(Some(Finding {
        sent: Some(message_text(message.trim_ascii())),
        received: Some(received),
        ..Finding::new(NAME, Status::Warned, format!("the spec's answer is {refusal}"))
    }))
}

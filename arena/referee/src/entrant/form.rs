//! Finds out which form of message a legacy player reads. Many crash on one of the two.

use tracing::warn;
use turnwire_core::{Answer, Fault, Form, FormSetting, Question, Wire, printable};

/// What is known of the form that one entrant reads.
pub struct FormSearch {
    /// The form of its next game.
    pub(super) form: Form,
    /// Whether that form is final.
    pub(super) is_settled: bool,
    /// How it failed on the form that was tried first.
    pub(super) first_failure: Option<Fault>,
    /// Whether it has made a legal move in the current form.
    has_moved: bool,
    /// The form in which it writes, once a reply has shown that.
    reply_form: Option<Form>,
    on_switch: Box<dyn Fn(Form) + Send>,
}

/// How a program did in its trial of one form.
#[derive(Default)]
pub(super) struct TrialResult {
    pub readable_answers: usize,
    pub legal_answers: usize,
    pub first_failure: Option<Fault>,
}

impl TrialResult {
    /// Readable answers count first, and legal answers break a tie.
    fn is_better_than(&self, other: &Self) -> bool {
        (self.readable_answers, self.legal_answers) > (other.readable_answers, other.legal_answers)
    }
}

impl FormSearch {
    /// Begins with the form that `setting` asks for, or with `first` if that is automatic.
    pub fn new<G: Wire>(setting: FormSetting, first: Form) -> Self {
        Self {
            form: setting.or(first),
            is_settled: !G::HAS_FORMS || setting != FormSetting::Auto,
            first_failure: None,
            has_moved: false,
            reply_form: None,
            on_switch: Box::new(|_| {}),
        }
    }

    /// Calls `callback` with the new form, each time that the form changes.
    pub fn on_switch(self, callback: impl Fn(Form) + Send + 'static) -> Self {
        Self { on_switch: Box::new(callback), ..self }
    }

    /// Keeps the spec's spaced form, unless the program failed on it and did better on the other.
    pub(super) fn settle_by_trial(
        &mut self,
        name: &str,
        spaced: TrialResult,
        compact: Option<TrialResult>,
    ) {
        self.is_settled = true;
        let is_compact_better = compact.is_some_and(|compact| compact.is_better_than(&spaced));
        if is_compact_better && let Some(fault) = spaced.first_failure {
            warn!(
                "{} reads only compact XML, and gets that. On the spec's spaces: {fault}",
                printable(name)
            );
            self.form = Form::Compact;
            self.first_failure = Some(fault);
        }
    }

    /// Learns from one exchange with a remote player, which we cannot restart for a trial. If its
    /// failure suggests that it cannot read this form, its next game is in the other form.
    pub(super) fn observe<G: Wire>(
        &mut self,
        name: &str,
        question: &Question<G>,
        reply: &Result<Answer<G>, Fault>,
        received: &[u8],
    ) {
        let form_of_reply = G::form_of(received);
        if form_of_reply.is_some() {
            self.reply_form = form_of_reply;
        }

        match reply {
            Ok(answer @ Answer::Move(_)) => match question.judge(answer) {
                Ok(_) => {
                    self.has_moved = true;
                    // A pass shows no form and proves nothing: a player that misreads every board
                    // passes too.
                    self.is_settled = form_of_reply.is_some();
                }
                Err(illegal) if self.reply_form == Some(self.form.other()) => {
                    self.switch(name, Fault::Illegal(illegal.0));
                }
                Err(_) => self.is_settled = true,
            },
            Err(fault) if !self.has_moved && may_come_from_wrong_form(fault) => {
                self.switch(name, fault.clone());
            }
            _ => {}
        }
    }

    /// Changes to the other form, because of `fault`.
    fn switch(&mut self, name: &str, fault: Fault) {
        let failed_form = self.form;
        self.form = failed_form.other();
        (self.on_switch)(self.form);
        self.has_moved = false;

        // A player that has failed on both forms has some other problem.
        self.is_settled = self.first_failure.is_some();
        if !self.is_settled {
            warn!(
                "{} failed on {failed_form} XML, and gets {} XML when it next connects; \
                 --xml sets one form. The failure: {fault}",
                printable(name),
                self.form
            );
            self.first_failure = Some(fault);
        }
    }
}

/// A player that cannot parse a message may crash, hang, or reply with nonsense.
fn may_come_from_wrong_form(fault: &Fault) -> bool {
    matches!(fault, Fault::Disconnected(_) | Fault::Late(_) | Fault::Unreadable(_))
}

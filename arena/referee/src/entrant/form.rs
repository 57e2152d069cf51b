//! Finding the form that a legacy player reads. Many read only one, and crash on the other.

use tracing::warn;
use turnwire_core::{Answer, Fault, Form, FormSetting, Question, Wire, printable};

/// What is known of the form that one entrant reads.
pub struct FormSearch {
    /// The form of its next game.
    pub form: Form,
    /// Whether that form is final.
    pub is_settled: bool,
    /// How it failed on the form that was tried first.
    pub first_failure: Option<Fault>,
    /// Whether it has answered a turn in the present form.
    has_moved: bool,
    /// The form in which it writes.
    written: Option<Form>,
    on_switch: Box<dyn Fn(Form) + Send>,
}

/// How a program did in one form of the trial. A greater score is better.
#[derive(Default)]
pub(super) struct TrialResult {
    pub readable_answers: usize,
    pub legal_answers: usize,
    pub failure: Option<Fault>,
}

impl TrialResult {
    fn score(&self) -> (usize, usize) {
        (self.readable_answers, self.legal_answers)
    }
}

impl FormSearch {
    /// Begins with the form that is asked for, or else with `first`.
    pub fn new<G: Wire>(setting: FormSetting, first: Form) -> Self {
        Self {
            form: setting.or(first),
            is_settled: !G::HAS_FORMS || setting != FormSetting::Auto,
            first_failure: None,
            has_moved: false,
            written: None,
            on_switch: Box::new(drop),
        }
    }

    /// Tells `listener` of each change of form.
    pub fn on_switch(self, listener: impl Fn(Form) + Send + 'static) -> Self {
        Self { on_switch: Box::new(listener), ..self }
    }

    /// Keeps the spec's form, unless a program that failed on it did better in the other.
    pub(super) fn settle(&mut self, name: &str, spaced: TrialResult, compact: Option<TrialResult>) {
        self.is_settled = true;
        let is_compact_better = compact.is_some_and(|compact| compact.score() > spaced.score());
        if let Some(fault) = spaced.failure.filter(|_| is_compact_better) {
            warn!(
                "{} reads only compact XML, and gets that. On the spec's spaces: {fault}",
                printable(name)
            );
            self.form = Form::Compact;
            self.first_failure = Some(fault);
        }
    }

    /// Learns from one exchange with a player that we cannot start again for a trial. If it fails
    /// as one that cannot read this form does, its next game is in the other.
    pub(super) fn observe<G: Wire>(
        &mut self,
        name: &str,
        question: &Question<G>,
        reply: &Result<Answer<G>, Fault>,
        received: &[u8],
    ) {
        let shown_form = G::form_of(received);
        self.written = shown_form.or(self.written);
        match reply {
            Ok(answer @ Answer::Move(_)) => match question.judge(answer) {
                Ok(_) => {
                    self.has_moved = true;
                    // A pass holds no value, and a player that misreads every board passes too.
                    self.is_settled = shown_form.is_some();
                }
                Err(illegal) if self.written == Some(self.form.other()) => {
                    self.switch(name, Fault::Illegal(illegal.0));
                }
                Err(_) => self.is_settled = true,
            },
            Err(fault @ (Fault::Disconnected(_) | Fault::Late(_) | Fault::Unreadable(_)))
                if !self.has_moved =>
            {
                self.switch(name, fault.clone());
            }
            _ => {}
        }
    }

    fn switch(&mut self, name: &str, fault: Fault) {
        let failed = self.form;
        self.form = failed.other();
        (self.on_switch)(self.form);
        self.has_moved = false;
        // A player that has failed on both forms has another problem.
        self.is_settled = self.first_failure.is_some();
        if !self.is_settled {
            warn!(
                "{} failed on {failed} XML, and gets {} XML when it next connects; --xml sets one form. The failure: {fault}",
                printable(name),
                self.form
            );
            self.first_failure = Some(fault);
        }
    }
}

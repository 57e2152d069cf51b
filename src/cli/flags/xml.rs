//! The flag for the form in which Parcheesi's messages are written.

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use turnwire_core::FormSetting;

use super::explicit::ExplicitFlags;
use crate::cli::game_facts::GameFacts;

#[derive(Args)]
pub(crate) struct XmlFlag {
    /// How we write Parcheesi: as the spec's `<id> 0 </id>`, as `<id>0</id>`, or as the other
    /// program needs
    #[arg(long, value_name = "FORM", default_value = "auto", value_parser = form_parser())]
    xml: FormSetting,
}

fn form_parser() -> impl TypedValueParser<Value = FormSetting> {
    PossibleValuesParser::new(["auto", "spaced", "compact"]).try_map(|name| name.parse())
}

impl XmlFlag {
    /// The setting for a command that serves every game.
    pub fn form(&self) -> FormSetting {
        self.xml
    }

    /// The setting for a command that plays only `game`, with a warning if that has no use for it.
    pub fn form_for(&self, game: &GameFacts, explicit: &ExplicitFlags) -> FormSetting {
        if !game.has_forms {
            explicit.warn_no_effect(&["xml"], &format!("on {}", game.name));
        }
        self.xml
    }
}

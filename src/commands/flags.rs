use std::num::NonZeroU16;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use turnwire_core::{
    FormSetting, Game, Opening, UnexpectedValue, Wire, excerpt, parse_duration, parse_limit,
};
use turnwire_referee::paths::prepare_folder;
use turnwire_referee::{ArenaError, DEFAULT_STARTUP, Entrant, GameSettings};
use turnwire_wire::Address;

pub(super) use crate::arguments::few;
use crate::commands::typed_flags::TypedFlags;
use crate::games::Playable;
use crate::process::Usage;

pub(super) const STORE: &str = "turnwire.db";
pub(super) const UNTIMED_PLAYERS: &str = "on a legacy program, unless we start it with {seconds}";

pub(super) fn game() -> PossibleValuesParser {
    PossibleValuesParser::new(crate::games::names())
}

pub(super) fn opening() -> impl TypedValueParser<Value = Opening> {
    PossibleValuesParser::new(["standard", "varied"]).try_map(|name| name.parse())
}

/// A time, or `none`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Limit(pub Option<Duration>);

impl FromStr for Limit {
    type Err = UnexpectedValue;

    fn from_str(text: &str) -> Result<Self, UnexpectedValue> {
        parse_limit(text).map(Self)
    }
}

/// The seat called `role`, in any letter case, or the first.
pub(super) fn seat<G: Game>(role: Option<&str>) -> Result<usize, Usage> {
    let Some(role) = role else { return Ok(0) };
    G::seat(role).ok_or_else(|| {
        Usage(format!("a role in {} is {}, not {}", G::NAME, G::SEATS.join(" or "), excerpt(role)))
    })
}

/// `HOST:PORT`, `PORT`, or a `HOST` on `default_port`.
pub(super) fn server(text: &str, default_port: u16) -> Result<Address, Usage> {
    let bare_host = || format!("{}:{default_port}", text.trim()).parse();
    let is_ipv6 = text.parse::<std::net::Ipv6Addr>().is_ok();
    if is_ipv6 {
        bare_host()
    } else {
        text.parse().or_else(|problem| bare_host().map_err(|_| problem))
    }
    .map_err(Usage::new)
}

/// The form in which Parcheesi is written.
#[derive(Args, Clone, Copy, Default)]
pub(super) struct Xml {
    /// How we write Parcheesi: as the spec's `<id> 0 </id>`, as `<id>0</id>`, or as the other program needs
    #[arg(long, value_name = "FORM", default_value = "auto",
        value_parser = PossibleValuesParser::new(["auto", "spaced", "compact"]).try_map(|name| name.parse::<FormSetting>()))]
    pub xml: FormSetting,
}

impl Xml {
    /// The setting for a command that plays only `G`.
    pub fn for_game<G: Wire>(self, typed: &TypedFlags) -> FormSetting {
        typed.warn_if(!G::HAS_FORMS, &["xml"], &format!("on {}", G::NAME));
        self.xml
    }
}

/// The flags for the programs that a referee starts.
#[derive(Args)]
pub(super) struct Programs {
    /// The port that a program with no {port} in its command insists on [default: the one in
    /// santorini.config, or the course's]
    #[arg(long)]
    pub port: Option<NonZeroU16>,
    /// Keep the output of the programs that we start in this folder
    #[arg(long, value_name = "FOLDER")]
    logs: Option<PathBuf>,
}

impl Programs {
    /// The folder for logs, which is made now if any program is to be started.
    pub fn logs(
        &self,
        is_any_started: bool,
        typed: &TypedFlags,
    ) -> Result<Option<PathBuf>, ArenaError> {
        typed.warn_if(
            !is_any_started,
            &["port", "logs"],
            "where no exec: or exec-listen: is started",
        );
        let folder = self.logs.clone().filter(|_| is_any_started);
        folder.as_deref().map(prepare_folder).transpose()?;
        Ok(folder)
    }

    /// Gives `--port` to the programs that cannot be told a port, or to all if each of them can.
    pub fn set_ports<G: Playable>(&self, entrants: &mut [Entrant<G>]) {
        let insists =
            |entrant: &Entrant<G>| entrant.is_started() && !entrant.has_placeholder("{port}");
        let is_for_all = !entrants.iter().any(insists);
        for entrant in entrants.iter_mut().filter(|entrant| is_for_all || insists(entrant)) {
            entrant.set_port(self.port.map(NonZeroU16::get));
        }
    }
}

/// How a referee treats its players.
#[derive(Args)]
pub(super) struct Refereeing {
    /// When a player forfeits for not replying, or `none` [default: 10s; 60s for Tablut]
    #[arg(long, value_name = "TIME")]
    pub reply_limit: Option<Limit>,
    /// How long a player may take to start and connect
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = parse_duration)]
    pub startup: Duration,
}

impl Refereeing {
    pub fn settings<G: Game>(&self) -> GameSettings {
        let reply_limit = self.reply_limit.map_or(Some(G::REPLY_LIMIT), |limit| limit.0);
        GameSettings {
            reply_limit,
            startup: self.startup,
            nodes: None,
            opening: None,
            logs: None,
            keeps_messages: true,
            form: FormSetting::Auto,
        }
    }
}

impl Default for Refereeing {
    fn default() -> Self {
        Self { reply_limit: None, startup: DEFAULT_STARTUP }
    }
}

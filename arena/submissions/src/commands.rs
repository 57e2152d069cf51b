//! The commands that build and start a submission, and the manifest that may replace them.

use std::path::Path;

use serde::Deserialize;
use toml::Spanned;
use turnwire_core::{Dialler, excerpt};
use turnwire_referee::toml_file::TomlFile;
use turnwire_referee::{ArenaError, PlayerSpec, PlayerSpecError};

use crate::error::Unusable;
use crate::folder::{name_of, visible_entries};

const MANIFEST: &str = "turnwire.toml";
const MAX_COMMAND_BYTES: usize = 4096;

/// How a submission is built and started.
#[derive(Clone, Debug, Default)]
pub struct Commands {
    /// A shell command. A submission that has none needs no build.
    pub build: Option<String>,
    /// Always a program that we start.
    pub player: Option<PlayerSpec>,
}

/// The keys of a manifest. A student writes it, so it has no key for limits, marks or paths.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ManifestKeys {
    build: Option<String>,
    player: Option<Spanned<String>>,
}

/// A player that is not a program of the submission.
#[derive(Debug, thiserror::Error)]
#[error(
    "a submission's player is a command, such as 'exec:python3 player.py {{port}}', not {}",
    excerpt(.0)
)]
pub struct NotACommand(String);

/// Reads the player of a submission. It can only be a command, so `exec:` may be left out.
pub fn parse_player(text: &str) -> Result<PlayerSpec, NotACommand> {
    match text.parse() {
        Ok(player @ (PlayerSpec::Exec(..) | PlayerSpec::ExecGrpc(_))) => Ok(player),
        Err(PlayerSpecError::CommandWithoutPrefix(command)) => {
            Ok(PlayerSpec::Exec(command, Dialler::Player))
        }
        _ => Err(NotACommand(text.to_owned())),
    }
}

impl Commands {
    /// The shell commands, without `exec:`.
    pub fn shell_commands(&self) -> Vec<&str> {
        let mut commands = Vec::from_iter(self.build_command());
        commands.extend(self.player.as_ref().and_then(PlayerSpec::command));
        commands
    }

    /// The build, unless it is blank. It may begin with `exec:`, as a player does.
    pub(crate) fn build_command(&self) -> Option<&str> {
        let command = self.build.as_deref()?.trim();
        let command = command.strip_prefix("exec:").unwrap_or(command);
        (!command.is_empty()).then_some(command)
    }

    /// These commands, with those of the manifest in `folder` in their place.
    pub(crate) fn with_manifest(&self, folder: &Path) -> Result<Self, Unusable> {
        let entries = visible_entries(folder)?;
        let manifest = entries.iter().find(|path| name_of(path).eq_ignore_ascii_case(MANIFEST));
        let Some(manifest) = manifest else { return Ok(self.clone()) };

        let own = read_manifest(manifest);
        let own = own.map_err(|error| Unusable::WrongManifest(error.to_string()))?;
        Ok(Self {
            build: own.build.or_else(|| self.build.clone()),
            player: own.player.or_else(|| self.player.clone()),
        })
    }
}

fn read_manifest(path: &Path) -> Result<Commands, ArenaError> {
    let file = TomlFile::read(path, MANIFEST)?;
    let keys: ManifestKeys = file.parse()?;

    let mut commands = Commands { build: keys.build, player: None };
    if let Some(text) = &keys.player {
        let player = parse_player(text.get_ref()).map_err(|error| file.error_at(text, error))?;
        commands.player = Some(player);
    }
    // The system would refuse to start such a command, which would stop the whole run.
    for command in commands.shell_commands() {
        if command.len() > MAX_COMMAND_BYTES || command.contains('\0') {
            let problem = format!("a command has up to {MAX_COMMAND_BYTES} bytes, and no NUL");
            return Err(file.error(problem));
        }
    }
    Ok(commands)
}

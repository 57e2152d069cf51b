//! `turnwire job` prints the Kubernetes Job that plays a tournament in shards.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::{Args, value_parser};
use turnwire_competition::tournament::TournamentFile;
use turnwire_proto::GrpcAddress;
use turnwire_sandbox::Limits;
use turnwire_submissions::Fingerprint;

use crate::cli::games::{find_game, game_names};
use crate::cli::output::print;

const TEMPLATE: &str = include_str!("job.yaml");
/// Where the template puts the tournament's folder, and the Secret's token.
const FOLDER_IN_POD: &str = "/tournament";
const TOKEN_IN_POD: &str = "/run/turnwire/token";
/// Kubernetes allows no more with a limit on each index's retries.
const MAX_SHARDS: i64 = 10_000;
/// A pod's host name adds its index to the Job's name, and has at most 63 characters.
const MAX_NAME_LENGTH: usize = 36;
/// The memory of a pod's referee, beside that of its programs.
const REFEREE_MEBIBYTES: u64 = 512;

#[derive(Args)]
pub(crate) struct JobCommand {
    /// The tournament's file. The pods must have its folder at /tournament
    file: PathBuf,
    /// Into how many shards its games are split
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=MAX_SHARDS))]
    shards: u32,
    /// How many shards may run at once [default: all]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=MAX_SHARDS))]
    parallelism: Option<u32>,
    /// The entrants' image, or one built on it that has /tournament
    #[arg(long, default_value = "localhost/turnwire-entrants:test")]
    image: String,
    /// The PersistentVolumeClaim that holds the tournament's folder, if the image does not
    #[arg(long, value_name = "CLAIM")]
    volume: Option<String>,
    /// Where the pods send their games. Its files are paths in a pod, where the Secret is
    /// /run/turnwire
    #[arg(long, value_name = "ADDRESS", default_value = "grpc://turnwire-arena:50054")]
    arena: GrpcAddress,
    /// The Secret whose key `token` is the arena's token
    #[arg(long, value_name = "NAME", default_value = "turnwire-results")]
    secret: String,
    /// The processor time that a pod reserves, such as 500m. Less than its cores is fair only for
    /// games that no clock decides [default: the file's core-limit]
    #[arg(long, value_name = "CPU")]
    cpu_request: Option<String>,
}

impl JobCommand {
    pub fn run(&self) -> Result<()> {
        let file = TournamentFile::read(&self.file)?;
        let game = find_game(file.game()).map_err(|_| file.unknown_game(&game_names()))?;
        file.check_can_split(self.shards)?;
        let limits = file.sandbox().limits();
        let cores = limits.cores.to_string();
        let file_name = self.file.file_name().unwrap_or_default().to_string_lossy();

        let (volume_mount, volume) = self.volume_lines();
        let values = [
            ("name", job_name(&file.name())),
            ("shards", self.shards.to_string()),
            ("parallelism", self.parallelism.unwrap_or(self.shards).to_string()),
            ("egress", if file.has_remote_player() { "any" } else { "arena" }.to_owned()),
            ("image", quoted(&self.image)),
            ("file", argument(&format!("{FOLDER_IN_POD}/{file_name}"))),
            ("arena", argument(&format!("--arena={}", self.arena_in_pod()))),
            ("cpu_request", quoted(self.cpu_request.as_deref().unwrap_or(&cores).trim())),
            ("cpu_limit", quoted(&cores)),
            ("memory", pod_memory(limits, game.seats.len())),
            ("secret", quoted(self.secret.trim())),
            ("volume_mount", volume_mount),
            ("volume", volume),
        ];
        print(fill_in(TEMPLATE, &values).trim_end())
    }

    fn arena_in_pod(&self) -> String {
        let token_file = self.arena.token_file.as_deref().unwrap_or(Path::new(TOKEN_IN_POD));
        let mut address = format!("{}?token-file={}", self.arena, token_file.display());
        if let Some(ca_file) = &self.arena.ca_file {
            address += &format!("&ca-file={}", ca_file.display());
        }
        address
    }

    /// The lines that mount `--volume`, and those that declare it.
    fn volume_lines(&self) -> (String, String) {
        let Some(claim) = &self.volume else { return Default::default() };
        let claim = quoted(claim.trim());
        (
            format!(
                "            - {{name: tournament, mountPath: {FOLDER_IN_POD}, readOnly: true}}\n"
            ),
            format!(
                "        - {{name: tournament, persistentVolumeClaim: {{claimName: {claim}}}}}\n"
            ),
        )
    }
}

/// Replaces each `{NAME}` that has a value. What a value holds is not replaced in turn.
fn fill_in(template: &str, values: &[(&str, String)]) -> String {
    let mut parts = template.split('{');
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (name, rest) = part.split_once('}').unwrap_or_default();
        match values.iter().find(|&&(known, _)| known == name) {
            Some((_, value)) => text.extend([value, rest]),
            None => text.extend(["{", part]),
        }
    }
    text
}

/// A JSON string is a YAML string too.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// In an argument, Kubernetes would replace `$(NAME)` by a variable, and `$$` by `$`.
fn argument(text: &str) -> String {
    quoted(&text.replace('$', "$$"))
}

/// A name that Kubernetes accepts. If the tournament's must be altered, a hash keeps it distinct.
fn job_name(tournament: &str) -> String {
    let words = tournament.split(|character: char| !character.is_ascii_alphanumeric());
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    let plain = format!("{:.MAX_NAME_LENGTH$}", words.join("-").to_lowercase());
    if plain == tournament && !plain.is_empty() {
        return format!("turnwire-{plain}");
    }

    let mut hash = Fingerprint::default();
    hash.add(tournament);
    format!("turnwire-{plain}-{:04x}", hash.to_number() as u16)
}

/// Enough for every program to reach its own limit, so that the sandbox and not the kernel ends it.
fn pod_memory(limits: Limits, seats: usize) -> String {
    let mebibytes = limits.memory.bytes().div_ceil(1 << 20);
    format!("{}Mi", seats as u64 * mebibytes + REFEREE_MEBIBYTES)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_tournament_gets_a_name_that_kubernetes_accepts() {
        assert_eq!(job_name("spring-cup"), "turnwire-spring-cup");
        let odd = ["Spring Cup", "spring cup", "春", "", "-a-", &"long ".repeat(50)].map(job_name);
        for (index, name) in odd.iter().enumerate() {
            assert!(name.len() <= 52 && !name.ends_with('-'), "{name}");
            assert!(name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-')));
            assert!(!odd[..index].contains(name));
        }
    }

    #[test]
    fn a_value_stays_text() {
        let values = [("a", argument("{b}\n$(HOME)\"")), ("b", "2".to_owned())];
        assert_eq!(fill_in("{x: {a}, y: {b}} {}", &values), r#"{x: "{b}\n$$(HOME)\"", y: 2} {}"#);
    }
}

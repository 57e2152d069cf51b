//! Runs another `turnwire` process for a benchmark.

use std::fs;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use tokio::io::{AsyncBufReadExt, BufReader, Lines};
use tokio::process::{Child, ChildStderr, Command};
use turnwire_wire::Address;

/// A service in another `turnwire` process, which is killed when this is dropped.
pub(super) struct ChildService {
    process: Child,
    pub address: Address,
}

/// The fields that we need from a line of the child's JSON log.
#[derive(Deserialize)]
struct LogLine {
    message: Option<String>,
    service: Option<String>,
    address: Option<String>,
}

impl LogLine {
    fn says_listening(&self, service: &str) -> bool {
        self.message.as_deref() == Some("listening") && self.service.as_deref() == Some(service)
    }
}

impl ChildService {
    /// Runs `turnwire` with `arguments`, and waits until its `service` listens.
    pub async fn start(service: &str, arguments: &[&str]) -> Result<Self> {
        let mut process = Command::new(std::env::current_exe()?)
            .args(arguments)
            .args(["--log-format", "json", "--log-level", "info"])
            .stderr(Stdio::piped())
            .kill_on_drop(true)
            .spawn()?;

        let stderr = process.stderr.take().context("no log")?;
        let mut log = BufReader::new(stderr).lines();
        let address = read_address(&mut log, service).await?;

        // Discard the rest of the log, so that its pipe never fills.
        tokio::spawn(async move {
            tokio::io::copy(&mut log.into_inner(), &mut tokio::io::sink()).await
        });
        Ok(Self { process, address })
    }

    /// The processor time that all its threads have used. Only Linux shows it.
    pub fn cpu_time(&self) -> Option<Duration> {
        let threads = fs::read_dir(format!("/proc/{}/task", self.process.id()?)).ok()?;
        let mut total = Duration::ZERO;
        for thread in threads.flatten() {
            total += thread_cpu_time(&thread.path())?;
        }
        Some(total)
    }
}

/// Reads `log` up to the line that says where `service` listens.
async fn read_address(log: &mut Lines<BufReader<ChildStderr>>, service: &str) -> Result<Address> {
    let mut last_message = None;
    while let Some(text) = log.next_line().await? {
        let line: LogLine = serde_json::from_str(&text)?;
        if line.says_listening(service) {
            return Ok(line.address.unwrap_or_default().parse()?);
        }
        last_message = line.message;
    }
    bail!("the {service} did not start: {}", serde_json::to_string(&last_message)?)
}

/// The first number in a thread's `schedstat` is the nanoseconds that it has run for.
fn thread_cpu_time(thread_folder: &Path) -> Option<Duration> {
    let statistics = fs::read_to_string(thread_folder.join("schedstat")).ok()?;
    let nanoseconds = statistics.split(' ').next()?.parse().ok()?;
    Some(Duration::from_nanos(nanoseconds))
}

use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, Result};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::Command;
use turnwire_wire::Address;

/// Another `turnwire`, which ends when this is dropped.
pub(super) struct Child {
    process: tokio::process::Child,
    pub address: Address,
}

impl Child {
    /// Starts it, and reads from its log where `service` listens.
    pub async fn start(arguments: &[&str], service: &str) -> Result<Self> {
        let mut command = Command::new(std::env::current_exe()?);
        command
            .args(arguments)
            .args(["--log-format", "json", "--log-level", "info"])
            .stderr(Stdio::piped())
            .kill_on_drop(true);
        let mut process = command.spawn()?;
        let mut log = BufReader::new(process.stderr.take().context("no log")?).lines();
        let mut last = serde_json::Value::Null;
        while last["message"] != "listening" || last["service"] != service {
            let line = log
                .next_line()
                .await?
                .with_context(|| format!("the {service} did not start: {}", last["message"]))?;
            last = serde_json::from_str(&line)?;
        }
        tokio::spawn(async move {
            tokio::io::copy(&mut log.into_inner(), &mut tokio::io::sink()).await
        });
        Ok(Self {
            process,
            address: last["address"]
                .as_str()
                .unwrap_or_default()
                .parse()
                .map_err(anyhow::Error::msg)?,
        })
    }

    /// The processor time that it has used, where the system shows it.
    pub fn cpu_time(&self) -> Option<Duration> {
        let threads = std::fs::read_dir(format!("/proc/{}/task", self.process.id()?)).ok()?;
        let nanos = |thread: std::fs::DirEntry| {
            std::fs::read_to_string(thread.path().join("schedstat"))
                .ok()?
                .split(' ')
                .next()?
                .parse()
                .ok()
        };
        threads.flatten().map(|thread| nanos(thread).map(Duration::from_nanos)).sum()
    }
}

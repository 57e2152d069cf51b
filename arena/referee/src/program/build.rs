//! Runs the command that builds a submission.

use std::fs;
use std::path::Path;
use std::time::Duration;

use tokio::time::timeout;
use turnwire_sandbox::{ProcessTree, Sandbox, StartError, Started, Submission};

use super::launcher::Launcher;
use super::log::LogSection;
use super::process::{FLUSH_TIMEOUT, Process};
use crate::ArenaError;

/// One build.
pub struct Build<'a> {
    /// The entrant's name, which names its log file.
    pub name: &'a str,
    /// The folder to build in. It holds what the build has made afterwards.
    pub directory: &'a Path,
    /// The shell command.
    pub command: &'a str,
    /// How long it may take.
    pub time_limit: Duration,
}

/// Why a submission did not build.
#[derive(Debug, thiserror::Error)]
pub enum BuildFailure {
    /// It was killed at this time limit.
    #[error("the build did not finish within {}", humantime::format_duration(*.0))]
    TimedOut(Duration),
    /// It ended badly, in this way.
    #[error("{0}")]
    Failed(String),
}

impl Launcher {
    /// Runs a build, in the sandbox if the run has one. Its output goes to the log in `logs`.
    pub async fn build(
        &self,
        build: &Build<'_>,
        logs: Option<&Path>,
    ) -> Result<Result<(), BuildFailure>, ArenaError> {
        let log = self.begin_log(logs, build.name, &format!("the build: {}", build.command));
        let result = match &self.sandbox {
            Some(sandbox) => build_confined(sandbox, build, log).await,
            None => build_in_place(build, log).await,
        };
        match result {
            Ok(outcome) => Ok(outcome),
            Err(StartError::System(error)) => Err(ArenaError::Start(error)),
            Err(error) => Ok(Err(BuildFailure::Failed(error.to_string()))),
        }
    }
}

async fn build_in_place(
    build: &Build<'_>,
    log: Option<LogSection>,
) -> Result<Result<(), BuildFailure>, StartError> {
    let started = ProcessTree::start(build.command, build.directory)?;
    Ok(wait_for_success(started, build, log).await.map(drop))
}

/// The build works on a copy, which then takes the place of its folder.
async fn build_confined(
    sandbox: &Sandbox,
    build: &Build<'_>,
    log: Option<LogSection>,
) -> Result<Result<(), BuildFailure>, StartError> {
    let parent = build.directory.parent().unwrap_or(build.directory);
    let output = tempfile::tempdir_in(parent)?;
    let submission =
        Submission { directory: build.directory.to_owned(), command: build.command.to_owned() };

    let started = sandbox.start_build(&submission, output.path()).await?;
    let outcome = match wait_for_success(started, build, log).await {
        Ok(process) => process.tree.save_folder().await.map_err(|error| {
            BuildFailure::Failed(format!("what the build made cannot be kept: {error}"))
        }),
        Err(failure) => Err(failure),
    };
    sandbox.forget(build.directory);

    if outcome.is_ok() {
        fs::remove_dir_all(build.directory)?;
        fs::rename(output.keep(), build.directory)?;
    }
    Ok(outcome)
}

async fn wait_for_success(
    started: Started,
    build: &Build<'_>,
    log: Option<LogSection>,
) -> Result<Process, BuildFailure> {
    let process = Process::new(started, build.command.to_owned(), build.directory, log);
    let Ok(status) = timeout(build.time_limit, process.tree.wait_for_shell()).await else {
        return Err(BuildFailure::TimedOut(build.time_limit));
    };
    // A build may leave a daemon that holds its output open, so this wait is short.
    process.wait_for_exit(FLUSH_TIMEOUT).await;

    if let Some(violation) = process.tree.violation() {
        return Err(BuildFailure::Failed(format!("the build was stopped: {violation}")));
    }
    if !status.is_some_and(|status| status.success()) {
        return Err(BuildFailure::Failed(process.explain("the build failed".to_owned()).await));
    }
    Ok(process)
}

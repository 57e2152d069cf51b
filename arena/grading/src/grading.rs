//! Takes a whole class through its grading, and skips what an earlier run has finished.

use std::ops::ControlFlow;
use std::path::Path;

use tokio::runtime::Handle;
use tokio_util::sync::CancellationToken;
use turnwire_analysis::AnyReviewer;
use turnwire_core::{Catalog, Checkable};
use turnwire_proto::Rpc;
use turnwire_referee::{ArenaError, ConfinedRun, GameSettings, Jobs, RunContext, file_name};
use turnwire_scheduler::Scheduler;
use turnwire_submissions::{Fingerprint, Prepared, Submission, Unusable};

use crate::grader::Grader;
use crate::marks::{Graded, Marks};
use crate::output_folder::OutputFolder;
use crate::results::Results;
use crate::rubric::Rubric;
use crate::settings::GradingSettings;

/// One run over a class.
pub struct Grading<'a> {
    /// The class.
    pub submissions: &'a [Submission],
    /// The folder or the file that holds them all, which no program may see.
    pub class_path: &'a Path,
    /// What earns points.
    pub rubric: &'a Rubric,
    /// How they are built and played.
    pub settings: &'a GradingSettings,
    /// Where their results are kept.
    pub output: &'a OutputFolder,
    /// Picks the submissions that are graded again even if they have not changed.
    pub is_redone: &'a (dyn Fn(&Submission) -> bool + Sync),
    /// Once this is cancelled, the run ends.
    pub stop: CancellationToken,
}

/// Something that has happened in a run.
pub enum Progress<'a> {
    /// This many submissions are new or have changed, and are graded now.
    Started(usize),
    /// A submission needs no grading, since it is unusable or has not changed.
    Known(&'a Graded<'a>),
    /// A submission has been graded, and its results are saved.
    Finished(&'a Graded<'a>),
    /// This many had a timeout while others ran, and are graded again one at a time.
    Repeating(usize),
}

/// A submission, and its copy or why it has none.
struct Task<'a> {
    submission: &'a Submission,
    prepared: Result<Prepared, Unusable>,
}

type Report<'a> = dyn FnMut(Progress<'_>) -> Result<(), ArenaError> + 'a;
/// Grades one submission on the calling thread. It hides the game's type.
type GradeOne<'a> =
    dyn Fn(&str, &Prepared, &CancellationToken) -> Result<Results, ArenaError> + Sync + 'a;

impl<'a> Grading<'a> {
    /// Grades the class. `report` hears of every submission exactly once.
    pub async fn run<G: Checkable + Rpc>(
        &self,
        catalog: &Catalog<G>,
        reviewer: &dyn AnyReviewer,
        report: &mut Report<'_>,
    ) -> Result<(), ArenaError> {
        let mut tasks = Vec::new();
        for submission in self.submissions {
            tasks.push(self.prepare(submission)?);
        }
        let seed = self.choose_seed(&tasks)?;
        let conditions = self.describe_conditions(G::NAME, seed);
        let tasks = self.report_known(tasks, &conditions, report)?;
        report(Progress::Started(tasks.len()))?;
        if tasks.is_empty() {
            return Ok(());
        }

        let context = &self.new_context().await?;
        let grader = Grader {
            catalog,
            rubric: self.rubric,
            settings: self.settings,
            context,
            reviewer,
            seed,
        };
        let runtime = Handle::current();
        let grade_one = |name: &str, prepared: &Prepared, cancel: &CancellationToken| {
            let grading = cancel.run_until_cancelled(grader.grade(name, prepared));
            runtime.block_on(grading).unwrap_or(Err(ArenaError::Interrupted))
        };

        let jobs = self.settings.jobs.min(tasks.len());
        let timed_out = self.grade_all(tasks, jobs, &conditions, &grade_one, report)?;
        if !timed_out.is_empty() {
            report(Progress::Repeating(timed_out.len()))?;
            self.grade_all(timed_out, 1, &conditions, &grade_one, report)?;
        }
        Ok(())
    }

    fn prepare(&self, submission: &'a Submission) -> Result<Task<'a>, ArenaError> {
        if self.stop.is_cancelled() {
            return Err(ArenaError::Interrupted);
        }
        let copies = self.output.work_folder().join("copies");
        std::fs::create_dir_all(&copies).map_err(ArenaError::file(&copies))?;
        let target = copies.join(file_name(&submission.name));
        let prepared = submission.prepare(&self.settings.commands, &target, self.output.path())?;
        Ok(Task { submission, prepared })
    }

    /// The first run derives the seed from all the submissions. So no student can know it, and yet
    /// the same class gets the same marks in another folder.
    fn choose_seed(&self, tasks: &[Task<'_>]) -> Result<u64, ArenaError> {
        let versions: Vec<&str> = tasks.iter().filter_map(Task::version).collect();
        let mut fingerprint = Fingerprint::default();
        for version in &versions {
            fingerprint.add(version);
        }
        let new_seed = if versions.len() > 1 { fingerprint.to_number() } else { rand::random() };

        let seed = self.settings.seed.or_else(|| self.output.seed()).unwrap_or(new_seed);
        self.output.save_seed(seed)?;
        Ok(seed)
    }

    /// All that results depend on, besides the submission itself.
    fn describe_conditions(&self, game: &str, seed: u64) -> String {
        let mut conditions = Fingerprint::default();
        conditions.add(format!("{game} {seed} {}", self.settings.describe()));
        for level in &self.rubric.levels {
            conditions.add(format!("{} {}", level.engine, level.games));
        }
        conditions.to_text()
    }

    /// Reports the submissions that need no grading, and returns the others.
    fn report_known(
        &self,
        tasks: Vec<Task<'a>>,
        conditions: &str,
        report: &mut Report<'_>,
    ) -> Result<Vec<Task<'a>>, ArenaError> {
        let mut remaining = Vec::new();
        for task in tasks {
            if self.stop.is_cancelled() {
                return Err(ArenaError::Interrupted);
            }
            let known = match &task.prepared {
                Err(unusable) => Some(Results::of_problem(unusable)),
                Ok(_) if (self.is_redone)(task.submission) => None,
                Ok(_) => self.output.results(&task.submission.name, &task.key(conditions)),
            };
            match known {
                Some(results) => report(Progress::Known(&task.graded(results, self.rubric)))?,
                None => remaining.push(task),
            }
        }
        Ok(remaining)
    }

    async fn new_context(&self) -> Result<RunContext, ArenaError> {
        let GradingSettings { games, jobs, sandbox, commands, .. } = self.settings;
        let logs = Some(self.output.work_folder().join("logs"));
        let settings = GameSettings { logs, ..games.clone() };
        let mut context = RunContext::new(settings, Scheduler::new(*jobs, 1), self.stop.clone());

        let mut sandbox = sandbox.clone();
        sandbox.hidden.extend([self.class_path, self.output.path()].map(Path::to_owned));
        let run = ConfinedRun {
            submissions: Vec::new(),
            class_commands: Some(commands.shell_commands().join("\n")),
            has_remote_player: false,
            token_files: Vec::new(),
            store: None,
            seats_at_once: *jobs,
        };
        context.confine(&sandbox, run).await?;
        Ok(context)
    }

    /// Grades the `tasks`, and saves each one's results as it ends. One that ran out of time while
    /// others ran is returned instead, because the busy machine may be to blame.
    fn grade_all(
        &self,
        tasks: Vec<Task<'a>>,
        jobs: usize,
        conditions: &str,
        grade_one: &GradeOne<'_>,
        report: &mut Report<'_>,
    ) -> Result<Vec<Task<'a>>, ArenaError> {
        let work = |task: Task<'a>, cancel: &CancellationToken| {
            let results = match &task.prepared {
                Ok(prepared) => grade_one(&task.submission.name, prepared, cancel),
                Err(unusable) => Ok(Results::of_problem(unusable)),
            };
            Some(results.map(|results| (task, results)))
        };

        // A build has so much time that only a shared core can explain its timeout.
        let shares_cores = jobs > std::thread::available_parallelism().map_or(1, usize::from);
        let mut timed_out = Vec::new();
        let on_graded = |(task, results): (Task<'a>, Results)| {
            if (jobs > 1 && results.has_timeout()) || (shares_cores && results.has_build_timed_out)
            {
                timed_out.push(self.prepare(task.submission)?);
            } else {
                self.output.save_results(&task.submission.name, &task.key(conditions), &results)?;
                report(Progress::Finished(&task.graded(results, self.rubric)))?;
            }
            Ok(ControlFlow::Continue(()))
        };
        let jobs = Jobs { count: jobs, max_waiting_results: jobs, stop: &self.stop };
        _ = jobs.run(tasks.into_iter(), work, on_graded)?;
        Ok(timed_out)
    }
}

impl Task<'_> {
    fn version(&self) -> Option<&str> {
        self.prepared.as_ref().ok().map(|prepared| prepared.version.as_str())
    }

    /// Saved results are used again only if this is the same.
    fn key(&self, conditions: &str) -> String {
        format!("{} {conditions}", self.version().unwrap_or_default())
    }

    fn graded(&self, results: Results, rubric: &Rubric) -> Graded<'_> {
        let marks = Marks::new(&results, rubric);
        Graded { submission: self.submission, version: self.version(), results, marks }
    }
}

//! `turnwire grade` builds, checks, plays and marks each submission of a class.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail};
use clap::Args;
use indicatif::ProgressBar;
use tracing::info;
use turnwire_analysis::DEFAULT_NODES;
use turnwire_core::{excerpt, parse_duration, printable};
use turnwire_grading::{
    Graded, Grading, GradingSettings, MarksTable, OutputFolder, Progress, Rubric,
    gradescope_results,
};
use turnwire_page::{ReplayPacker, feedback_page};
use turnwire_referee::paths::prepare_file;
use turnwire_referee::{ArenaError, GameSettings, PlayerSpec, warn_of_odd_times};
use turnwire_submissions::{Class, Commands, Submission, parse_player};

use crate::arguments::count_parser;
use crate::cli::errors::UsageError;
use crate::cli::flags::{ExplicitFlags, RefereeFlags, SandboxFlags, XmlFlag, game_parser};
use crate::cli::game_facts::GameFacts;
use crate::cli::games::{Playable, find_game, reviewer, with_game};
use crate::cli::output::print;
use crate::cli::progress::progress_bar;
use crate::signals::stop_on_signal;

#[derive(Args)]
pub(crate) struct GradeCommand {
    /// The game
    #[arg(value_parser = game_parser())]
    pub game: String,
    /// The class: a folder or a zip file, with a folder or a zip file for each submission
    #[arg(required_unless_present = "print_rubric")]
    folder: Option<PathBuf>,
    /// The command that starts each submission, unless its turnwire.toml has another
    #[arg(long, value_name = "PLAYER", value_parser = parse_player)]
    player: Option<PlayerSpec>,
    /// The command that builds each submission, unless its turnwire.toml has another
    #[arg(long, value_name = "COMMAND")]
    build: Option<String>,
    /// Where the marks and the feedback go
    #[arg(long, value_name = "DIR", default_value = "marks")]
    out: PathBuf,
    /// The points for building, for the checks and for wins, in TOML
    #[arg(long, value_name = "FILE")]
    rubric: Option<PathBuf>,
    /// Print the default rubric, as a start for your own
    #[arg(long)]
    print_rubric: bool,
    /// How many submissions are graded side by side
    #[arg(long, value_name = "N", default_value = "1", value_parser = count_parser())]
    jobs: usize,
    /// Grade this submission or student again, though nothing has changed
    #[arg(long, value_name = "NAME")]
    redo: Vec<String>,
    /// Grade all of them again
    #[arg(long)]
    redo_all: bool,
    /// FOLDER is one submission, and not a class
    #[arg(long)]
    single: bool,
    /// Also write Gradescope's results.json to this file. It implies --single
    #[arg(long, value_name = "FILE")]
    gradescope: Option<PathBuf>,
    /// Print the marks as one line of JSON
    #[arg(long)]
    json: bool,
    /// The seed of the dice and the openings [default: a secret one, which DIR keeps]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// How many positions our engines search for a move
    #[arg(long, value_name = "N", default_value = "2000")]
    nodes: u64,
    /// The time to think, for a command that has {seconds}
    #[arg(long, value_name = "TIME", default_value = "1s", value_parser = parse_duration)]
    move_time: Duration,
    /// How long a build may take
    #[arg(long, value_name = "TIME", default_value = "1m", value_parser = parse_duration)]
    build_limit: Duration,
    #[command(flatten)]
    referee: RefereeFlags,
    /// The port that programs with no {port} in their command insist on [default: the one in
    /// santorini.config, or the course's]
    #[arg(long)]
    port: Option<std::num::NonZeroU16>,
    #[command(flatten)]
    xml: XmlFlag,
    #[command(flatten)]
    sandbox: SandboxFlags,
}

/// Writes what there is to say of each submission, as soon as that is known.
struct Writer<'a> {
    output: &'a OutputFolder,
    gradescope_file: Option<&'a Path>,
    packer: ReplayPacker,
    table: MarksTable,
    bar: ProgressBar,
    class_size: usize,
}

impl GradeCommand {
    pub async fn run(&self, config: &Path, explicit: &ExplicitFlags<'_>) -> Result<()> {
        let game = find_game(&self.game)?;
        let Some(folder) = self.folder.as_deref().filter(|_| !self.print_rubric) else {
            return print(Rubric::default_text(game.seats.len()));
        };
        let settings = self.settings(&game, explicit)?;
        let rubric = Rubric::read(self.rubric.as_deref(), game.seats.len())?;
        with_game!(game.name, G => Ok(rubric.check_engines(&G::catalog(config))?))?;

        let output = self.prepare_output(folder)?;
        let submissions = self.find_submissions(folder, &output)?;
        let grading = Grading {
            submissions: &submissions,
            class_path: folder,
            rubric: &rubric,
            settings: &settings,
            output: &output,
            is_redone: &|submission| self.is_redone(submission),
            stop: stop_on_signal(),
        };
        let table = with_game!(game.name, G => self.grade::<G>(&grading, config).await)?;

        table.write(&output)?;
        info!("the marks and the feedback are in {}", self.out.display());
        if self.json { print(serde_json::to_string(&table)?) } else { print(table) }
    }

    fn settings(&self, game: &GameFacts, explicit: &ExplicitFlags) -> Result<GradingSettings> {
        let games = GameSettings {
            nodes: Some(self.nodes),
            form: self.xml.form_for(game, explicit),
            ..self.referee.settings(game)
        };
        warn_of_odd_times(Some(self.move_time), games.reply_limit);

        let hidden = [self.gradescope.as_deref(), self.rubric.as_deref()];
        let mut sandbox = self.sandbox.request(&hidden, explicit)?;
        sandbox.is_on.get_or_insert(true);
        Ok(GradingSettings {
            commands: Commands { build: self.build.clone(), player: self.player.clone() },
            build_limit: self.build_limit,
            games,
            move_time: self.move_time,
            port: self.port.map(u16::from),
            seed: self.seed,
            sandbox,
            jobs: self.jobs,
        })
    }

    fn prepare_output(&self, folder: &Path) -> Result<OutputFolder> {
        let class_path = folder
            .canonicalize()
            .map_err(|error| UsageError::new(format!("{}: {error}", folder.display())))?;
        if self.out.canonicalize().is_ok_and(|out| out == class_path) {
            bail!(UsageError::new("--out names the folder that is graded. Name another"));
        }
        if let Some(path) = &self.gradescope {
            prepare_file(path)?;
        }
        Ok(OutputFolder::open(&self.out)?)
    }

    fn find_submissions(&self, folder: &Path, output: &OutputFolder) -> Result<Vec<Submission>> {
        let class = if self.single || self.gradescope.is_some() {
            Class::of_one(folder)?
        } else if folder.is_file() {
            Class::in_zip(folder, &output.work_folder().join("class"))?
        } else {
            Class::in_folder(folder, &|_| false)?
        };
        class.warn_of_other_files();

        if class.submissions.is_empty() {
            bail!(UsageError::new(format!(
                "{} holds no folder and no zip file. If it is one submission, add --single",
                folder.display()
            )));
        }
        for name in &self.redo {
            if !class.submissions.iter().any(|submission| submission.is_called(name)) {
                let name = excerpt(name);
                bail!(UsageError::new(format!("--redo names {name}, and nobody is called so")));
            }
        }
        Ok(class.submissions)
    }

    fn is_redone(&self, submission: &Submission) -> bool {
        self.redo_all || self.redo.iter().any(|name| submission.is_called(name))
    }

    async fn grade<G: Playable>(&self, grading: &Grading<'_>, config: &Path) -> Result<MarksTable> {
        let mut writer = Writer {
            output: grading.output,
            gradescope_file: self.gradescope.as_deref(),
            packer: ReplayPacker::of::<G>(),
            table: MarksTable::default(),
            bar: progress_bar(0, "submissions"),
            class_size: grading.submissions.len(),
        };
        let reviewer = reviewer::<G>(DEFAULT_NODES)?;
        let mut report = |progress: Progress<'_>| writer.report(progress);
        let result = grading.run(&G::catalog(config), reviewer.as_ref(), &mut report).await;
        writer.bar.finish_and_clear();
        result?;
        Ok(writer.table)
    }
}

impl Writer<'_> {
    fn report(&mut self, progress: Progress<'_>) -> Result<(), ArenaError> {
        match progress {
            Progress::Started(count) => {
                info!("{count} of {} submissions are to be graded", self.class_size);
                self.bar.set_length(count as u64);
                self.bar.reset_eta();
            }
            Progress::Known(graded) => self.write(graded)?,
            Progress::Finished(graded) => {
                self.write(graded)?;
                let name = printable(&graded.submission.student_names());
                self.bar.suspend(|| info!("{name} has {} of 100", graded.marks.score()));
                self.bar.inc(1);
            }
            Progress::Repeating(count) => self.bar.suspend(|| {
                info!("{count} had a timeout while others ran, and are graded again alone");
            }),
        }
        Ok(())
    }

    fn write(&mut self, graded: &Graded<'_>) -> Result<(), ArenaError> {
        self.table.add(graded);
        let page = feedback_page(graded, &self.packer);
        self.output.write(OutputFolder::feedback_file(&graded.submission.name), page.as_bytes())?;

        let Some(path) = self.gradescope_file else { return Ok(()) };
        std::fs::write(path, gradescope_results(graded)).map_err(ArenaError::file(path))
    }
}

//! A running command, as the referee sees it through its supervisor.

use std::io;
use std::net::{TcpListener, TcpStream};
use std::os::fd::AsFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Arc;

use parking_lot::Mutex;
use rustix::fs::Access;
use tokio::process::{ChildStderr, ChildStdout};
use tokio::sync::watch;

use super::channel::{AsyncChannel, Channel, Message};
use super::children::{end_helper, spawn_helper};
use super::claim::Claim;
use super::cores::CoreShare;
use super::protocol::{Event, Helper, Method, PLAN_VARIABLE, Plan, Request};
use crate::{Limits, StartError, TreeId, Violation};

/// A command that has just been started.
pub struct Started {
    /// Its processes.
    pub tree: ProcessTree,
    /// What it prints.
    pub stdout: ChildStdout,
    /// What it prints as errors.
    pub stderr: ChildStderr,
    /// Our listeners on the ports that it dials, if it has a private network.
    pub listeners: Vec<TcpListener>,
}

/// All the processes that descend from one command. Dropping it kills them.
pub struct ProcessTree {
    id: TreeId,
    supervisor: Arc<Supervisor>,
    state: watch::Receiver<State>,
    has_private_network: bool,
    /// What it holds of the sandbox. This is given back only after its processes are killed.
    resources: Option<Resources>,
}

/// What a confined program takes from its sandbox.
pub struct Resources {
    pub limits: Limits,
    pub cores: CoreShare,
    /// Whether it runs only while it is asked, because there are not enough cores for all.
    pub takes_turns: bool,
    pub _user: Option<Claim>,
}

struct Supervisor {
    channel: AsyncChannel,
    /// It is taken when the supervisor is ended.
    process: Mutex<Option<Child>>,
}

/// What the supervisor has reported so far.
#[derive(Default)]
struct State {
    shell_status: Option<ExitStatus>,
    have_all_exited: bool,
    violation: Option<Violation>,
    is_folder_saved: bool,
    saving_problem: Option<String>,
}

impl ProcessTree {
    /// Runs `command` in a shell, with our own rights and environment.
    pub fn start(command: &str, directory: &Path) -> Result<Started, StartError> {
        let mut supervisor = Helper::Supervisor.command();
        supervisor.current_dir(directory);
        let plan = Plan { command: command.to_owned(), confinement: None };

        let (started, state) = Self::spawn(supervisor, &plan).map_err(|error| {
            match rustix::fs::access(directory.join("."), Access::EXEC_OK) {
                Ok(()) => StartError::System(error),
                Err(_) => StartError::Folder { folder: directory.to_owned(), cause: error },
            }
        })?;
        tokio::spawn(follow_events(Arc::clone(&started.tree.supervisor), state));
        Ok(started)
    }

    /// Runs a `plan` that has a confinement, and waits until that is in force.
    pub(super) async fn start_confined(
        supervisor: Command,
        plan: &Plan,
        resources: Resources,
    ) -> io::Result<Started> {
        let (mut started, state) = Self::spawn(supervisor, plan)?;
        started.tree.resources = Some(resources);

        match started.tree.supervisor.channel.receive().await {
            Some(Message { content: Event::Confined, descriptors }) => {
                started.listeners = descriptors.into_iter().map(TcpListener::from).collect();
            }
            Some(Message { content: Event::Failed(reason), .. }) => {
                return Err(io::Error::other(reason));
            }
            _ => return Err(io::Error::other("the sandbox's helper process has crashed")),
        }
        tokio::spawn(follow_events(Arc::clone(&started.tree.supervisor), state));
        Ok(started)
    }

    fn spawn(mut command: Command, plan: &Plan) -> io::Result<(Started, watch::Sender<State>)> {
        let (our_end, its_end) = Channel::pair()?;
        let channel = AsyncChannel::new(our_end)?;
        command.env(PLAN_VARIABLE, serde_json::to_string(plan)?);
        command.stdin(its_end).stdout(Stdio::piped()).stderr(Stdio::piped());
        // In a group of its own, it does not get the Ctrl-C that is meant for us.
        command.process_group(0);

        let method = plan.confinement.as_ref().map(|confinement| confinement.method);
        let user = plan.confinement.as_ref().and_then(|confinement| confinement.user);
        let own_user = user.filter(|_| method == Some(Method::Landlock));
        let (mut process, id) = spawn_helper(&mut command, own_user)?;
        let stdout = process.stdout.take().expect("stdout is piped");
        let stderr = process.stderr.take().expect("stderr is piped");

        let (sender, state) = watch::channel(State::default());
        let tree = Self {
            id,
            supervisor: Arc::new(Supervisor { channel, process: Mutex::new(Some(process)) }),
            state,
            has_private_network: method == Some(Method::Namespaces),
            resources: None,
        };
        let started = Started {
            tree,
            stdout: ChildStdout::from_std(stdout)?,
            stderr: ChildStderr::from_std(stderr)?,
            listeners: Vec::new(),
        };
        Ok((started, sender))
    }

    /// Identifies it, for [`find_owner`](crate::find_owner).
    pub fn id(&self) -> TreeId {
        self.id
    }

    /// Waits for the command's shell to exit. `None` if the program has killed its supervisor.
    pub async fn wait_for_shell(&self) -> Option<ExitStatus> {
        let mut state = self.state.clone();
        state.wait_for(|state| state.shell_status.is_some()).await.ok()?.shell_status
    }

    /// Waits until none of its processes is left.
    pub async fn wait_for_all(&self) {
        _ = self.state.clone().wait_for(|state| state.have_all_exited).await;
    }

    /// Ends a build, and copies its folder to where [`Sandbox::start_build`] was told.
    ///
    /// [`Sandbox::start_build`]: crate::Sandbox::start_build
    pub async fn save_folder(&self) -> io::Result<()> {
        self.supervisor.channel.send(&Request::SaveFolder, &[])?;
        let mut state = self.state.clone();
        let state = state.wait_for(|state| state.is_folder_saved).await;
        match &state.map_err(io::Error::other)?.saving_problem {
            Some(problem) => Err(io::Error::other(problem.clone())),
            None => Ok(()),
        }
    }

    /// Its limits, if it is confined.
    pub fn limits(&self) -> Option<Limits> {
        self.resources.as_ref().map(|resources| resources.limits)
    }

    /// Why the sandbox has killed it, if it has. This is known by the time that its shell exits.
    pub fn violation(&self) -> Option<Violation> {
        self.state.borrow().violation
    }

    /// The way into its network, if it has one of its own.
    pub fn private_network(&self) -> Option<PrivateNetwork> {
        self.has_private_network.then(|| PrivateNetwork(Arc::clone(&self.supervisor)))
    }

    /// Stops it and frees its cores, if it is confined and has to take turns with other programs.
    pub fn pause(&mut self) {
        if let Some(resources) = &mut self.resources
            && resources.takes_turns
            && resources.cores.release()
        {
            _ = self.supervisor.channel.send(&Request::Pause, &[]);
        }
    }

    /// Lets it go on, if it is paused.
    pub fn resume(&mut self) {
        if let Some(resources) = &mut self.resources
            && resources.cores.reacquire()
        {
            let request = Request::Resume { cores: resources.cores.cores() };
            _ = self.supervisor.channel.send(&request, &[]);
        }
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        self.supervisor.end();
    }
}

impl Supervisor {
    /// Returns once all of the command's processes are killed.
    fn end(&self) {
        let mut process = self.process.lock();
        if let Some(process) = process.take() {
            self.channel.stop_sending();
            end_helper(process);
        }
    }
}

async fn follow_events(supervisor: Arc<Supervisor>, state: watch::Sender<State>) {
    while let Some(message) = supervisor.channel.receive().await {
        state.send_modify(|state| match message.content {
            Event::Violated(violation) => state.violation = Some(violation),
            Event::ShellExited(status) => state.shell_status = Some(ExitStatus::from_raw(status)),
            Event::AllExited => state.have_all_exited = true,
            Event::FolderSaved { problem } => {
                state.is_folder_saved = true;
                state.saving_problem = problem;
            }
            Event::Confined | Event::Failed(_) => {}
        });
    }
    // If the program has killed its supervisor, its processes must not run on unwatched.
    tokio::task::spawn_blocking(move || supervisor.end());
}

/// The network of one confined program.
pub struct PrivateNetwork(Arc<Supervisor>);

impl PrivateNetwork {
    /// Tries once to connect to `port` there. `None` if nothing listens on it. Safe to cancel.
    pub async fn dial(&self, port: u16) -> io::Result<Option<TcpStream>> {
        let (our_end, its_end) = Channel::pair()?;
        self.0.channel.send(&Request::Dial { port }, &[its_end.as_fd()])?;
        drop(its_end);

        let reply = AsyncChannel::new(our_end)?.receive::<()>().await;
        Ok(reply.and_then(|mut reply| reply.descriptors.pop()).map(TcpStream::from))
    }
}

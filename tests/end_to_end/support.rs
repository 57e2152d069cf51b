//! What the tests share: running `turnwire`, and playing the other end of a wire.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Command, Output, Stdio};
use std::sync::atomic::{AtomicU16, Ordering};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;
use turnwire_core::testing::messages;
use turnwire_core::{Answer, Dialler, Question, Session, Wire};

pub const TURNWIRE: &str = env!("CARGO_BIN_EXE_turnwire");
/// How long a test waits for something to happen. Only a test that fails waits this long.
pub const TEST_TIMEOUT: Duration = Duration::from_secs(60);
pub const PARCHEESI_GAME: &str = include_str!("../../examples/requests/parcheesi.xml");
pub const SANTORINI_GAME: &str = include_str!("../../examples/requests/santorini.jsonl");

/// `turnwire` with the words of `line`, in `folder`, and with none of the caller's settings.
pub fn command(folder: &Path, line: &str) -> Command {
    let mut command = Command::new(TURNWIRE);
    for (name, _) in std::env::vars() {
        if name.starts_with("TURNWIRE_") {
            command.env_remove(name);
        }
    }
    command.current_dir(folder).args(line.split_whitespace()).stdin(Stdio::null());
    command
}

/// How a command ended, with its stdout and its log.
pub struct RunResult {
    pub status: Option<i32>,
    pub out: String,
    pub log: String,
}

impl From<Output> for RunResult {
    fn from(Output { status, stdout, stderr }: Output) -> Self {
        Self {
            status: status.code(),
            out: String::from_utf8(stdout).unwrap(),
            log: String::from_utf8(stderr).unwrap(),
        }
    }
}

impl RunResult {
    #[track_caller]
    pub fn expect_status(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}\n{}", self.out, self.log);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(self.out.lines().last().unwrap_or_else(|| panic!("{}", self.log)))
            .unwrap()
    }

    /// A match's `--json`, without what differs from one run to the next.
    pub fn json_without_times(&self) -> Value {
        let mut report = self.json();
        for player in report["players"].as_array_mut().unwrap() {
            player["mean_ms"] = Value::Null;
            player["max_ms"] = Value::Null;
        }
        report
    }

    /// One field of each player, from `--json`.
    pub fn column(&self, field: &str) -> Vec<u64> {
        self.json()["players"]
            .as_array()
            .unwrap()
            .iter()
            .map(|player| player[field].as_u64().unwrap())
            .collect()
    }
}

/// Runs `line`, and then arguments that may hold spaces, in an empty folder.
pub fn run_with(line: &str, arguments: &[&str]) -> RunResult {
    command(tempfile::tempdir().unwrap().path(), line).args(arguments).output().unwrap().into()
}

/// A folder that commands run in, one after another.
pub struct Folder(pub TempDir);

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for (name, text) in files {
            std::fs::write(folder.0.path().join(name), text).unwrap();
        }
        folder
    }

    /// `turnwire` with the words of `line`, quoted as for a shell. A `NAME=value` before them sets
    /// a variable.
    pub fn command(&self, line: &str) -> Command {
        let words = shlex::split(line).unwrap();
        let variables: Vec<_> = words.iter().map_while(|word| word.split_once('=')).collect();
        let mut command = command(self.0.path(), "");
        command.args(&words[variables.len()..]).envs(variables);
        command
    }

    pub fn run(&self, line: &str) -> RunResult {
        self.command(line).output().unwrap().into()
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.path().join(name).exists()
    }
}

pub fn run(line: &str) -> RunResult {
    run_with(line, &[])
}

/// The first of four ports that stay free when closed, since outgoing connections get higher ones.
pub fn free_port() -> u16 {
    static TAKEN: AtomicU16 = AtomicU16::new(0);
    let next = || {
        20_000 + (std::process::id() % 20) as u16 * 500 + 4 * TAKEN.fetch_add(1, Ordering::Relaxed)
    };
    std::iter::repeat_with(next).find(|&port| (port..port + 4).all(is_free)).unwrap()
}

/// This does not listen. A child that another test is starting holds a copy of every socket for a
/// moment, and a copy of a listener would keep the port busy.
fn is_free(port: u16) -> bool {
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.set_reuseaddr(true).unwrap();
    socket.bind(([127, 0, 0, 1], port).into()).is_ok()
}

#[track_caller]
pub fn eventually(mut is_true: impl FnMut() -> bool) {
    let began = Instant::now();
    while !is_true() {
        assert!(began.elapsed() < TEST_TIMEOUT, "it never came true");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// Any process, killed on drop.
pub struct KillOnDrop(pub Child);

impl Drop for KillOnDrop {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

impl KillOnDrop {
    #[cfg(unix)]
    pub fn signal(&self, signal: rustix::process::Signal) {
        rustix::process::kill_process(rustix::process::Pid::from_child(&self.0), signal).unwrap();
    }

    pub fn status(&mut self) -> Option<i32> {
        eventually(|| self.0.try_wait().unwrap().is_some());
        self.0.wait().unwrap().code()
    }
}

/// The arguments of `up` with every listener on a free port.
pub fn up_on_free_ports(flags: &str) -> String {
    let each = |game| format!("--{game}-listen 0 --{game}-grpc 0 --{game}-table 0");
    format!(
        "up --metrics-listen 0 --watch-listen 0 --web-listen 0 {} {flags}",
        ["parcheesi", "santorini", "tablut"].map(each).join(" ")
    )
}

/// `turnwire` with the words of `line`, after a shell has run `setup`, such as a `ulimit`.
pub fn command_after(folder: &Path, setup: &str, line: &str) -> Command {
    let mut shell = Command::new("sh");
    shell.current_dir(folder).arg("-c").arg(format!("{setup}; exec {TURNWIRE} {line}"));
    shell
}

/// A running `turnwire`, and its log.
pub struct Server {
    pub process: KillOnDrop,
    pub folder: TempDir,
    lines: Receiver<Value>,
    seen: Vec<Value>,
}

impl Server {
    pub fn start(line: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self::spawn(command(folder.path(), line), folder)
    }

    pub fn spawn(mut command: Command, folder: TempDir) -> Self {
        let mut child = command
            .env("TURNWIRE_LOG_FORMAT", "json")
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let log = BufReader::new(child.stderr.take().unwrap());
        let (sender, lines) = channel();
        std::thread::spawn(move || {
            for line in log.lines().map_while(Result::ok) {
                let parsed = serde_json::from_str(&line).unwrap_or(line.into());
                if sender.send(parsed).is_err() {
                    break;
                }
            }
        });
        Self { process: KillOnDrop(child), folder, lines, seen: Vec::new() }
    }

    /// `up` on free ports, with no fallback to hide a failure.
    pub fn up(flags: &str) -> Self {
        Self::up_with_fallback(&format!("--no-fallback {flags}"))
    }

    pub fn up_with_fallback(flags: &str) -> Self {
        Self::start(&up_on_free_ports(flags))
    }

    /// A Parcheesi gateway on a free port.
    pub fn gateway(strategy: &str, flags: &str) -> Self {
        Self::start(&format!(
            "gateway --parcheesi-listen 0 --santorini-listen off --metrics-listen 0 --parcheesi-strategy {strategy} {flags}"
        ))
    }

    /// The first line of the log that has all of `words`.
    #[track_caller]
    pub fn logged(&mut self, words: &[&str]) -> Value {
        let has_words = |line: &Value| words.iter().all(|word| line.to_string().contains(word));
        if let Some(line) = self.seen.iter().find(|line| has_words(line)) {
            return line.clone();
        }
        loop {
            let Ok(line) = self.lines.recv_timeout(TEST_TIMEOUT) else {
                panic!("no {words:?} in {:#?}", self.seen);
            };
            self.seen.push(line.clone());
            if has_words(&line) {
                return line;
            }
        }
    }

    /// Where `service` listens for `game`, as the log says.
    #[track_caller]
    pub fn address(&mut self, service: &str, game: &str) -> String {
        self.logged(&["\"listening\"", &format!("\"service\":\"{service}\""), game])["address"]
            .as_str()
            .unwrap()
            .to_owned()
    }

    /// Every line that says where a service of `up` listens. The metrics are opened last.
    pub fn listeners(&mut self) -> Vec<Value> {
        self.address("metrics", "");
        self.seen.iter().filter(|line| line["message"] == "listening").cloned().collect()
    }

    #[cfg(target_os = "linux")]
    pub fn resident_bytes(&self) -> u64 {
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", self.process.0.id())).unwrap();
        let line = status.lines().find(|line| line.starts_with("VmRSS:")).unwrap();
        1024 * line.split_whitespace().nth(1).unwrap().parse::<u64>().unwrap()
    }

    /// Whether none of its threads runs, or waits to run, for most of a moment.
    #[cfg(target_os = "linux")]
    pub fn is_idle(&self) -> bool {
        let is_running = |thread: std::fs::DirEntry| {
            std::fs::read_to_string(thread.path().join("stat"))
                .is_ok_and(|stat| stat.contains(") R "))
        };
        let busy_samples = (0..20).filter(|_| {
            std::thread::sleep(Duration::from_millis(10));
            let threads = std::fs::read_dir(format!("/proc/{}/task", self.process.0.id())).unwrap();
            threads.flatten().any(is_running)
        });
        busy_samples.count() < 10
    }

    /// What `replay` lists of its store, without the heading.
    pub fn stored_games(&self) -> Vec<String> {
        let listing = command(self.folder.path(), "replay --last 1000000").output().unwrap();
        let listing = RunResult::from(listing).expect_status(0).out;
        listing.lines().skip(1).map(str::to_owned).collect()
    }

    pub fn get(&mut self, path: &str) -> String {
        Peer::dial(&self.address("metrics", ""))
            .send(format!("GET {path} HTTP/1.0\r\n\r\n"))
            .read_until_closed()
    }

    /// The value of a Parcheesi metric, summed over its other labels.
    pub fn metric(&mut self, name: &str) -> u64 {
        let page = self.get("/metrics");
        let prefix = format!("turnwire_{name}{{game=\"parcheesi\"");
        let values: Vec<u64> = page
            .lines()
            .filter(|line| line.starts_with(&prefix))
            .map(|line| line.rsplit(' ').next().unwrap().parse().unwrap())
            .collect();
        assert!(!values.is_empty(), "no {name} in {page}");
        values.iter().sum()
    }

    /// Waits for it to end.
    pub fn finish(mut self) -> RunResult {
        let mut out = String::new();
        self.process.0.stdout.take().unwrap().read_to_string(&mut out).unwrap();
        let status = self.process.status();
        RunResult {
            status,
            out,
            log: self.seen.into_iter().chain(self.lines).map(|line| format!("{line}\n")).collect(),
        }
    }
}

/// The other end of a legacy connection.
pub struct Peer(pub BufReader<TcpStream>);

impl From<TcpStream> for Peer {
    fn from(stream: TcpStream) -> Self {
        stream.set_read_timeout(Some(TEST_TIMEOUT)).unwrap();
        stream.set_nodelay(true).unwrap();
        Self(BufReader::new(stream))
    }
}

impl Peer {
    pub fn dial(address: &str) -> Self {
        TcpStream::connect(address).unwrap().into()
    }

    pub fn send(&mut self, bytes: impl AsRef<[u8]>) -> &mut Self {
        self.0.get_mut().write_all(bytes.as_ref()).unwrap();
        self
    }

    pub fn line(&mut self) -> String {
        let mut line = String::new();
        self.0.read_line(&mut line).unwrap();
        line
    }

    /// All that comes until the connection closes.
    pub fn read_until_closed(&mut self) -> String {
        let mut rest = Vec::new();
        self.0.read_to_end(&mut rest).unwrap();
        String::from_utf8_lossy(&rest).into_owned()
    }

    /// Sends `stream`, says that no more will come, and returns all the replies.
    pub fn send_and_read_all(&mut self, stream: impl AsRef<[u8]>) -> String {
        self.send(stream).0.get_ref().shutdown(std::net::Shutdown::Write).unwrap();
        self.read_until_closed()
    }
}

/// Listens on a free port, and runs `serve` on a thread for each connection.
pub fn serve(serve: impl Fn(Peer) + Clone + Send + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let serve = serve.clone();
            std::thread::spawn(move || serve(stream.into()));
        }
    });
    address
}

/// Turns the right reply into the one that a scripted player sends. `None` hangs up.
pub type Behaviour<G> = fn(&Question<G>, Vec<u8>) -> Option<Vec<u8>>;

/// A legacy player in the first seat that plays the fallback move, as its `behaviour` changes it.
pub fn scripted_player<G: Wire>(behaviour: Behaviour<G>) -> String {
    format!("tcp://{}", serve(move |peer| _ = play_with_behaviour(peer, 0, behaviour)))
}

/// A program for us to start, quoted for a shell, that relays to the player at `address`.
pub fn as_started_program(address: &str) -> String {
    let theirs = address.trim_start_matches("tcp://").replace(':', "/");
    format!(
        "\"exec:bash -c 'exec 3<>/dev/tcp/127.0.0.1/{{port}} 4<>/dev/tcp/{theirs}; \
         cat <&3 >&4 & cat <&4 >&3 & wait -n; jobs -p | xargs -r kill'\""
    )
}

pub fn play_with_behaviour<G: Wire>(
    peer: Peer,
    seat: usize,
    behaviour: Behaviour<G>,
) -> Option<()> {
    play_with(peer, seat, |_, question| {
        behaviour(question, answer_bytes(question, &question.fallback()))
    })
}

/// Plays with the bytes that `reply` gives for each message and its question, until it gives none.
pub fn play_with<G: Wire>(
    mut peer: Peer,
    seat: usize,
    mut reply: impl FnMut(&[u8], &Question<G>) -> Option<Vec<u8>>,
) -> Option<()> {
    let mut session = G::Session::new(Dialler::Player, seat);
    let mut buffer = Vec::new();
    if let Some(question) = session.implicit_question() {
        peer.0.get_mut().write_all(&reply(&[], &question)?).ok()?;
    }
    loop {
        let arrived = peer.0.fill_buf().ok().filter(|bytes| !bytes.is_empty())?.to_vec();
        peer.0.consume(arrived.len());
        buffer.extend(arrived);
        // The referee writes each message whole, so no part of a later one is left in the buffer.
        for message in messages::<G>(&buffer, usize::MAX).ok()? {
            buffer.clear();
            let question = session.read_question(&message).ok()?;
            peer.0.get_mut().write_all(&reply(&message, &question)?).ok()?;
        }
    }
}

pub fn answer_bytes<G: Wire>(question: &Question<G>, answer: &Answer<G>) -> Vec<u8> {
    let mut bytes = Vec::new();
    G::write_answer(question, answer, &mut bytes);
    bytes
}

/// The path of the lower levels' weights, which is a bare file as release `0495885` wrote it.
pub fn released_weights(game: &str) -> String {
    format!("{}/engines/{game}/src/lower_levels.bin", env!("CARGO_MANIFEST_DIR"))
}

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
/// Only ever reached by a test that fails.
pub const PATIENCE: Duration = Duration::from_secs(60);
pub const PARCHEESI_GAME: &str = include_str!("../../examples/requests/parcheesi.xml");
pub const SANTORINI_GAME: &str = include_str!("../../examples/requests/santorini.jsonl");

/// `turnwire` with the words of `line`, in `folder`, and with none of the caller's settings.
pub fn command(folder: &Path, line: &str) -> Command {
    let mut command = Command::new(TURNWIRE);
    std::env::vars()
        .filter(|(name, _)| name.starts_with("TURNWIRE_"))
        .for_each(|(name, _)| _ = command.env_remove(name));
    command.current_dir(folder).args(line.split_whitespace()).stdin(Stdio::null());
    command
}

pub struct Ran {
    pub status: Option<i32>,
    pub out: String,
    pub log: String,
}

impl From<Output> for Ran {
    fn from(Output { status, stdout, stderr }: Output) -> Self {
        let [out, log] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: status.code(), out, log }
    }
}

impl Ran {
    #[track_caller]
    pub fn expect(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}\n{}", self.out, self.log);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(self.out.lines().last().unwrap_or_else(|| panic!("{}", self.log)))
            .unwrap()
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
pub fn run_with(line: &str, arguments: &[&str]) -> Ran {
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

    /// `turnwire` with the words of `line`, quoted as for a shell. `NAME=value` before them is a variable.
    pub fn command(&self, line: &str) -> Command {
        let words = shlex::split(line).unwrap();
        let variables: Vec<_> = words.iter().map_while(|word| word.split_once('=')).collect();
        let mut command = command(self.0.path(), "");
        command.args(&words[variables.len()..]).envs(variables);
        command
    }

    pub fn run(&self, line: &str) -> Ran {
        self.command(line).output().unwrap().into()
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.path().join(name).exists()
    }
}

pub fn run(line: &str) -> Ran {
    run_with(line, &[])
}

/// The first of four ports that stay free when closed, since the system lends only higher ones.
pub fn free_port() -> u16 {
    static TAKEN: AtomicU16 = AtomicU16::new(0);
    let next = || {
        20_000 + (std::process::id() % 20) as u16 * 500 + 4 * TAKEN.fetch_add(1, Ordering::Relaxed)
    };
    std::iter::repeat_with(next)
        .find(|&port| (port..port + 4).all(|port| TcpListener::bind(("127.0.0.1", port)).is_ok()))
        .unwrap()
}

#[track_caller]
pub fn eventually(mut is_true: impl FnMut() -> bool) {
    let began = Instant::now();
    while !is_true() {
        assert!(began.elapsed() < PATIENCE, "it never came true");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// Any process, killed on drop.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

impl Running {
    #[cfg(unix)]
    pub fn signal(&self, signal: rustix::process::Signal) {
        rustix::process::kill_process(rustix::process::Pid::from_child(&self.0), signal).unwrap();
    }

    pub fn status(&mut self) -> Option<i32> {
        eventually(|| self.0.try_wait().unwrap().is_some());
        self.0.wait().unwrap().code()
    }
}

/// A running `turnwire`, and its log.
pub struct Server {
    pub process: Running,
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
        let (log, (sender, lines)) = (BufReader::new(child.stderr.take().unwrap()), channel());
        std::thread::spawn(move || {
            log.lines().map_while(Result::ok).try_for_each(|line| {
                sender.send(serde_json::from_str(&line).unwrap_or(line.into()))
            })
        });
        Self { process: Running(child), folder, lines, seen: Vec::new() }
    }

    /// `up` on free ports, with no fallback to hide a failure.
    pub fn up(flags: &str) -> Self {
        Self::up_with_fallback(&format!("--no-fallback {flags}"))
    }

    pub fn up_with_fallback(flags: &str) -> Self {
        let each = |game| format!("--{game}-listen 0 --{game}-grpc 0 --{game}-table 0");
        Self::start(&format!(
            "up --metrics-listen 0 --watch-listen 0 --web-listen 0 {} {flags}",
            ["parcheesi", "santorini", "tablut"].map(each).join(" ")
        ))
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
        let mut found = self.seen.iter().find(|line| has_words(line)).cloned();
        while found.is_none() {
            let line = self
                .lines
                .recv_timeout(PATIENCE)
                .unwrap_or_else(|_| panic!("no {words:?} in {:#?}", self.seen));
            found = has_words(&line).then(|| line.clone());
            self.seen.push(line);
        }
        found.unwrap()
    }

    #[track_caller]
    pub fn address(&mut self, service: &str, game: &str) -> String {
        self.logged(&["\"listening\"", &format!("\"service\":\"{service}\""), game])["address"]
            .as_str()
            .unwrap()
            .to_owned()
    }

    pub fn get(&mut self, path: &str) -> String {
        Peer::dial(&self.address("metrics", "")).send(format!("GET {path} HTTP/1.0\r\n\r\n")).rest()
    }

    /// The value of a Parcheesi metric, summed over its other labels.
    pub fn metric(&mut self, name: &str) -> u64 {
        let (page, prefix) = (self.get("/metrics"), format!("turnwire_{name}{{game=\"parcheesi\""));
        let values: Vec<u64> = page
            .lines()
            .filter(|line| line.starts_with(&prefix))
            .map(|line| line.rsplit(' ').next().unwrap().parse().unwrap())
            .collect();
        assert!(!values.is_empty(), "no {name} in {page}");
        values.iter().sum()
    }

    /// Waits for it to end.
    pub fn finish(mut self) -> Ran {
        let mut out = String::new();
        self.process.0.stdout.take().unwrap().read_to_string(&mut out).unwrap();
        let status = self.process.status();
        Ran {
            status,
            out,
            log: self.seen.into_iter().chain(self.lines).map(|line| format!("{line}\n")).collect(),
        }
    }
}

/// The other end of a legacy wire.
pub struct Peer(pub BufReader<TcpStream>);

impl From<TcpStream> for Peer {
    fn from(stream: TcpStream) -> Self {
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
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
    pub fn rest(&mut self) -> String {
        let mut rest = Vec::new();
        self.0.read_to_end(&mut rest).unwrap();
        String::from_utf8_lossy(&rest).into_owned()
    }

    /// Sends `stream`, says that no more will come, and returns all the replies.
    pub fn say_all(&mut self, stream: impl AsRef<[u8]>) -> String {
        self.send(stream).0.get_ref().shutdown(std::net::Shutdown::Write).unwrap();
        self.rest()
    }
}

/// Listens on a free port, and runs `serve` on a thread for each connection.
pub fn serve(serve: impl Fn(Peer) + Clone + Send + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    std::thread::spawn(move || {
        for (stream, serve) in listener.incoming().flatten().zip(std::iter::repeat(serve)) {
            std::thread::spawn(move || serve(stream.into()));
        }
    });
    address
}

/// What a scripted player does in place of a right reply: other bytes, or `None` to hang up.
pub type Habit<G> = fn(&Question<G>, Vec<u8>) -> Option<Vec<u8>>;

/// A legacy player in the first seat that plays the fallback, as far as its `habit` lets it.
pub fn scripted_player<G: Wire>(habit: Habit<G>) -> String {
    format!("tcp://{}", serve(move |peer| _ = play_by_habit(peer, 0, habit)))
}

/// A program for us to start, quoted for a shell, that relays to the player at `address`.
pub fn started(address: &str) -> String {
    let theirs = address.trim_start_matches("tcp://").replace(':', "/");
    format!(
        "\"exec:bash -c 'exec 3<>/dev/tcp/127.0.0.1/{{port}} 4<>/dev/tcp/{theirs}; \
         cat <&3 >&4 & cat <&4 >&3 & wait -n; jobs -p | xargs -r kill'\""
    )
}

pub fn play_by_habit<G: Wire>(peer: Peer, seat: usize, habit: Habit<G>) -> Option<()> {
    play_with(peer, seat, |_, question| habit(question, written(question, &question.fallback())))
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
        // The referee writes each message whole, so a piece that completes one ends with one.
        for message in messages::<G>(&buffer, usize::MAX).ok()? {
            buffer.clear();
            let question = session.read_question(&message).ok()?;
            peer.0.get_mut().write_all(&reply(&message, &question)?).ok()?;
        }
    }
}

pub fn written<G: Wire>(question: &Question<G>, answer: &Answer<G>) -> Vec<u8> {
    let mut bytes = Vec::new();
    G::write_answer(question, answer, &mut bytes);
    bytes
}

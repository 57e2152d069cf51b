//! The Tablut spec's `Network`, for a client of your own.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{TcpStream, ToSocketAddrs};

use turnwire_core::{Answer, Dialler, Framer, Question, Scan, Session, Wire};
use turnwire_tablut::{Matrix, Move, Side, State, Tablut, Turn};
use turnwire_wire::{ConnectionLimits, WireError};

/// A blocking connection to a Tablut server.
///
/// ```no_run
/// use turnwire::tablut::{Board, Network, Position, Side, Status};
///
/// let mut network = Network::connect(("localhost", 5800), Side::White, "Ada")?;
/// loop {
///     match network.get_state()? {
///         Status::Playing(matrix, Side::White) => {
///             let position = Position { board: Board::from_matrix(&matrix)?, side: Side::White };
///             network.send_move(position.moves().next().ok_or("no move")?)?;
///         }
///         Status::Playing(..) => {}
///         Status::Over(code, text) => break println!("{text} ({code})"),
///     }
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Network {
    stream: TcpStream,
    session: <Tablut as Wire>::Session,
    /// The latest state, as the question that it asks.
    asked: Question<Tablut>,
}

/// What the server has sent.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Status {
    /// The board, and the side to move.
    Playing(Matrix, Side),
    /// The spec's code and words: 0 and `WHITE WINS!`, 1 and `BLACK WINS!`, or 2 and `DRAW!`.
    Over(u8, String),
}

impl Network {
    /// Connects, and sends `name`. The official server has white on port 5800 and black on 5801.
    pub fn connect(server: impl ToSocketAddrs, side: Side, name: &str) -> io::Result<Self> {
        let stream = TcpStream::connect(server)?;
        stream.set_nodelay(true)?;
        let mut network = Self {
            stream,
            session: Session::new(Dialler::Player, side as usize),
            asked: Question::Greet(side),
        };
        network.send(&Answer::Name(name.to_owned()))?;
        Ok(network)
    }

    /// Waits for the next state. One comes after every move, yours included.
    pub fn get_state(&mut self) -> io::Result<Status> {
        let body = self.receive().map_err(|error| {
            match (error.kind(), self.session.check_disconnect()) {
                (ErrorKind::UnexpectedEof | ErrorKind::ConnectionReset, Err(why)) => {
                    io::Error::new(error.kind(), why)
                }
                _ => error,
            }
        })?;
        self.asked = self.session.read_question(&body).map_err(invalid)?;
        let State { board, turn } = State::asking(&self.asked).ok_or(ErrorKind::InvalidData)?;
        Ok(match turn {
            Turn::White => Status::Playing(board.matrix(), Side::White),
            Turn::Black => Status::Playing(board.matrix(), Side::Black),
            Turn::WhiteWin => Status::Over(0, turn.to_string()),
            Turn::BlackWin => Status::Over(1, turn.to_string()),
            Turn::Draw => Status::Over(2, turn.to_string()),
        })
    }

    /// Sends your move. One that is illegal or out of turn would lose the game, so it is not sent:
    /// the error is [`ErrorKind::InvalidInput`], and names the rule.
    pub fn send_move(&mut self, step: Move) -> io::Result<()> {
        let Question::Choose(situation) = &self.asked else {
            return Err(io::Error::new(ErrorKind::InvalidInput, "it is not your turn"));
        };
        let after = situation
            .play(step)
            .map_err(|illegal| io::Error::new(ErrorKind::InvalidInput, illegal))?;
        self.send(&Answer::Move(step))?;
        self.asked = Question::Notify(after);
        Ok(())
    }

    fn send(&mut self, answer: &Answer<Tablut>) -> io::Result<()> {
        let mut frame = Vec::new();
        Tablut::write_answer(&self.asked, answer, &mut frame);
        self.stream.write_all(&frame)
    }

    fn receive(&mut self) -> io::Result<Vec<u8>> {
        let (mut count, limit) = ([0; 4], ConnectionLimits::UNTIMED.message_size);
        self.stream.read_exact(&mut count)?;
        let mut body = match <Tablut as Wire>::Framer::default().scan(&count).map_err(invalid)? {
            Scan::Partial(length) if length > limit => {
                return Err(invalid(WireError::TooLong(limit)));
            }
            Scan::Partial(length) => vec![0; length],
            _ => Vec::new(),
        };
        self.stream.read_exact(&mut body)?;
        Ok(body)
    }
}

fn invalid(cause: impl std::error::Error + Send + Sync + 'static) -> io::Error {
    io::Error::new(ErrorKind::InvalidData, cause)
}

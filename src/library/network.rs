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
    /// The latest state, as a question: it either asks for our move or only notifies us.
    last_question: Question<Tablut>,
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
            last_question: Question::Greet(side),
        };
        network.send(&Answer::Name(name.to_owned()))?;
        Ok(network)
    }

    /// Waits for the next state. One comes after every move, yours included.
    pub fn get_state(&mut self) -> io::Result<Status> {
        let body = self.receive().map_err(|error| self.explain_disconnect(error))?;
        self.last_question = self.session.read_question(&body).map_err(invalid_data)?;
        let State { board, turn } =
            State::of_question(&self.last_question).ok_or(ErrorKind::InvalidData)?;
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
        let Question::Choose(situation) = &self.last_question else {
            return Err(io::Error::new(ErrorKind::InvalidInput, "it is not your turn"));
        };
        let state_after = situation
            .play(step)
            .map_err(|illegal| io::Error::new(ErrorKind::InvalidInput, illegal))?;

        self.send(&Answer::Move(step))?;
        self.last_question = Question::Notify(state_after);
        Ok(())
    }

    fn send(&mut self, answer: &Answer<Tablut>) -> io::Result<()> {
        let mut frame = Vec::new();
        Tablut::write_answer(&self.last_question, answer, &mut frame);
        self.stream.write_all(&frame)
    }

    /// Reads one frame, which is a four-byte length and then a body, and returns the body.
    fn receive(&mut self) -> io::Result<Vec<u8>> {
        let mut header = [0; 4];
        self.stream.read_exact(&mut header)?;

        let mut framer = <Tablut as Wire>::Framer::default();
        let body_length = match framer.scan(&header).map_err(invalid_data)? {
            Scan::Partial(missing_bytes) => missing_bytes,
            // The header alone is a whole frame.
            _ => 0,
        };
        let max_length = ConnectionLimits::UNTIMED.message_size;
        if body_length > max_length {
            return Err(invalid_data(WireError::TooLong(max_length)));
        }

        let mut body = vec![0; body_length];
        self.stream.read_exact(&mut body)?;
        Ok(body)
    }

    /// If `error` is the server hanging up, gives it the session's explanation of that.
    fn explain_disconnect(&self, error: io::Error) -> io::Error {
        let has_hung_up =
            matches!(error.kind(), ErrorKind::UnexpectedEof | ErrorKind::ConnectionReset);
        match self.session.check_disconnect() {
            Err(explanation) if has_hung_up => io::Error::new(error.kind(), explanation),
            _ => error,
        }
    }
}

fn invalid_data(cause: impl std::error::Error + Send + Sync + 'static) -> io::Error {
    io::Error::new(ErrorKind::InvalidData, cause)
}

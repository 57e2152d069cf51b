//! The administrator's end of a legacy connection.

use tokio::net::TcpStream;
use turnwire_core::{Answer, Call, Fault, Form, Player, Question, Wire};

use crate::{Connection, ConnectionLimits, WireError};

/// A legacy program as a [`Player`]: each question is sent to it, and its reply is the answer.
///
/// It waits for any length of time, so the caller must apply a timeout.
pub struct ProxyPlayer<G: Wire> {
    /// The form in which questions are written.
    pub form: Form,
    connection: Connection<G>,
    /// The reply to the latest message, once all of it has arrived.
    reply: Option<Vec<u8>>,
}

impl<G: Wire> ProxyPlayer<G> {
    /// The player at the other end of `stream`, whichever end dialled.
    pub fn new(stream: TcpStream) -> Self {
        let connection = Connection::new(stream, ConnectionLimits::UNTIMED);
        Self { form: Form::Spaced, connection, reply: None }
    }

    /// The bytes of the latest reply, or as many of them as have arrived.
    pub fn received(&self) -> &[u8] {
        self.reply.as_deref().unwrap_or(self.connection.unread())
    }

    /// The connection itself, for reading or writing anything other than questions and answers.
    pub fn connection(&mut self) -> &mut Connection<G> {
        &mut self.connection
    }

    /// The connection, once no more questions will be asked.
    pub fn into_connection(self) -> Connection<G> {
        self.connection
    }

    /// Sends `message` as it is, and returns the reply. `None` if the player hangs up instead.
    pub async fn relay(&mut self, message: &[u8]) -> Result<Option<&[u8]>, WireError> {
        self.reply = None;
        self.connection.send(message).await?;
        self.reply = self.connection.receive().await?.map(<[u8]>::to_vec);
        Ok(self.reply.as_deref())
    }
}

impl<G: Wire> Player<G> for ProxyPlayer<G> {
    async fn ask(&mut self, call: Call<G>) -> Result<Answer<G>, Fault> {
        let mut message = Vec::new();
        G::write_question(&call.question, &mut message);
        self.form.apply::<G>(&mut message);

        if matches!(call.question, Question::Notify(_)) && !G::ACKNOWLEDGES_NOTIFICATIONS {
            self.reply = Some(Vec::new());
            self.connection.send(&message).await?;
            return Ok(Answer::Acknowledged);
        }

        let Some(reply) = self.relay(&message).await? else {
            return Err(Fault::Disconnected("it closed the connection".to_owned()));
        };
        G::read_answer(&call.question, reply).map_err(|error| Fault::Unreadable(error.0))
    }
}

//! Reads the position in a gRPC request, from the JSON that grpcurl takes and prints.

use prost_reflect::{DescriptorPool, DeserializeOptions, DynamicMessage};
use serde_json::{Map, Value};
use turnwire_core::{InvalidPosition, ProtocolError, excerpt, explain_syntax};
use turnwire_parcheesi::Parcheesi;
use turnwire_proto::{ProtoFile, Rpc, parcheesi, santorini, tablut};
use turnwire_santorini::Santorini;
use turnwire_tablut::Tablut;

/// The JSON of any request of one game.
pub struct RequestJson {
    fields: Map<String, Value>,
    pool: DescriptorPool,
    package: &'static str,
}

/// A game whose requests hold positions.
pub trait FromRequest: Rpc {
    /// All of a game's requests use the same names for the parts of a position. So each is read as
    /// the request for a move.
    fn situation_of_request(json: &RequestJson) -> Result<Self::Situation, InvalidPosition>;
}

impl RequestJson {
    /// `None` if `text` is not meant as a request of `file`, and so may be a legacy message.
    pub(crate) fn parse(text: &str, file: ProtoFile) -> Option<Result<Self, InvalidPosition>> {
        if !text.starts_with('{') {
            return None;
        }
        let fields: Map<String, Value> =
            match serde_json::Deserializer::from_str(text).into_iter().next()? {
                Ok(fields) => fields,
                Err(error) => return Some(Err(InvalidPosition::new(explain_syntax(text, error)))),
            };

        let pool = DescriptorPool::decode(file.descriptors).expect("the descriptors are built in");
        let requests: Vec<_> =
            pool.all_messages().filter(|message| message.name().ends_with("Request")).collect();
        let is_known = |name: &String| {
            let mut fields = requests.iter().flat_map(|request| request.fields());
            fields.any(|field| field.name() == name || field.json_name() == name)
        };
        if !fields.keys().any(is_known) {
            return None;
        }
        if let Some(unknown) = fields.keys().find(|name| !is_known(name)) {
            let problem = format!("no request has a field {}", excerpt(unknown));
            return Some(Err(InvalidPosition::new(problem)));
        }
        Some(Ok(Self { fields, pool, package: file.package }))
    }

    /// The fields that the message with this `name` has too.
    fn read_as<M: prost::Message + Default>(&self, name: &str) -> Result<M, InvalidPosition> {
        let descriptor = self.pool.get_message_by_name(&format!("{}.{name}", self.package));
        let descriptor = descriptor.expect("the proto has this message");
        let mut fields = self.fields.clone();
        fields.retain(|name, _| {
            descriptor.get_field_by_name(name).or(descriptor.get_field_by_json_name(name)).is_some()
        });

        let options = DeserializeOptions::new();
        let message =
            DynamicMessage::deserialize_with_options(descriptor, Value::Object(fields), &options);
        // The parser's error may quote a long value.
        let message = message.map_err(|error| InvalidPosition::new(ProtocolError::new(error)))?;
        message.transcode_to().map_err(InvalidPosition::new)
    }
}

impl FromRequest for Parcheesi {
    fn situation_of_request(json: &RequestJson) -> Result<Self::Situation, InvalidPosition> {
        let request: parcheesi::v1::DoMoveRequest = json.read_as("DoMoveRequest")?;
        parcheesi::read_roll(request.color, request.board.as_ref(), &request.dice)
            .and_then(|roll| {
                parcheesi::read_situation(roll, request.earlier_doubles, &request.absent)
            })
            .map_err(InvalidPosition::new)
    }
}

impl FromRequest for Santorini {
    fn situation_of_request(json: &RequestJson) -> Result<Self::Situation, InvalidPosition> {
        let play: santorini::v1::PlayRequest = json.read_as("PlayRequest")?;
        let place: santorini::v1::PlaceRequest = json.read_as("PlaceRequest")?;
        let color = santorini::read_color(play.color).map_err(InvalidPosition::new)?;
        let situation = match &play.board {
            Some(board) => santorini::read_board(Some(board))
                .map(|board| turnwire_santorini::Situation::Play { color, board }),
            None => santorini::read_opponent(&place.opponent)
                .map(|taken| turnwire_santorini::Situation::Place { color, taken }),
        };
        situation.map_err(InvalidPosition::new)
    }
}

impl FromRequest for Tablut {
    fn situation_of_request(json: &RequestJson) -> Result<Self::Situation, InvalidPosition> {
        let request: tablut::v1::ChooseMoveRequest = json.read_as("ChooseMoveRequest")?;
        let situation = tablut::read_situation(request.position.as_ref(), &request.history);
        situation.map_err(InvalidPosition::new)?.ok_or_else(InvalidPosition::game_over)
    }
}

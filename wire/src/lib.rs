//! Addresses, sockets, and both ends of a legacy connection, for any game.
//!
//! A [`Connection`] cuts a stream into messages. On top of it, a [`Conversation`] is the player's
//! end, and a [`ProxyPlayer`] is the administrator's end.
//!
//! This crate is internal, and any release may change it. Build on `turnwire` instead.

mod address;
mod connection;
mod conversation;
mod conversation_error;
mod descriptors;
mod hang_up;
mod join;
mod limits;
mod local_port;
mod lookup;
mod observer;
mod overlap;
mod proxy;
mod socket;
mod token;

pub use address::Address;
pub use connection::{Connection, WireError};
pub use conversation::{Conversation, PlayerOptions};
pub use conversation_error::ConversationError;
pub use descriptors::{GameConnections, game_connections, other_connections};
pub use hang_up::PeerWatch;
pub use join::{join_administrator, rejoin_until};
pub use limits::ConnectionLimits;
pub use local_port::LocalPort;
pub use lookup::look_up_servers;
pub use observer::ConversationObserver;
pub use proxy::ProxyPlayer;
pub use socket::{
    CONNECT_TIMEOUT, SHARES_OUTGOING_PORTS, SocketError, accept, bind, connect_once, dial, from_std,
};
pub use token::{Token, TokenError};

//! The gateway's flags, which `gateway` and `up` share.

use std::time::Duration;

use clap::builder::RangedU64ValueParser;
use clap::{Arg, Args, value_parser};
use turnwire_core::{UnexpectedValue, parse_duration};
use turnwire_gateway::layers::FailurePolicy;
use turnwire_proto::GrpcAddress;
use turnwire_wire::{Address, ConnectionLimits};

use super::per_game::{GameFlag, GameFlagSet, MOVE_TIME, PLAYERS_PORT, PerGameFlags};
use crate::arguments::count_parser;
use crate::cli::flags::{ExplicitFlags, TimeLimit, XmlFlag};
use crate::cli::game_facts::GameFacts;
use crate::serving::port::Listen;

/// The default port on which an arena may watch a gateway's games.
pub(super) const WATCH_PORT: u16 = 50050;
/// How far up a gateway moves when `--GAME-players-port` leaves its port to a table.
const PLAYERS_PORT_OFFSET: u16 = 10_000;

pub(super) const LISTEN: GameFlag<Listen> = GameFlag {
    suffix: "listen",
    value_name: "ADDRESS",
    help: "Where administrators dial us, or `off`",
    parse: str::parse,
};
pub(super) const STRATEGY: GameFlag<Vec<GrpcAddress>> = GameFlag {
    suffix: "strategy",
    value_name: "HOST:PORT,...",
    help: "Its strategy's replicas. A name stands for all its addresses. grpcs:// is for TLS",
    parse: parse_replicas,
};
pub(super) const SERVER: GameFlag<String> = GameFlag {
    suffix: "server",
    value_name: "HOST[:PORT]",
    help: "An administrator to join, game after game",
    parse: |text| Ok(text.to_owned()),
};
pub(super) const ROLE: GameFlag<String> = GameFlag {
    suffix: "role",
    value_name: "SIDE",
    help: "The side to play [default: white]",
    parse: |text| Ok(text.to_owned()),
};
const TIME_LIMIT: GameFlag<Duration> = GameFlag {
    suffix: "time-limit",
    value_name: "TIME",
    help: "The server's limit on a move [default: 60s]",
    parse: parse_duration,
};
const DEADLINE: GameFlag<TimeLimit> = GameFlag {
    suffix: "deadline",
    value_name: "TIME",
    help: "Its deadline, in place of --deadline",
    parse: str::parse,
};

fn parse_replicas(list: &str) -> Result<Vec<GrpcAddress>, UnexpectedValue> {
    list.split(',').map(str::parse).collect()
}

#[derive(Args)]
pub(super) struct GatewayFlags {
    /// When a question must have been answered, retries included, or `none` [default: 8s; for
    /// Tablut its time limit less a margin; none for Santorini's course]
    #[arg(long, value_name = "TIME")]
    deadline: Option<TimeLimit>,
    /// Close the connection when no strategy answers, in place of making a legal move
    #[arg(long)]
    no_fallback: bool,
    /// The most connections at once. The system's limit on files may allow fewer
    #[arg(long, value_name = "N", default_value = "16384")]
    #[arg(value_parser = value_parser!(u64).range(1..=1 << 24))]
    pub max_connections: u64,
    /// The longest message
    #[arg(long, value_name = "BYTES", default_value_t = ConnectionLimits::default().message_size)]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    max_message: usize,
    /// The longest time from a message's first byte to its last, or `none` [default: 30s]
    #[arg(long, value_name = "TIME")]
    message_time: Option<TimeLimit>,
    /// The longest time between messages, on a connection that we did not dial, or `none`
    /// [default: 30m]
    #[arg(long, value_name = "TIME")]
    idle_time: Option<TimeLimit>,
    /// The longest time that a peer may leave our reply unread, or `none` [default: 30s]
    #[arg(long, value_name = "TIME")]
    write_time: Option<TimeLimit>,
    /// Where an arena may watch the games, by gRPC, or `off` [default: 50050]
    #[arg(long, value_name = "ADDRESS")]
    pub watch_listen: Option<Listen>,
    /// The threads that relay messages
    #[arg(long, value_name = "N", default_value = "1", value_parser = count_parser())]
    pub workers: usize,
    #[command(flatten)]
    pub xml: XmlFlag,
    #[command(flatten)]
    pub per_game: PerGameFlags<GatewayFlags>,
}

impl GameFlagSet for GatewayFlags {
    fn arguments(game: &GameFacts) -> Vec<Arg> {
        let default_listen = if game.administrators_dial_us {
            game.course_ports[0].to_string()
        } else {
            "off".to_owned()
        };
        let default_strategy = Address::port(game.grpc_port).to_string();

        let mut arguments = vec![
            LISTEN.argument_showing_default(game, &default_listen),
            STRATEGY.argument_showing_default(game, &default_strategy),
            SERVER.argument(game),
        ];
        if !game.tells_seat {
            arguments.push(ROLE.argument(game));
        }
        if game.has_time_limit {
            arguments.push(TIME_LIMIT.argument(game));
        }
        arguments.push(MOVE_TIME.argument(game));
        arguments.push(DEADLINE.argument(game));
        arguments.push(PLAYERS_PORT.argument(game));
        arguments
    }
}

impl GatewayFlags {
    /// The port on which administrators dial us, unless `--GAME-listen` names another.
    pub fn default_port(&self, game: &GameFacts) -> Option<u16> {
        if !game.administrators_dial_us {
            return None;
        }
        let course_port = game.course_ports[0];
        let is_left_to_table = self.per_game.get(game, &PLAYERS_PORT).is_some();
        Some(if is_left_to_table { course_port + PLAYERS_PORT_OFFSET } else { course_port })
    }

    /// What happens when the strategy is late or fails. Its `engine` decides the default deadline.
    pub fn failure_policy(&self, game: &GameFacts, engine: &str) -> FailurePolicy {
        let deadline = match self.per_game.get(game, &DEADLINE).or(self.deadline) {
            Some(deadline) => deadline.duration(),
            None => game.default_deadline(engine, self.per_game.get(game, &TIME_LIMIT)),
        };
        FailurePolicy { deadline, fallback: !self.no_fallback }
    }

    pub fn connection_limits(&self) -> ConnectionLimits {
        let defaults = ConnectionLimits::default();
        ConnectionLimits {
            message_size: self.max_message,
            message_time: self.message_time.map_or(defaults.message_time, TimeLimit::duration),
            idle_time: self.idle_time.map_or(defaults.idle_time, TimeLimit::duration),
            write_time: self.write_time.map_or(defaults.write_time, TimeLimit::duration),
        }
    }
}

/// Warns of the flags that are given for a game whose gateway neither listens nor dials.
pub(super) fn warn_of_flags_for_idle_game(game: &GameFacts, explicit: &ExplicitFlags) {
    let situation = format!("without --{} or --{}", SERVER.name(game), LISTEN.name(game));
    if !game.tells_seat {
        explicit.warn_no_effect(&[&ROLE.name(game)], &situation);
    }
    if game.has_time_limit {
        explicit.warn_no_effect(&[&TIME_LIMIT.name(game)], &situation);
    }
    explicit.warn_no_effect(&[&DEADLINE.name(game)], &situation);
    // The page may still ask that strategy.
    explicit.warn_no_effect(&[&STRATEGY.name(game)], &format!("on the gateway {situation}"));
}

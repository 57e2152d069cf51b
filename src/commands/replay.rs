use std::io::{BufWriter, Write, stdout};
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use turnwire_store::{Selection, Store, replay};

use super::flags;
use crate::commands::typed_flags::TypedFlags;
use crate::games::with_game;
use crate::process::{Usage, print};

#[derive(Args)]
pub struct Replay {
    #[command(flatten)]
    typed: TypedFlags,
    /// The game's number. Without it, the newest games are listed
    number: Option<i64>,
    /// Where the games are kept
    #[arg(long, value_name = "FILE", default_value = flags::STORE)]
    store: PathBuf,
    /// List only this player's games
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// How many games to list
    #[arg(long, value_name = "N", default_value = "20")]
    last: u32,
    /// Show every message as it was on the wire
    #[arg(long)]
    raw: bool,
    /// Export the game as JSON lines
    #[arg(long)]
    json: bool,
}

impl Replay {
    pub fn run(&self) -> Result<()> {
        let is_list = self.number.is_none();
        if is_list && self.typed.has("json") {
            return Err(Usage::new("--json exports one game, and needs its number").into());
        }
        self.typed.warn_if(is_list || self.json, &["raw"], "on a list or an export");
        self.typed.warn_if(!is_list, &["player", "last"], "beside a game's number");
        let path = self.store.display();
        if !self.store.exists() {
            return Err(Usage(format!("there is no store at {path}; name one with --store")).into());
        }
        let mut store = Store::open(&self.store)?;
        let Some(number) = self.number else {
            let selection = Selection { player: self.player.as_deref(), ..Selection::default() };
            return print(replay::list(&store.newest(&selection, self.last)?));
        };
        let game = store.game(number)?.ok_or_else(|| {
            Usage(format!("{path} has no game {number}; `turnwire replay` lists its games"))
        })?;
        let out = &mut BufWriter::new(stdout().lock());
        if self.json {
            return Ok(replay::export(&game, out).and_then(|()| out.flush())?);
        }
        with_game!(&game.record.game, G => Ok(replay::show::<G>(&game, self.raw, out).and_then(|()| out.flush())?))
    }
}

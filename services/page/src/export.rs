//! A tournament as static files, which work from any web server and from the disk.

use std::io::Write;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;
use quick_xml::escape::escape;
use serde_json::{Value, json};
use turnwire_competition::tournament::{Standings, Tournament};
use turnwire_core::{Picture, printable};
use turnwire_referee::ArenaError;
use turnwire_store::Selection;

use super::assets;
use super::frames::{Projector, stage};
use super::games::stored_heading;
use super::tournaments::with_cross_table;

/// Browsers load no module from the disk, so these become one plain script.
const MODULES: [&str; 5] = ["dom.js", "board.js", "tables.js", "viewer.js", "exported.js"];

/// Writes `index.html`, with `standings`, and a replay of each game that counts in them.
pub fn export<G: Picture>(
    tournament: &mut Tournament<'_>,
    standings: &Standings,
    folder: &Path,
) -> Result<(), ArenaError> {
    let write = |name: &str, text: &str| {
        let path = folder.join(name);
        std::fs::write(&path, text).map_err(ArenaError::file(&path))
    };
    std::fs::create_dir_all(folder).map_err(ArenaError::file(folder))?;
    for name in ["style.css", "icon.svg"] {
        write(name, assets::text(name).unwrap_or_default())?;
    }
    write("turnwire.js", &script())?;

    let (standings, stage) = (with_cross_table(standings), stage::<G>());
    let name = standings["tournament"].as_str().unwrap_or_default();
    let (store, id) = tournament.stored();
    let listed = id.map(|id| {
        store.newest(&Selection { tournament: Some(id), ..Selection::default() }, u32::MAX)
    });
    let listed = listed.transpose()?.unwrap_or_default();
    for number in listed.iter().map(|game| game.id) {
        let Some(game) = store.game(number)? else { continue };
        let (mut view, mut projector) = (stored_heading(&game), Projector::<G>::new());
        view["frames"] =
            game.record.exchanges.iter().flat_map(|exchange| projector.views(exchange)).collect();
        // A game's messages are much alike, and pack to a twentieth.
        let data = json!({ "packed": packed(&json!({ "stage": stage, "game": view })) });
        write(&format!("game-{number}.html"), &page(&format!("Game {number}, {name}"), &data))?;
    }
    let games = Value::from_iter(listed.iter().map(stored_heading));
    write("index.html", &page(name, &json!({ "standings": standings, "games": games })))
}

fn script() -> String {
    let lines = MODULES.iter().filter_map(|name| assets::text(name)).flat_map(str::lines);
    let plain = lines
        .filter(|line| !line.starts_with("import "))
        .map(|line| line.strip_prefix("export ").unwrap_or(line));
    ["'use strict';"].into_iter().chain(plain).flat_map(|line| [line, "\n"]).collect()
}

fn packed(value: &Value) -> String {
    let mut packer = GzEncoder::new(Vec::new(), Compression::default());
    let bytes = packer.write_all(value.to_string().as_bytes()).and_then(|()| packer.finish());
    BASE64_STANDARD.encode(bytes.expect("text can be written to memory"))
}

fn page(title: &str, data: &Value) -> String {
    // In JSON a `<` can only be in a string, where its escape means the same and ends no element.
    let (title, data) = (escape(printable(title)), data.to_string().replace('<', "\\u003c"));
    format!(include_str!("../assets/exported.html"), title = title, data = data)
}

//! Writes a tournament as static files, which work from any web server and from the disk.

use std::io::Write;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;
use quick_xml::escape::escape;
use turnwire_competition::tournament::{Standings, Tournament};
use turnwire_core::{Picture, printable};
use turnwire_referee::ArenaError;
use turnwire_store::{Selection, Store, StoredGame};

use crate::assets;
use crate::bundle::bundle;
use crate::frames::{AnyFrameBuilder, FrameBuilder};
use crate::responses::{
    BoardLayout, ExportedData, ExportedReplay, GameSummary, GameUpdate, StandingsView, to_json,
};

/// Writes `index.html`, with `standings`, and a replay of each game that counts in them.
pub fn export<G: Picture>(
    tournament: &mut Tournament<'_>,
    standings: &Standings,
    folder: &Path,
) -> Result<(), ArenaError> {
    let new_frame_builder = || -> Box<dyn AnyFrameBuilder> { Box::new(FrameBuilder::<G>::new()) };
    write_site(tournament, standings, folder, &BoardLayout::of::<G>(), new_frame_builder)
}

/// The part of [`export`] that is the same for every game, and so is compiled only once.
fn write_site(
    tournament: &mut Tournament<'_>,
    standings: &Standings,
    folder: &Path,
    layout: &BoardLayout,
    new_frame_builder: fn() -> Box<dyn AnyFrameBuilder>,
) -> Result<(), ArenaError> {
    std::fs::create_dir_all(folder).map_err(ArenaError::file(folder))?;
    for name in ["style.css", "icon.svg"] {
        write_file(folder, name, assets::text(name).expect("the asset is built in"))?;
    }
    write_file(folder, "turnwire.js", &script())?;

    let name = standings.tournament_name();
    let tournament_id = tournament.id();
    let store = tournament.store();
    let listed_games = list_games(store, tournament_id)?;
    for listed in &listed_games {
        // The list has the games without their messages.
        let Some(game) = store.game(listed.id)? else { continue };
        let replay = ExportedReplay { layout, game: whole_game(&game, new_frame_builder()) };
        let data = ExportedData::Replay { packed: compress(&to_json(&replay)) };
        let html = html_page(&format!("Game {}, {name}", game.id), &data);
        write_file(folder, &format!("game-{}.html", game.id), &html)?;
    }

    let index = ExportedData::Index {
        standings: StandingsView::new(standings),
        games: listed_games.iter().map(GameSummary::of_stored).collect(),
    };
    write_file(folder, "index.html", &html_page(name, &index))
}

fn write_file(folder: &Path, name: &str, text: &str) -> Result<(), ArenaError> {
    let path = folder.join(name);
    std::fs::write(&path, text).map_err(ArenaError::file(&path))
}

fn script() -> String {
    bundle("exported.js", assets::text).expect("a test bundles the same built-in files")
}

/// The tournament's games, the newest first. A tournament has no id until it has run.
fn list_games(store: &mut Store, tournament: Option<i64>) -> Result<Vec<StoredGame>, ArenaError> {
    if tournament.is_none() {
        return Ok(Vec::new());
    }
    store.newest(&Selection { tournament, ..Selection::default() }, u32::MAX)
}

fn whole_game(game: &StoredGame, mut builder: Box<dyn AnyFrameBuilder>) -> GameUpdate {
    let exchanges = &game.record.exchanges;
    let frames = exchanges.iter().flat_map(|exchange| builder.views(exchange)).collect();
    GameUpdate { summary: GameSummary::of_stored(game), frames }
}

/// Gzip, and then Base64. A game's messages are much alike, and shrink to a twentieth.
fn compress(text: &str) -> String {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(text.as_bytes()).expect("writing to memory cannot fail");
    let compressed = encoder.finish().expect("writing to memory cannot fail");
    BASE64_STANDARD.encode(compressed)
}

fn html_page(title: &str, data: &ExportedData<'_>) -> String {
    let title = escape(printable(title));
    // A `</script>` in the data would end its element. JSON can have a `<` only inside a string,
    // where this escape means the same.
    let data = to_json(data).replace('<', "\\u003c");
    format!(include_str!("../assets/exported.html"), title = title, data = data)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_built_in_modules_can_be_bundled() {
        assert!(script().contains("class Viewer"));
    }
}

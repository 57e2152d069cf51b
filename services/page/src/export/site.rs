//! Writes a tournament's standings and replays as a static site.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use quick_xml::escape::escape;
use tokio_util::sync::CancellationToken;
use turnwire_competition::tournament::Standings;
use turnwire_core::printable;
use turnwire_referee::ArenaError;
use turnwire_store::{Store, StoredGame};

use super::privacy::Privacy;
use super::replays::ReplayPacker;
use crate::assets;
use crate::bundle::bundle;
use crate::responses::{
    ExportedData, GameSummary, GameUpdate, IndexedGame, StandingsView, to_json,
};

/// Writes `index.html`, with `standings`, and a replay of each game that counts in them. If
/// the standings have pseudonyms, the site shows only those. At `stop`, it leaves the old index.
pub fn export_site(
    standings: &Standings,
    store: &mut Store,
    packer: &ReplayPacker,
    hides_output: bool,
    folder: &Path,
    stop: &CancellationToken,
) -> Result<(), ArenaError> {
    fs::create_dir_all(folder).map_err(ArenaError::file(folder))?;
    for name in ["style.css", "icon.svg"] {
        write_file(folder, name, assets::text(name).expect("the asset is built in"))?;
    }
    write_file(folder, "turnwire.js", &script())?;

    let name = standings.tournament_name();
    let privacy = &Privacy { hides_output, pseudonyms: standings.pseudonyms() };
    let mut games = Vec::new();
    let mut numbers = HashSet::new();
    for (&id, position) in standings.counted_games().iter().zip(1..) {
        if stop.is_cancelled() {
            return Err(ArenaError::Interrupted);
        }
        let Some(mut game) = store.game(id)? else { continue };
        privacy.apply(&mut game.record);
        if privacy.pseudonyms.is_some() {
            game.id = position;
        }
        games.push(IndexedGame::of(&game));
        numbers.insert(game.id);

        let data = ExportedData::Replay { packed: packer.pack(whole_game(&game, packer, privacy)) };
        let page = html_page(&format!("Game {}, {name}", game.id), &data);
        write_file(folder, &replay_file(game.id), &page)?;
    }

    let public_standings = standings.to_public();
    let view = Box::new(StandingsView::new(&public_standings));
    let index = ExportedData::Index { standings: view, games };
    write_file(folder, "index.html", &html_page(name, &index))?;
    remove_other_replays(folder, &numbers).map_err(ArenaError::file(folder))
}

fn replay_file(id: i64) -> String {
    format!("game-{id}.html")
}

/// Removes the replays of an earlier export that no longer count.
fn remove_other_replays(folder: &Path, counted: &HashSet<i64>) -> std::io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        let number = name.trim_start_matches("game-").trim_end_matches(".html");
        if let Ok(id) = number.parse()
            && name == replay_file(id)
            && !counted.contains(&id)
        {
            fs::remove_file(folder.join(name))?;
        }
    }
    Ok(())
}

fn write_file(folder: &Path, name: &str, text: &str) -> Result<(), ArenaError> {
    let path = folder.join(name);
    fs::write(&path, text).map_err(ArenaError::file(&path))
}

fn script() -> String {
    bundle("exported.js", assets::text).expect("a test bundles the same built-in files")
}

fn whole_game(game: &StoredGame, packer: &ReplayPacker, privacy: &Privacy<'_>) -> GameUpdate {
    let mut builder = (packer.new_frame_builder)();
    let mut frames = Vec::new();
    for exchange in &game.record.exchanges {
        frames.extend(match privacy.pseudonyms {
            Some(_) => builder.views_without_messages(exchange),
            None => builder.views(exchange),
        });
    }
    GameUpdate { summary: GameSummary::of_stored(game), frames }
}

fn html_page(title: &str, data: &ExportedData) -> String {
    let title = escape(printable(title));
    // A `</script>` in the data would end its element. JSON can have a `<` only inside a string,
    // where this escape means the same.
    let data = to_json(data).replace('<', "\\u003c");
    format!(include_str!("../../assets/exported.html"), title = title, data = data)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_built_in_modules_can_be_bundled() {
        assert!(script().contains("class Viewer"));
    }
}

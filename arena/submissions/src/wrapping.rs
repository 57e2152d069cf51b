//! Finds a submission's own folder, inside the folders and zip files that wrap it.

use std::fs;
use std::path::{Path, PathBuf};

use crate::allowance::Allowance;
use crate::error::Unusable;
use crate::folder::{is_real_folder, visible_entries};
use crate::zip_file::{is_zip, unpack};

const MAX_WRAPPERS: usize = 16;

/// The folder, at or below `outermost`, in which the `commands` are meant to run. A zip file that
/// is alone in its folder is unpacked, into a new folder in `scratch`.
pub(crate) fn find_own_folder(
    outermost: &Path,
    commands: &[&str],
    scratch: &Path,
    allowance: &mut Allowance,
) -> Result<PathBuf, Unusable> {
    let mut candidates = vec![outermost.to_owned()];
    for depth in 0..MAX_WRAPPERS {
        match visible_entries(&candidates[candidates.len() - 1])?.as_slice() {
            [] => return Err(Unusable::Empty),
            [only] if is_real_folder(only) => candidates.push(only.clone()),
            [only] if is_zip(only) && !only.is_symlink() => {
                let unpacked = scratch.join(format!("zip-{depth}"));
                fs::create_dir(&unpacked)?;
                unpack(only, &unpacked, allowance)?;
                candidates = vec![unpacked];
            }
            _ => break,
        }
    }

    // A lone `src` is no wrapper if a command names it. Of equals, `max_by_key` takes the last.
    let named_paths = |folder: &PathBuf| -> usize {
        commands.iter().map(|command| count_named_paths(command, folder)).sum()
    };
    Ok(candidates.into_iter().max_by_key(named_paths).expect("there is always one"))
}

/// How many words of `command` name something in `folder`.
fn count_named_paths(command: &str, folder: &Path) -> usize {
    let words = command.split(|character| " \t\n'\"=:;&|()".contains(character));
    let mut count = 0;
    for (position, word) in words.filter(|word| !word.is_empty()).enumerate() {
        // `src/*.java` names `src`, and so does the module `src.player`.
        let path = word.split('*').next().unwrap_or_default();
        let package = path.split('.').next().unwrap_or_default();
        let is_there = |name: &str| {
            let is_relative = name.contains(char::is_alphanumeric) && !name.starts_with('/');
            // The first word is a program, which no folder can be.
            is_relative
                && if position == 0 {
                    folder.join(name).is_file()
                } else {
                    folder.join(name).exists()
                }
        };
        if is_there(path) || is_there(package) {
            count += 1;
        }
    }
    count
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Where `command` runs, in a submission that has only this file.
    fn own_folder(file: &str, command: &str) -> String {
        let root = tempfile::tempdir().unwrap();
        let file = root.path().join(file);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, "").unwrap();

        let allowance = &mut Allowance::for_submission();
        let found = find_own_folder(root.path(), &[command], root.path(), allowance).unwrap();
        found.strip_prefix(root.path()).unwrap().display().to_string()
    }

    #[test]
    fn a_lone_folder_is_a_wrapper_unless_a_command_names_it() {
        assert_eq!(own_folder("hw/ada/player.py", "python3 player.py"), "hw/ada");
        assert_eq!(own_folder("player/player.py", "python3 player.py"), "player");
        assert_eq!(own_folder("player/Makefile", "./player"), "player");
        assert_eq!(own_folder("hw/src/Player.java", "javac src/*.java"), "hw");
        assert_eq!(own_folder("hw/src/Player.java", "java -cp .:src Player"), "hw");
        assert_eq!(own_folder("bot/main.py", "python3 -m bot.main"), "");
    }
}

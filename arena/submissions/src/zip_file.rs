//! Unpacks a zip file that anyone may have made.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Component, Path, PathBuf};

use zip::ZipArchive;

use crate::allowance::Allowance;
use crate::error::Unusable;
use crate::folder::{create_file, create_link, is_clutter};

/// No system takes a longer path, nor a longer target for a link.
const MAX_PATH_BYTES: usize = 4096;

type Archive = ZipArchive<BufReader<File>>;

/// One entry of the zip file that is to be written.
struct Member {
    index: usize,
    /// This has no `..` and no root.
    path: PathBuf,
    kind: Kind,
}

enum Kind {
    Folder,
    File { size: u64 },
    Link,
}

impl Member {
    /// Adds its name to an error of the system, which does not say what file it is about.
    fn name_in(&self, error: Unusable) -> Unusable {
        let Unusable::Files(cause) = error else { return error };
        Unusable::CannotCreate { name: self.path.display().to_string(), cause }
    }
}

pub(crate) fn is_zip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
        && path.is_file()
}

/// Unpacks `zip` into the empty folder `target`. Every name and size is checked before anything is
/// written.
pub(crate) fn unpack(zip: &Path, target: &Path, allowance: &mut Allowance) -> Result<(), Unusable> {
    let mut archive = ZipArchive::new(BufReader::new(File::open(zip)?))?;
    let mut members = list_members(&archive, allowance)?;
    // Links come last, so that no file is written through one.
    members.sort_by_key(|member| matches!(member.kind, Kind::Link));
    for member in members {
        write_member(&mut archive, &member, target).map_err(|error| member.name_in(error))?;
    }
    Ok(())
}

fn list_members(archive: &Archive, allowance: &mut Allowance) -> Result<Vec<Member>, Unusable> {
    let mut members = Vec::new();
    let mut folders = HashSet::new();
    for index in 0..archive.len() {
        let entry = archive.by_index_data(index)?;
        // macOS writes its names in UTF-8, and does not say so.
        let name = match std::str::from_utf8(entry.name_raw()) {
            Ok(name) => name.to_owned(),
            Err(_) => entry.name()?.into_owned(),
        };
        let path = safe_path(&name)?;
        if path.iter().any(is_clutter) {
            continue;
        }

        allowance.add_entry(entry.size())?;
        for folder in path.ancestors().skip(1) {
            if !folders.insert(folder.to_owned()) {
                break;
            }
            allowance.add_entry(folder.as_os_str().len() as u64)?;
        }

        let kind = if entry.is_dir() {
            Kind::Folder
        } else if entry.is_symlink() {
            Kind::Link
        } else {
            Kind::File { size: entry.size() }
        };
        members.push(Member { index, path, kind });
    }
    Ok(members)
}

/// The relative path that `name` stands for. Windows' own archiver separates folders with `\`.
fn safe_path(name: &str) -> Result<PathBuf, Unusable> {
    if name.len() > MAX_PATH_BYTES {
        return Err(Unusable::DamagedZip("a file's name is too long".to_owned()));
    }
    let leads_out = || Unusable::PathLeadsOut(name.to_owned());
    let has_drive = name.as_bytes().get(1) == Some(&b':');
    if has_drive {
        return Err(leads_out());
    }

    let mut path = PathBuf::new();
    for component in Path::new(&name.replace('\\', "/")).components() {
        match component {
            Component::Normal(part) => path.push(part),
            Component::CurDir => {}
            _ => return Err(leads_out()),
        }
    }
    Ok(path)
}

fn write_member(archive: &mut Archive, member: &Member, target: &Path) -> Result<(), Unusable> {
    let path = target.join(&member.path);
    let is_below_link = || member.path.ancestors().any(|part| target.join(part).is_symlink());
    if matches!(member.kind, Kind::Link) && is_below_link() {
        return Err(Unusable::PathLeadsOut(member.path.display().to_string()));
    }
    fs::create_dir_all(path.parent().unwrap_or(target))?;

    match member.kind {
        Kind::Folder => fs::create_dir_all(path)?,
        Kind::File { size } => {
            // The stated size may be a lie.
            let mut content = archive.by_index(member.index)?.take(size + 1);
            let written = io::copy(&mut content, &mut create_file(&path)?).map_err(as_damage)?;
            if written > size {
                return Err(Unusable::DamagedZip("a file is larger than it says".to_owned()));
            }
        }
        Kind::Link => {
            let content = archive.by_index(member.index)?.take(MAX_PATH_BYTES as u64);
            let link_target = io::read_to_string(content).map_err(as_damage)?;
            create_link(Path::new(&link_target), &path)?;
        }
    }
    Ok(())
}

/// An error that the system did not report comes from the zip's own data.
fn as_damage(error: io::Error) -> Unusable {
    match error.raw_os_error() {
        Some(_) => Unusable::Files(error),
        None => Unusable::DamagedZip(error.to_string()),
    }
}

#[cfg(test)]
mod tests {
    use std::io::{Cursor, Write};

    use proptest::prelude::*;
    use turnwire_core::testing::seeded_cases;
    use zip::ZipWriter;
    use zip::write::SimpleFileOptions;

    use super::*;

    /// A zip file in which each name is a file, or else a link to the second text.
    fn zip_of(members: &[(String, Option<String>)]) -> Vec<u8> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, link_target) in members {
            let options = SimpleFileOptions::default();
            // The writer refuses a name that it has had before.
            _ = match link_target {
                Some(link_target) => zip.add_symlink(name, link_target, options),
                None => zip.start_file(name, options).map(|()| zip.write_all(b"text").unwrap()),
            };
        }
        zip.finish().unwrap().into_inner()
    }

    /// Unpacks `bytes`, and returns how many things then lie outside the target.
    fn count_escapes(bytes: &[u8]) -> usize {
        let root = tempfile::tempdir().unwrap();
        let target = root.path().join("1/2/3/4/target");
        fs::create_dir_all(&target).unwrap();
        let zip = tempfile::NamedTempFile::new().unwrap();
        fs::write(&zip, bytes).unwrap();

        _ = unpack(zip.path(), &target, &mut Allowance::for_submission());
        let all = walkdir::WalkDir::new(root.path()).into_iter().flatten();
        all.filter(|found| !found.path().starts_with(&target) && !target.starts_with(found.path()))
            .count()
    }

    proptest! {
        #![proptest_config(seeded_cases(200))]

        #[test]
        fn no_name_link_or_damage_writes_outside_the_target(
            members in prop::collection::vec(
                (r"(a|b|\.\.)([/\\](a|b)){0,2}", prop::option::of(r"\.\.|a|\.")),
                1..5,
            ),
            damage in prop::option::of(any::<(prop::sample::Index, u8)>()),
        ) {
            let mut bytes = zip_of(&members);
            if let Some((place, byte)) = damage {
                *place.get_mut(&mut bytes) = byte;
            }
            prop_assert_eq!(count_escapes(&bytes), 0);
        }
    }

    #[test]
    fn an_entry_that_cannot_be_created_is_named() {
        // No system lets one name be both a file and a folder.
        let zip = tempfile::NamedTempFile::new().unwrap();
        fs::write(&zip, zip_of(&[("notes/a.txt".into(), None), ("notes".into(), None)])).unwrap();
        let target = tempfile::tempdir().unwrap();

        let error =
            unpack(zip.path(), target.path(), &mut Allowance::for_submission()).unwrap_err();
        assert!(
            error.to_string().starts_with("'notes' in the zip file cannot be created"),
            "{error}"
        );
        assert!(!error.is_our_fault());
    }

    #[test]
    fn a_name_must_be_relative_and_never_climb() {
        assert_eq!(safe_path(r".\src\Zoë.java").unwrap(), Path::new("src/Zoë.java"));
        for name in ["../x", "a/../../x", "/etc/x", r"..\x", r"C:\x", r"\\host\x"] {
            assert!(matches!(safe_path(name), Err(Unusable::PathLeadsOut(_))), "{name}");
        }
    }
}

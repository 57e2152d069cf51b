//! Makes a user's text safe to use in a file's name.

/// How many characters of a name are kept.
const MAX_NAME_LENGTH: usize = 48;

/// `name` as part of a file's name. The result cannot lead out of its folder. If the name had to be
/// changed, its checksum is added, so that different names still give different files.
pub fn file_name(name: &str) -> String {
    let safe_name: String = name.chars().take(MAX_NAME_LENGTH).map(safe_character).collect();
    if safe_name == name {
        return safe_name;
    }
    let checksum = crc32fast::hash(name.as_bytes());
    format!("{safe_name}-{checksum:08x}")
}

fn safe_character(character: char) -> char {
    if character.is_alphanumeric() || character == '-' { character } else { '_' }
}

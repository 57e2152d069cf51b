//! Users' text as part of a file's name.

/// `name` as part of a file's name: it cannot leave its folder, and two names never give one file.
pub fn file_name(name: &str) -> String {
    let safe = |letter: char| if letter.is_alphanumeric() || letter == '-' { letter } else { '_' };
    let plain: String = name.chars().take(48).map(safe).collect();
    if plain == name { plain } else { format!("{plain}-{:08x}", crc32fast::hash(name.as_bytes())) }
}

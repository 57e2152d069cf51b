//! The secret that a gRPC caller presents.

use std::fmt;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use subtle::ConstantTimeEq;
use turnwire_core::{NotText, printable, read_at_most, read_text};

const MAX_FILE_BYTES: u64 = 4096;
const SCHEME: &str = "Bearer";

/// A secret that travels in the header `authorization: Bearer TOKEN`.
///
/// It comes only from a file, since other programs can read our arguments and inherit our variables.
#[derive(Clone)]
pub struct Token(String);

/// Why a file gives no token.
#[derive(Debug, thiserror::Error)]
#[error("{}: {problem}", printable(&path.to_string_lossy()))]
pub struct TokenError {
    path: PathBuf,
    problem: Problem,
}

#[derive(Debug, thiserror::Error)]
enum Problem {
    #[error("the token cannot be read: {0}")]
    Unreadable(#[from] io::Error),
    #[error(transparent)]
    NotText(#[from] NotText),
    #[error("a token's file has at most {MAX_FILE_BYTES} bytes")]
    TooLarge,
    #[error("a token is one word of ASCII, such as `openssl rand -hex 32` prints")]
    NotOneWord,
}

impl Token {
    /// Reads the token in the file at `path`. Spaces and line ends around it do not count.
    pub fn read(path: &Path) -> Result<Self, TokenError> {
        Self::read_word(path).map_err(|problem| TokenError { path: path.to_owned(), problem })
    }

    fn read_word(path: &Path) -> Result<Self, Problem> {
        let bytes = read_at_most(File::open(path)?, MAX_FILE_BYTES)?.ok_or(Problem::TooLarge)?;
        let text = read_text(&bytes)?;
        let word = text.trim();
        if word.is_empty() || !word.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(Problem::NotOneWord);
        }
        Ok(Self(word.to_owned()))
    }

    /// The value of the header that presents it.
    pub fn to_header(&self) -> String {
        format!("{SCHEME} {}", self.0)
    }

    /// Whether `header` presents it. The time that this takes does not tell how much is right.
    pub fn is_in_header(&self, header: &str) -> bool {
        let Some((scheme, presented)) = header.split_once(' ') else { return false };
        let is_equal = presented.trim().as_bytes().ct_eq(self.0.as_bytes());
        scheme.eq_ignore_ascii_case(SCHEME) && bool::from(is_equal)
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Token(secret)")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(content: &[u8]) -> Result<Token, String> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, content).unwrap();
        Token::read(file.path()).map_err(|error| error.to_string())
    }

    #[test]
    fn a_token_is_the_same_however_its_file_was_saved() {
        let utf_16 = b"\xff\xfea\x00b\x00c\x00\r\x00\n\x00";
        for content in [&b"abc"[..], b"abc\n", b" abc \r\n\r\n", b"\xef\xbb\xbfabc\r\n", utf_16] {
            assert_eq!(read(content).unwrap().to_header(), "Bearer abc");
        }
    }

    #[test]
    fn a_file_that_is_not_one_word_is_refused_without_showing_it() {
        for content in ["", "\n", "hunter two", "hunter\ntwo", "hunteré", &"hunter".repeat(999)] {
            let error = read(content.as_bytes()).unwrap_err();
            assert!(error.contains("a token") && !error.contains("hunter"), "{error}");
        }
    }

    #[test]
    fn only_the_whole_token_is_accepted() {
        let token = read(b"abc").unwrap();
        assert!(token.is_in_header("Bearer abc") && token.is_in_header("bearer  abc"));
        for wrong in ["", "abc", "Bearer ", "Bearer ab", "Bearer abcd", "Bearer ABC", "Basic abc"] {
            assert!(!token.is_in_header(wrong), "{wrong}");
        }
    }
}

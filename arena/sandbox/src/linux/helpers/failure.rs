//! Adds to a system call's error what the call was for.

use std::fmt::Display;
use std::io;

pub trait ErrorContext<T> {
    /// Turns an error into "cannot `action`: the error".
    fn or_cannot(self, action: impl Display) -> io::Result<T>;
}

impl<T, E: Display> ErrorContext<T> for Result<T, E> {
    fn or_cannot(self, action: impl Display) -> io::Result<T> {
        self.map_err(|error| io::Error::other(format!("cannot {action}: {error}")))
    }
}

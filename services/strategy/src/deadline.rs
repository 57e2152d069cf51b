//! The deadline that a caller gives in its `grpc-timeout` header.

use std::time::{Duration, Instant};

use tonic::Request;

/// The margin is a tenth of the caller's time, but no more than this.
const MAX_MARGIN: Duration = Duration::from_millis(100);
/// gRPC allows eight digits of hours, which are too many to add to an instant on some systems.
const MAX_TIMEOUT: Duration = Duration::from_secs(365 * 24 * 3600);

/// When a caller stops waiting.
#[derive(Clone, Copy, Debug)]
pub struct Deadline {
    pub(crate) at: Instant,
    /// The time that a response needs to reach the caller.
    margin: Duration,
}

impl Deadline {
    /// The deadline of `request`, if it has one.
    pub fn of<Message>(request: &Request<Message>) -> Option<Self> {
        let header = request.metadata().get("grpc-timeout")?;
        let timeout = parse_timeout(header.to_str().ok()?)?.min(MAX_TIMEOUT);
        Some(Self { at: Instant::now() + timeout, margin: (timeout / 10).min(MAX_MARGIN) })
    }

    /// When even an engine that ignores its budget must answer.
    pub(crate) fn answer_by(self) -> Instant {
        self.at - self.margin
    }

    /// How long an engine may think from now. It has one more margin in which to stop.
    pub(crate) fn time_to_think(self) -> Duration {
        (self.answer_by() - self.margin).saturating_duration_since(Instant::now())
    }
}

/// Reads a number and the letter of its unit, such as `250m`.
fn parse_timeout(text: &str) -> Option<Duration> {
    let (number, unit) = text.split_at_checked(text.len().checked_sub(1)?)?;
    let unit = match unit {
        "H" => Duration::from_secs(3600),
        "M" => Duration::from_secs(60),
        "S" => Duration::from_secs(1),
        "m" => Duration::from_millis(1),
        "u" => Duration::from_micros(1),
        "n" => Duration::from_nanos(1),
        _ => return None,
    };
    unit.checked_mul(number.parse().ok()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_timeout_is_read_as_tonic_writes_it_in_every_unit() {
        for power in 0..=17 {
            let timeout =
                Duration::from_nanos(36) * 10_u32.pow(power / 2) * 10_u32.pow(power.div_ceil(2));
            let mut request = Request::new(());
            request.set_timeout(timeout);
            let header = request.metadata().get("grpc-timeout").unwrap().to_str().unwrap();
            assert_eq!(parse_timeout(header), Some(timeout), "{header}");
        }
        assert_eq!(parse_timeout("2H"), Some(Duration::from_secs(7200)));
    }

    #[test]
    fn a_malformed_timeout_is_no_deadline() {
        for text in ["", "S", "5", "5s", "-1S", "1.5S", "99999999999H", "é"] {
            assert_eq!(parse_timeout(text), None, "{text}");
        }
    }
}

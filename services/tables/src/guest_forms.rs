//! Remembers which form of XML the guests from each machine can read.

use std::collections::HashSet;
use std::net::IpAddr;

use parking_lot::Mutex;
use turnwire_core::Form;

/// Far more machines than a class has. When it is reached, all addresses are forgotten.
const MAX_ADDRESSES: usize = 4096;

/// The form that the last guest from each address needed.
///
/// A guest that crashes on its first message has given no name, so only its address can tell us
/// that it has dialled again.
#[derive(Default)]
pub struct GuestForms {
    needs_compact: Mutex<HashSet<IpAddr>>,
}

impl GuestForms {
    /// The form to try first with a guest from `address`.
    pub(crate) fn form_for(&self, address: IpAddr) -> Form {
        if self.needs_compact.lock().contains(&address) { Form::Compact } else { Form::Spaced }
    }

    pub(crate) fn remember(&self, address: IpAddr, form: Form) {
        let mut needs_compact = self.needs_compact.lock();
        if needs_compact.len() >= MAX_ADDRESSES {
            needs_compact.clear();
        }
        match form {
            Form::Compact => needs_compact.insert(address),
            Form::Spaced => needs_compact.remove(&address),
        };
    }
}

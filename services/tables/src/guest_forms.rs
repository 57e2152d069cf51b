//! The form that each machine's guests read. A guest that crashes on its first message has given no
//! name, so its address is all that can tell us that it has dialled again.

use std::collections::HashSet;
use std::net::IpAddr;

use parking_lot::Mutex;
use turnwire_core::Form;

/// Far more machines than a class has. Past it, all are forgotten.
const MOST_ADDRESSES: usize = 4096;

/// The addresses whose last guest needed the compact form.
#[derive(Default)]
pub struct GuestForms(Mutex<HashSet<IpAddr>>);

impl GuestForms {
    pub(crate) fn of(&self, address: IpAddr) -> Form {
        if self.0.lock().contains(&address) { Form::Compact } else { Form::Spaced }
    }

    pub(crate) fn remember(&self, address: IpAddr, form: Form) {
        let mut compact = self.0.lock();
        if compact.len() >= MOST_ADDRESSES {
            compact.clear();
        }
        match form {
            Form::Compact => compact.insert(address),
            Form::Spaced => compact.remove(&address),
        };
    }
}

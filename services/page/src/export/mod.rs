//! Pages that are written as files, and work from any web server and from the disk.

mod feedback;
mod feedback_report;
mod privacy;
mod replays;
mod site;

pub use feedback::feedback_page;
pub use replays::ReplayPacker;
pub use site::export_site;

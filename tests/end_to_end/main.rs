//! Real processes and real sockets. Tests that need `../shared`, Racket or Python are ignored by
//! default, and so are those named `long_`, which `.ci/full` runs.

mod check;
mod command;
#[cfg(unix)]
mod faults;
mod gateway;
mod grpc;
mod harness;
#[cfg(unix)]
mod lifecycle;
mod load;
#[cfg(target_os = "linux")]
mod memory;
mod oracle;
mod page;
mod referee;
mod support;
mod tables;
mod tablut;
#[cfg(target_os = "linux")]
mod tournament;

//! Real processes and real sockets. Tests that need `../shared`, Racket or Python are ignored by
//! default, and so are those named `long_`, which `.ci/full` runs.

#![cfg(feature = "cli")]

mod administrators;
mod check;
mod command;
mod engine_options;
#[cfg(unix)]
mod faults;
#[cfg(target_os = "linux")]
mod forms;
mod gateway;
mod grpc;
mod harness;
#[cfg(target_os = "linux")]
mod history;
#[cfg(target_os = "linux")]
mod input;
#[cfg(unix)]
mod lifecycle;
mod load;
#[cfg(unix)]
mod matches;
#[cfg(target_os = "linux")]
mod memory;
mod openings;
mod oracle;
mod page;
#[cfg(target_os = "linux")]
mod play;
#[cfg(target_os = "linux")]
mod programs;
mod referee;
mod released_api;
mod strength;
mod support;
mod tables;
mod tablut;
#[cfg(target_os = "linux")]
mod tournament;
mod training;

//! Real processes and real sockets. Tests that need `../shared`, Racket or Python are ignored by
//! default, and so are those named `long_`, which `.ci/full` runs.

#![cfg(feature = "cli")]

#[cfg(target_os = "linux")]
mod abuse;
mod administrators;
mod analysis;
#[cfg(target_os = "linux")]
mod cancellation;
mod check;
mod command;
mod contract;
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
#[cfg(target_os = "linux")]
mod listeners;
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
#[cfg(target_os = "linux")]
mod results;
mod security;
mod shards;
#[cfg(target_os = "linux")]
mod signals;
#[cfg(target_os = "linux")]
mod soak;
#[cfg(target_os = "linux")]
mod store;
mod strength;
mod support;
mod tables;
mod tablut;
#[cfg(target_os = "linux")]
mod tournament;
mod training;

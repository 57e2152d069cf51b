//! Builds the `turnwire` command for the wheel.
//!
//! maturin puts a module or a program in a wheel, and not both. The command cannot live in the module,
//! since the sandbox starts it again by its own path, which would then be Python's.

use std::env::{var, var_os};
use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Names a command that is already built, which saves building it again.
const PREBUILT_VARIABLE: &str = "TURNWIRE_PREBUILT_COMMAND";

fn main() -> Result<(), Box<dyn Error>> {
    pyo3_build_config::add_extension_module_link_args();
    if !cfg!(feature = "command") {
        println!("cargo::rerun-if-changed=build.rs");
        return Ok(());
    }

    // Only the inner Cargo knows whether the command is up to date, so this always runs again.
    let out = PathBuf::from(var("OUT_DIR")?);
    println!("cargo::rerun-if-changed={}", out.join("a file that is never made").display());

    let is_for_windows = var("CARGO_CFG_TARGET_OS")? == "windows";
    let file_name = if is_for_windows { "turnwire.exe" } else { "turnwire" };
    let built = match var_os(PREBUILT_VARIABLE) {
        Some(path) => PathBuf::from(path),
        None => build_command(&out.join("target"))?.join(file_name),
    };
    std::fs::copy(built, out.join(file_name))?;
    Ok(())
}

/// Returns the folder of the command. The outer Cargo has its own folder locked.
fn build_command(target_folder: &Path) -> Result<PathBuf, Box<dyn Error>> {
    let target = var("TARGET")?;
    let status = Command::new(var("CARGO")?)
        .args(["build", "--release", "--locked", "--package=turnwire", "--bin=turnwire"])
        .args(["--target", &target, "--target-dir"])
        .arg(target_folder)
        .status()?;
    if !status.success() {
        return Err("the command `turnwire` could not be built".into());
    }
    Ok(target_folder.join(target).join("release"))
}

//! Limits the files, ports and signals that this process and its descendants can use.

use std::io;

use landlock::{
    ABI, Access, AccessFs, AccessNet, NetPort, Ruleset, RulesetAttr, RulesetCreatedAttr,
    RulesetError, RulesetStatus, Scope, path_beneath_rules,
};

use super::failure::ErrorContext;
use super::mounts::DEVICES;
use crate::SeatPorts;
use crate::linux::protocol::Confinement;

/// The newest version that we use. An older kernel enforces as much of it as it can.
const VERSION: ABI = ABI::V6;

pub fn enforce(confinement: &Confinement) -> io::Result<()> {
    let status = apply_rules(confinement).or_cannot("apply Landlock's rules")?;
    if status == RulesetStatus::NotEnforced {
        return Err(io::Error::other("the kernel does not offer it, or the container forbids it"));
    }
    Ok(())
}

fn apply_rules(confinement: &Confinement) -> Result<RulesetStatus, RulesetError> {
    let read = AccessFs::from_read(VERSION);
    let everything = AccessFs::from_all(VERSION);
    let mut rules = Ruleset::default()
        .handle_access(everything)?
        .handle_access(AccessNet::from_all(VERSION))?
        .scope(Scope::from_all(VERSION))?
        .create()?
        .add_rules(path_beneath_rules(&confinement.shared.paths, read))?
        // Runtimes read about themselves there, and Landlock cannot single out `/proc/self`.
        .add_rules(path_beneath_rules(["/proc"], AccessFs::ReadFile | AccessFs::ReadDir))?
        .add_rules(path_beneath_rules(DEVICES, AccessFs::ReadFile | AccessFs::WriteFile))?
        .add_rules(path_beneath_rules([&confinement.workspace], everything))?;

    let (ports, access) = match &confinement.ports {
        SeatPorts::Dials(ports) => (ports, AccessNet::ConnectTcp),
        SeatPorts::Listens(ports) => (ports, AccessNet::BindTcp),
    };
    for &port in ports {
        rules = rules.add_rule(NetPort::new(port, access))?;
    }
    Ok(rules.restrict_self()?.ruleset)
}

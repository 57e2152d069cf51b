//! Says what a sandbox ensures on this machine, and what it does not.

use landlock::{AccessNet, CompatLevel, Compatible, Ruleset, RulesetAttr, Scope};

use crate::linux::protocol::Method;
use crate::{Guarantee, Limits};

/// How the cores suffice for the players that are seated at once.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CoreSupply {
    /// Every player has its own.
    ForAllSeats,
    /// Some players have to be paused while others think.
    ForThoseToMove,
}

pub fn list(
    method: Method,
    has_own_user: bool,
    limits: Limits,
    cores: CoreSupply,
) -> Vec<Guarantee> {
    let mut list = vec![
        holds("it sees the system and a fresh copy of its folder, and no rival, store or home"),
        holds(&format!("it has {limits}")),
        holds(match cores {
            CoreSupply::ForAllSeats => "it has its cores to itself, however many threads it starts",
            CoreSupply::ForThoseToMove => {
                "it is paused between its turns, so that the player to move has its cores to itself"
            }
        }),
    ];
    match method {
        Method::Namespaces => {
            list.push(holds("it has a network of its own, which leads only to its seat"));
            list.push(holds("it can neither see nor signal any other process"));
        }
        Method::Landlock => list.extend(landlock_guarantees(has_own_user)),
    }
    list
}

fn landlock_guarantees(has_own_user: bool) -> Vec<Guarantee> {
    let strict = || Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    let limits_ports = strict().handle_access(AccessNet::ConnectTcp).is_ok();
    let limits_signals = has_own_user || strict().scope(Scope::Signal).is_ok();

    let ports = if limits_ports {
        holds("it can use no port but its seat's")
    } else {
        fails("it can use any TCP port, since the kernel is older than 6.7")
    };
    let signals = if limits_signals {
        holds("it can signal no other process")
    } else {
        fails("it can signal your other processes, since the kernel is older than 6.12")
    };
    vec![
        ports,
        signals,
        fails("it has no network of its own, so it can dial its seat's port on other hosts too"),
        fails("it can list the other processes, with their command lines"),
    ]
}

fn holds(description: &str) -> Guarantee {
    Guarantee { is_in_force: true, description: description.to_owned() }
}

fn fails(description: &str) -> Guarantee {
    Guarantee { is_in_force: false, description: description.to_owned() }
}

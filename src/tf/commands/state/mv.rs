//! `state mv`.

use std::sync::Arc;

use itertools::Itertools;

use super::{DRY_RUN, EDITING, matching, open_to_edit, open_with_backup, parse_target};
use crate::addr::{InstanceAddr, ModuleAddr, Target};
use crate::state::{Instance, State};
use crate::tf::flags::{Args, Command, Flag};
use crate::tf::folder::backend;
use crate::tf::options::{LOCKING, VARIABLES};
use crate::tf::session::{Fallible, Outcome, Session, error, refuse};

pub const MV: Command = Command {
    name: "state mv",
    operands: "SOURCE DESTINATION",
    example: "libvirt_domain.vm libvirt_domain.web",
    about: "Give an instance, a resource or a module another address",
    flags: &[
        DRY_RUN,
        EDITING,
        &[
            Flag::text("state-out=PATH", "Move it into this other state file."),
            Flag::text("backup-out=PATH", "Keep that file's previous state here."),
        ],
        LOCKING,
        VARIABLES,
    ],
    run,
};

/// What is reported as one move, and each instance that it carries.
struct Move {
    from: Target,
    to: Target,
    instances: Vec<(InstanceAddr, InstanceAddr)>,
}

fn run(session: &mut Session<'_>, args: &Args) -> Outcome {
    let [from, to] = &args.operands[..] else {
        return error(
            "Required argument missing",
            "Exactly two arguments expected: the source and destination addresses.",
        );
    };
    let mut source = open_to_edit(session, args, "state-mv")?;
    let other_file = args
        .text("state-out")
        .filter(|&path| Some(path) != args.text("state"));
    let other = other_file.map(|path| {
        let store = backend::plain_files(session).store_at(path.as_ref());
        open_with_backup(session, args, store, args.text("backup-out"), "state-mv")
    });
    let mut other = other.transpose()?;
    let moves = moves(source.state(), parse_target(from)?, parse_target(to)?)?;
    let in_place = |found: &&Move| found.instances.iter().all(|(from, to)| from == to);
    if let Some(Move { from, to, .. }) = moves.iter().find(in_place).filter(|_| other.is_none()) {
        return invalid_target(from, to, "it is already there");
    }
    let mut remaining = source.state().clone();
    let pairs = moves.iter().flat_map(|found| &found.instances);
    let carried = pairs
        .filter_map(|(from, to)| Some((to.clone(), remaining.instances.remove(from)?)))
        .collect_vec();
    let mut receiving = other.as_ref().map(|other| other.state().clone());
    receive(
        receiving.as_mut().unwrap_or(&mut remaining),
        &moves,
        carried,
    )?;
    let verb = if args.on("dry-run") {
        "Would move"
    } else {
        "Move"
    };
    for Move { from, to, .. } in &moves {
        session.say(format_args!(
            "{verb} {:?} to {:?}",
            from.to_string(),
            to.to_string()
        ));
    }
    if !args.on("dry-run") {
        // The destination is saved first, so that a failure between the two loses nothing.
        other
            .as_mut()
            .zip(receiving)
            .map_or(Ok(()), |(other, state)| other.save(state))?;
        source.save(remaining)?;
        session.say(format_args!(
            "Successfully moved {} object(s).",
            moves.len()
        ));
    }
    Ok(0)
}

fn moves(state: &State, from: Target, to: Target) -> Fallible<Vec<Move>> {
    let mut found = matching(state, &from);
    found.retain(|addr| from.module().contains(&addr.module));
    let from = match (&from, &found[..]) {
        (_, []) => {
            return error(
                "Invalid source address",
                format!("Cannot move {from}: does not match anything in the current state."),
            );
        }
        // A resource without keys is moved as its one instance, so that it can be given a key.
        (Target::Resource(_), [only]) if only.key.is_single() => Target::Instance(only.clone()),
        _ => from,
    };
    let (to, instances) = match (&from, to.clone().into_instance(), to) {
        (Target::Module(from), _, Target::Module(to)) => {
            return Ok(module_moves(&found, from, &to));
        }
        (Target::Resource(_), _, Target::Resource(to)) => {
            let instances = found
                .into_iter()
                .map(|addr| (addr.clone(), to.instance(addr.key)))
                .collect();
            (Target::Resource(to), instances)
        }
        (Target::Instance(source), Some(to), _) => {
            (Target::Instance(to.clone()), vec![(source.clone(), to)])
        }
        (.., to) => {
            return invalid_target(
                &from,
                &to,
                "a module can move only to a module, a whole resource to a whole resource, and an instance to an instance",
            );
        }
    };
    let kind = |addr: &InstanceAddr| (addr.resource.mode, addr.resource.type_name.clone());
    if instances.iter().any(|(old, new)| kind(old) != kind(new)) {
        return error(
            "Invalid state move request",
            format!("Cannot move {from} to {to}: resource types don't match."),
        );
    }
    Ok(vec![Move {
        from,
        to,
        instances,
    }])
}

fn invalid_target<T>(from: &Target, to: &Target, why: &str) -> Fallible<T> {
    error(
        "Invalid target address",
        format!("Cannot move {from} to {to}: {why}."),
    )
}

/// One move for each module instance inside `from`.
fn module_moves(found: &[InstanceAddr], from: &ModuleAddr, to: &ModuleAddr) -> Vec<Move> {
    let groups = found.chunk_by(|a, b| a.module == b.module);
    let moves = groups.filter_map(|group| {
        let old = &group.first()?.module;
        let new = ModuleAddr(
            to.0.iter()
                .chain(old.0.iter().skip(from.0.len()))
                .cloned()
                .collect(),
        );
        let instances = group
            .iter()
            .map(|addr| (addr.clone(), addr.in_module(new.clone())));
        Some(Move {
            instances: instances.collect(),
            from: Target::Module(old.clone()),
            to: Target::Module(new),
        })
    });
    moves.collect()
}

fn receive(
    state: &mut State,
    moves: &[Move],
    carried: Vec<(InstanceAddr, Instance)>,
) -> Fallible<()> {
    for Move { from, to, .. } in moves {
        match to {
            Target::Module(module) if state.instances.keys().any(|addr| addr.module == *module) => {
                return refuse(format!(
                    "Error moving state: destination module {to} already exists."
                ));
            }
            Target::Resource(_) | Target::Instance(_) if !matching(state, to).is_empty() => {
                return invalid_target(
                    from,
                    to,
                    "there is already something at that address in the current state",
                );
            }
            _ => {}
        }
    }
    state.instances.extend(carried);
    forget_dependencies(state, moves);
    Ok(())
}

/// Dependencies on a resource that moved are dropped, unless only one instance of its module did.
/// The next apply records them afresh.
fn forget_dependencies(state: &mut State, moves: &[Move]) {
    let stale = moves
        .iter()
        .filter(|found| match &found.from {
            Target::Module(module) => module.0.iter().all(|step| step.key.is_single()),
            _ => true,
        })
        .flat_map(|found| &found.instances)
        .map(|(from, _)| from.config())
        .dedup()
        .collect_vec();
    for object in state
        .instances
        .values_mut()
        .filter_map(|instance| instance.current.as_mut())
    {
        if object
            .dependencies
            .iter()
            .any(|dependency| stale.contains(dependency))
        {
            Arc::make_mut(object).dependencies = Arc::default();
        }
    }
}

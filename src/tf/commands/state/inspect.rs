//! `state list` and `state show`.

use itertools::Itertools;

use super::{matching, open_to_read, parse_target};
use crate::addr::{InstanceAddr, Target};
use crate::diag::Diagnostic;
use crate::state::State;
use crate::tf::flags::{Args, Command, Flag};
use crate::tf::objects::{decode_all, providers_for};
use crate::tf::options::STATE;
use crate::tf::render::object_text;
use crate::tf::session::{Outcome, Session, error, refuse};

pub const LIST: Command = Command {
    name: "state list",
    operands: "[ADDRESS]...",
    example: "module.network",
    about: "List the instances in the state",
    flags: &[
        &[Flag::text("id=ID", "List only those with this id.")],
        STATE,
    ],
    run: list,
};

pub const SHOW: Command = Command {
    name: "state show",
    operands: "ADDRESS",
    example: "'libvirt_domain.web[0]'",
    about: "Show one instance's attributes",
    flags: &[STATE],
    run: show,
};

fn list(session: &mut Session<'_>, args: &Args) -> Outcome {
    let stored = open_to_read(session, args)?.required()?;
    let state = stored.state();
    let mut found = Vec::new();
    for operand in &args.operands {
        let target = parse_target(operand)?;
        let matches = matching(state, &target);
        if matches.is_empty() {
            return Err(unknown(state, &target).into());
        }
        found.extend(matches);
    }
    if args.operands.is_empty() {
        found.extend(state.instances.keys().cloned());
    }
    let wanted = |addr: &&InstanceAddr| args.text("id").is_none_or(|id| has_id(state, addr, id));
    session.print(
        &found
            .iter()
            .filter(wanted)
            .map(|addr| format!("{addr}\n"))
            .join(""),
    );
    Ok(0)
}

fn has_id(state: &State, addr: &InstanceAddr, id: &str) -> bool {
    let attributes = state
        .current(addr)
        .and_then(|object| serde_json::from_str(&object.attributes.json()).ok());
    attributes.is_some_and(|attributes: serde_json::Value| attributes["id"] == id)
}

fn unknown(state: &State, target: &Target) -> Diagnostic {
    let has_siblings = |addr: &InstanceAddr| state.instances_of(addr).next().is_some();
    let what = match target {
        Target::Module(_) => "module",
        Target::Instance(addr) if has_siblings(addr) => "resource instance",
        _ => "resource",
    };
    Diagnostic::error(format!("Unknown {what}"))
        .detail(format!("The current state contains no {what} {target}."))
        .hint("Something new in the configuration reaches the state at the next apply.")
}

fn show(session: &mut Session<'_>, args: &Args) -> Outcome {
    let advice = "This command requires that the address references one specific instance.\n\
                  To view the available instances, use \"terraform state list\".";
    let [address] = &args.operands[..] else {
        return error(
            "Required argument missing",
            "Exactly one argument expected: the address of a resource instance.",
        );
    };
    let Ok(addr) = address.parse::<InstanceAddr>() else {
        return refuse(format!(
            "Error parsing instance address: {address}\n\n{advice}"
        ));
    };
    let mut state = open_to_read(session, args)?.required()?.snapshot.state;
    state.instances.retain(|other, _| *other == addr);
    let providers = providers_for(session, &state)?;
    match decode_all(&state, &providers)?
        .first()
        .filter(|found| found.deposed.is_none())
    {
        Some(found) => session.print(&object_text(found, session.style)),
        None => {
            return refuse(format!(
                "No instance found for the given address!\n\n{advice}"
            ));
        }
    }
    Ok(0)
}

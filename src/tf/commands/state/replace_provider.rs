//! `state replace-provider`.

use std::sync::Arc;

use itertools::Itertools;

use super::{EDITING, open_to_edit};
use crate::addr::ProviderSource;
use crate::diag::Diagnostic;
use crate::tf::flags::{Args, Command, Flag};
use crate::tf::options::{LOCKING, VARIABLES};
use crate::tf::session::{Outcome, Session, error};

pub const REPLACE_PROVIDER: Command = Command {
    name: "state replace-provider",
    operands: "FROM TO",
    example: "hashicorp/random acme/random",
    about: "Hand one provider's objects to another",
    flags: &[
        &[Flag::switch("auto-approve", "Do not ask for approval.")],
        EDITING,
        LOCKING,
        VARIABLES,
    ],
    run,
};

fn run(session: &mut Session<'_>, args: &Args) -> Outcome {
    let [from, to] = &args.operands[..] else {
        return error(
            "Required argument missing",
            "Exactly two arguments expected: the old and the new provider.",
        );
    };
    let parse = |text: &str| text.parse::<ProviderSource>().map_err(Diagnostic::from);
    let (from, to) = (parse(from)?, parse(to)?);
    let mut stored = open_to_edit(session, args, "state-replace-provider")?;
    let (mut state, mut resources) = (stored.state().clone(), Vec::new());
    for (addr, instance) in state
        .instances
        .iter_mut()
        .filter(|(_, instance)| instance.provider.source == from)
    {
        Arc::make_mut(&mut instance.provider).source = to.clone();
        resources.push(addr.resource_addr());
    }
    resources.dedup();
    if resources.is_empty() {
        session.say("No matching resources found.");
        return Ok(0);
    }
    let (count, list) = (resources.len(), resources.iter().join("\n  "));
    session.say(format_args!(
        "Terraform will perform the following actions:\n\n  ~ Updating provider:\n    - {from}\n    + {to}\n\nChanging {count} resources:\n\n  {list}"
    ));
    if !args.on("auto-approve") && !approved(session) {
        session.say("Cancelled replacing providers.");
        return Ok(0);
    }
    stored.save(state)?;
    session.say(format_args!(
        "\nSuccessfully replaced provider for {count} resources."
    ));
    Ok(0)
}

/// This question is not laid out as the others are.
fn approved(session: &mut Session<'_>) -> bool {
    let question = session.style.bold("Do you want to make these changes?");
    session.print(&format!(
        "\n{question}\nOnly 'yes' will be accepted to continue.\n\nEnter a value: "
    ));
    session.read_line().is_some_and(|answer| answer == "yes")
}

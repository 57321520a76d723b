//! The comment above each change, which says what happens and why, and the symbol beside it.

use std::borrow::Cow;
use std::fmt::{self, Write};

use anstyle::AnsiColor::{Cyan, Green, Red, Yellow};

use super::Style;
use crate::addr::{InstanceAddr, InstanceKey};
use crate::plan::{Action, Change, Order, WhyDeferred, WhyDeleted, WhyReplaced};

/// Three columns wide.
pub fn symbol(action: &Action, style: Style) -> Cow<'static, str> {
    let tinted = |colour, plain: &'static str| match style.colour {
        true => {
            let mark = plain.trim_start();
            Cow::Owned(plain.replace(mark, &style.tint(colour, mark)))
        }
        false => Cow::Borrowed(plain),
    };
    let (plus, minus) = (|| tinted(Green, "+"), || tinted(Red, "-"));
    match action {
        Action::NoOp => "   ".into(),
        Action::Create => tinted(Green, "  +"),
        Action::Delete(_) => tinted(Red, "  -"),
        Action::Update => tinted(Yellow, "  ~"),
        Action::Read(_) => tinted(Cyan, " <="),
        Action::Forget(_) => tinted(Red, " ."),
        Action::Replace(Order::DeleteFirst, _) => minus() + "/" + plus(),
        Action::Replace(Order::CreateFirst, _) => plus() + "/" + minus(),
    }
}

/// The line that opens an object's block, up to its brace.
pub fn opening(addr: &InstanceAddr) -> String {
    let resource = &addr.resource;
    let (kind, name) = (&resource.type_name, &resource.name);
    [resource.mode.keyword(), " \"", kind, "\" \"", name, "\""].concat()
}

pub fn put_comment(text: &mut String, change: &Change, style: Style) {
    let indent = if matches!(change.action, Action::Forget(_)) {
        " "
    } else {
        "  "
    };
    let subject = fmt::from_fn(|f| match (&change.deposed, &change.moved_from) {
        (Some(key), _) => write!(f, "{indent}# {} (deposed object {key})", change.addr),
        (None, Some(from)) if change.action == Action::NoOp => write!(f, "{indent}# {from}"),
        (None, _) => write!(f, "{indent}# {}", change.addr),
    });
    // Writing to a string cannot fail.
    let _ = write!(text, "{}", style.emboldened(subject));
    text.extend([" ", &verdict(change, style), "\n"]);
    for note in notes(change) {
        // Terraform sets a forgotten object's lines one column to the left, but for this one.
        let indent = if note.starts_with("moved") {
            "  "
        } else {
            indent
        };
        *text += &format!("{indent}# ({note})\n");
    }
    if change.import.is_some() && matches!(change.action, Action::Replace(..)) {
        *text += &format!(
            "  # {}\n",
            style.tint(Yellow, "Warning: this will destroy the imported resource")
        );
    }
}

fn verdict(change: &Change, style: Style) -> String {
    let alarming = |word| fmt::from_fn(move |f| f.write_str(&style.strong(Red, word)));
    let (replaced, destroyed) = (alarming("replaced"), alarming("destroyed"));
    match &change.action {
        Action::NoOp if change.moved_from.is_some() => {
            format!("has moved to {}", style.bold(&change.addr))
        }
        Action::NoOp => "will be imported".into(),
        Action::Create => "will be created".into(),
        Action::Read(_) => "will be read during apply".into(),
        Action::Update => "will be updated in-place".into(),
        Action::Replace(_, WhyReplaced::Tainted) => format!("is tainted, so must be {replaced}"),
        Action::Replace(_, WhyReplaced::Requested) => format!("will be {replaced}, as requested"),
        Action::Replace(_, WhyReplaced::TriggeredBy(_)) => {
            format!("will be {replaced} due to changes in replace_triggered_by")
        }
        Action::Replace(_, WhyReplaced::CannotUpdate) => format!("must be {replaced}"),
        Action::Delete(_) => format!("will be {destroyed}"),
        Action::Forget(_) if change.deposed.is_some() => {
            format!("will be removed from Terraform state, but will not be {destroyed}")
        }
        Action::Forget(_) => {
            format!("will no longer be managed by Terraform, but will not be {destroyed}")
        }
    }
}

fn notes(change: &Change) -> Vec<String> {
    let mut notes: Vec<String> = Vec::new();
    if change.deposed.is_some() {
        notes.push("left over from a partially-failed replacement of this instance".into());
    }
    match &change.action {
        Action::Read(why) => notes.push(why_deferred(*why).into()),
        Action::Delete(why) => {
            notes.extend(why_deleted(why, change).map(|why| format!("because {why}")))
        }
        Action::Forget(_) => notes.push("destroy = false is set in the configuration".into()),
        _ => {}
    }
    let acts = change.action != Action::NoOp;
    notes.extend(
        change
            .moved_from
            .iter()
            .filter(|_| acts)
            .map(|from| format!("moved from {from}")),
    );
    if let Some(import) = &change.import {
        notes.extend(acts.then(|| format!("imported from \"{}\"", import.id)));
        notes.extend(
            import
                .generated_config
                .as_ref()
                .map(|_| "config will be generated".into()),
        );
    }
    notes
}

fn why_deferred(why: WhyDeferred) -> &'static str {
    match why {
        WhyDeferred::ConfigUnknown => "config refers to values not yet known",
        WhyDeferred::DependencyPending => "depends on a resource or a module with changes pending",
        WhyDeferred::Checked => "config will be reloaded to verify a check block",
    }
}

fn why_deleted(why: &WhyDeleted, change: &Change) -> Option<String> {
    let (module, resource, key) = (&change.addr.module, &change.addr.resource, &change.addr.key);
    Some(match (why, key) {
        (WhyDeleted::Requested | WhyDeleted::Deposed, _) => return None,
        (WhyDeleted::NoBlock, _) => format!("{resource} is not in configuration"),
        (WhyDeleted::NoMoveTarget, _) => {
            format!(
                "{} was moved to {}, which is not in configuration",
                change.moved_from.as_ref()?,
                change.addr
            )
        }
        (WhyDeleted::NoModule(_), _) => format!("{module} is not in configuration"),
        (WhyDeleted::WrongRepetition, InstanceKey::Single) => {
            "resource uses count or for_each".into()
        }
        (WhyDeleted::WrongRepetition, InstanceKey::Index(_)) => {
            "resource does not use count".into()
        }
        (WhyDeleted::WrongRepetition, InstanceKey::Name(_)) => {
            "resource does not use for_each".into()
        }
        (WhyDeleted::IndexOutOfRange, _) => format!("index {key} is out of range for count"),
        (WhyDeleted::KeyNotInMap, _) => format!("key {key} is not in for_each map"),
    })
}

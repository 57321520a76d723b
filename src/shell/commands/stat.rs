//! `stat` with a format. bashkit's prints the fields that it lacks as they were written.

use chrono::DateTime;

use super::borrowed::leave_to_bashkit;
use super::context::{Attempt, Context, Outcome, error};
use super::du::allocation;
use super::ls::permissions;
use crate::platform::Meta;
use crate::platform::disk::{Content, Node};
use crate::shell::disk::size_of;

pub fn stat(context: &mut Context<'_>) -> Outcome {
    let options = context.options("c|format= printf= L|dereference")?;
    let format = match (options.value("c"), options.value("printf")) {
        _ if options.operands.is_empty() => return error("missing operand"),
        (Some(format), _) => format!("{format}\n"),
        (_, Some(format)) => format.replace(r"\n", "\n").replace(r"\t", "\t"),
        (None, None) => return leave_to_bashkit(context),
    };
    for name in &options.operands {
        let path = context.operand(name);
        let node = match options.has("L") {
            true => context.disk.node(&path),
            false => context.disk.look_at_entry(&path, Node::clone),
        };
        if node.is_err() && !context.disk.exists(&path) && context.sees(&path) {
            return context.unsupported("of a device or a program");
        }
        let text = node.or_say("cannot statx", name);
        let text = text.and_then(|node| filled(context, &format, name, &node));
        let outcome = text.map(|text| context.stdout.extend(text.bytes()));
        context.report(outcome);
    }
    Ok(())
}

fn filled(context: &Context<'_>, format: &str, name: &str, node: &Node) -> Outcome<String> {
    let (letter, kind) = match node.content {
        Content::Folder => ('d', "directory"),
        Content::Link(_) => ('l', "symbolic link"),
        _ if size_of(node) == 0 => ('-', "regular empty file"),
        _ => ('-', "regular file"),
    };
    let modified = Meta::EPOCH * 1000 + node.modified;
    let (mut text, mut rest) = (String::new(), format.chars());
    while let Some(next) = rest.next() {
        if next != '%' {
            text.push(next);
            continue;
        }
        text += &match rest.next().unwrap_or('%') {
            '%' => "%".into(),
            'a' => format!("{:o}", node.mode),
            'A' => format!("{letter}{}", permissions(node.mode)),
            'b' => (allocation(node) / 512).to_string(),
            'B' => "512".into(),
            'F' => kind.into(),
            'g' => node.owner.gid.to_string(),
            'G' => context.disk.names_of(node.owner)[1].clone(),
            'n' => name.into(),
            'N' if let Content::Link(target) = &node.content => format!("'{name}' -> '{target}'"),
            'N' => format!("'{name}'"),
            's' => size_of(node).to_string(),
            'u' => node.owner.uid.to_string(),
            'U' => context.disk.names_of(node.owner)[0].clone(),
            'y' => {
                let time = DateTime::from_timestamp_millis(modified.cast_signed());
                time.unwrap_or_default().format("%F %T%.9f %z").to_string()
            }
            'Y' => (modified / 1000).to_string(),
            other => return context.unsupported(&format!("%{other}")),
        };
    }
    Ok(text)
}

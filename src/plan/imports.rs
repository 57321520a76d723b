//! `import` blocks: which instances they name, and fetching those that state lacks.

use std::collections::BTreeMap;

use super::planner::Planner;
use super::{Change, Goal, Import, generate};
use crate::addr::{ConfigAddr, InstanceAddr};
use crate::config::{Config, ImportBlock, ROOT, Repeat};
use crate::diag::Diagnostic;
use crate::engine::{Outcome, Place, ROOT_FRAME, Repetition, Stored, Walk, all_of};
use crate::state::Object;
use crate::syntax::Expr;
use crate::value::{Type, Value};

/// The id of the object that each instance is to be.
pub(super) type Imports = BTreeMap<InstanceAddr, String>;

impl<'a> Planner<'a> {
    fn import_blocks(&self) -> &'a [ImportBlock] {
        match self.options.goal {
            Goal::Normal => &self.walk.engine.config.root().imports,
            _ => &[],
        }
    }

    pub(super) fn imports_into(&self, resource: &ConfigAddr) -> Outcome<Imports> {
        let mut imports = Imports::new();
        for block in self
            .import_blocks()
            .iter()
            .filter(|block| block.resource == *resource)
        {
            let root = self.walk.at(ROOT_FRAME);
            for repetition in repetitions(block, &root)? {
                let place = root.repeated(&repetition);
                let target = block.to.resolve(|key| place.evaluate(key))?;
                let Some(addr) = target.into_instance() else {
                    continue;
                };
                let id = id_of(&place.evaluate(&block.id)?, &block.id)?;

                if imports.insert(addr.clone(), id).is_some() {
                    let summary = format!("Duplicate import configuration for \"{addr}\"");
                    let duplicate = Diagnostic::error(summary).at(&block.to.expr.span);
                    return Err(duplicate
                        .detail("An instance can be imported only once.")
                        .into());
                }
            }
        }
        Ok(imports)
    }

    /// Withdraws what was planned for a block if an import names an instance that it does not
    /// make. Its instances are those declared from `first` on.
    pub(super) fn check_import_targets(&mut self, imports: &Imports, first: usize) -> Outcome<()> {
        let made = &self.declared[first..];
        let Some(stray) = imports
            .keys()
            .find(|addr| made.binary_search(addr).is_err())
        else {
            return Ok(());
        };
        for addr in made {
            self.changes.remove(addr);
        }
        Err(no_target(stray).into())
    }

    pub(super) fn import(
        &mut self,
        stored: &Stored<'_>,
        addr: &InstanceAddr,
        id: &str,
    ) -> Outcome<Value> {
        let value = self.walk.import(stored, addr, id)?;
        self.state.put(
            addr,
            None,
            &stored.provider,
            Object::new(&value, stored.schema),
        );
        Ok(value)
    }

    /// The imports that have no block, which only `-generate-config-out` can plan.
    pub(super) fn plan_unwritten_imports(&mut self) -> Outcome<()> {
        let config = self.walk.engine.config;
        let unwritten = self.import_blocks().iter();
        let unwritten = unwritten.filter(|block| config.root().lacks_block_for(block));
        all_of(unwritten.map(|block| {
            let targets = &self.options.targets;
            if !targets.is_empty() && !targets.iter().any(|it| it.touches(&block.resource)) {
                return Ok(());
            }
            if !self.options.generate_config {
                let hint = "Write its resource block, or plan with -generate-config-out=FILE.";
                return Err(no_block(block).hint(hint).into());
            }
            let provider = config.resolve_provider(ROOT, &block.provider);
            let stored = self
                .walk
                .engine
                .stored(&provider, &block.resource.resource, None)?;
            for (addr, id) in self.imports_into(&block.resource)? {
                if self.moves.state.current(&addr).is_some() || !self.selection.names(&addr) {
                    continue;
                }
                let value = self.import(&stored, &addr, &id)?;
                let generated_config = Some(generate::block(block, stored.schema, &value));
                let change = Change {
                    before: value.clone(),
                    after: value,
                    import: Some(Box::new(Import {
                        id,
                        generated_config,
                    })),
                    ..self.blank_change(&addr, &stored)
                };
                self.add(None, change);
            }
            Ok(())
        }))
    }
}

/// Unlike that of a resource, this `for_each` may be a list.
fn repetitions(block: &ImportBlock, place: &Place<'_>) -> Outcome<Vec<Repetition>> {
    let Some(expr) = &block.for_each else {
        return Ok(vec![Repetition::Once]);
    };
    let value = place.evaluate(expr)?;
    let is_collection = value.items().is_some() || value.fields().is_some();
    if !is_collection || !value.is_wholly_known() || value.marks.any() {
        return Err(Diagnostic::error("Invalid for_each argument")
            .at(&expr.span)
            .detail("This must be a collection that is known while planning, and not sensitive.")
            .into());
    }
    let each = |(key, value): (Value, &Value)| Repetition::Each {
        key,
        value: value.clone(),
    };
    Ok(value.entries().map(each).collect())
}

fn id_of(value: &Value, expr: &Expr) -> Result<String, Diagnostic> {
    let text = value.convert(&Type::String).ok();
    let reason = match text.as_ref().and_then(Value::as_str) {
        _ if !value.is_known() => "must be known while planning",
        _ if value.marks.ephemeral => "cannot be ephemeral",
        Some("") => "cannot be empty",
        Some(id) => return Ok(id.into()),
        None => "must be a string",
    };
    Err(Diagnostic::error("Invalid import id argument")
        .at(&expr.span)
        .detail(format!("The import ID {reason}.")))
}

pub(super) fn no_target(addr: &dyn std::fmt::Display) -> Diagnostic {
    Diagnostic::error("Configuration for import target does not exist")
        .detail(format!("The configuration does not declare {addr}."))
}

fn no_block(block: &ImportBlock) -> Diagnostic {
    no_target(&block.resource).at(&block.to.expr.span)
}

/// A missing block can be generated only in the root module, and only if it has no key.
pub(super) fn check_blocks(config: &Config) -> Outcome<()> {
    let hopeless = config.root().imports.iter().filter(|block| {
        config.resource(&block.resource).is_none()
            && (!block.resource.module.is_root() || block.to.keys().next().is_some())
    });
    all_of(hopeless.map(|block| Err(no_block(block).into())))
}

pub(super) fn check_keys(config: &Config) -> Outcome<()> {
    let mismatched = config.root().imports.iter().filter(|block| {
        let resource = config.resource(&block.resource);
        resource.is_some_and(|found| matches!(found.repeat, Repeat::Once) == block.to.ends_in_key())
    });
    all_of(mismatched.map(|block| {
        Err(Diagnostic::error("Invalid import 'to' expression")
            .at(&block.to.expr.span)
            .detail("The address takes a key exactly when the resource has count or for_each.")
            .into())
    }))
}

/// What can be checked while variables and resources are unknown.
pub(super) fn check_expressions(walk: &Walk<'_>) -> Outcome<()> {
    all_of(walk.engine.config.root().imports.iter().map(|block| {
        let repetition = match &block.for_each {
            Some(_) => Repetition::Each {
                key: Value::dynamic(),
                value: Value::dynamic(),
            },
            None => Repetition::Once,
        };
        let place = walk.at(ROOT_FRAME).repeated(&repetition);
        all_of(
            block
                .expressions()
                .map(|expr| place.evaluate(expr).map(drop)),
        )?;
        match place.evaluate(&block.id)? {
            id if id.is_known() => Ok(id_of(&id, &block.id).map(drop)?),
            _ => Ok(()),
        }
    }))
}

//! Evaluates variables, locals, outputs and provider settings.

use petgraph::Direction::Incoming;

use super::stored::INFINITY_HINT;
use super::{FrameId, NodeId, Outcome, Part, Phase, ROOT_FRAME, Walk};
use crate::config::{Output, ProviderBlock, Variable};
use crate::diag::{Diagnostic, Span};
use crate::syntax::Attribute;
use crate::value::{Marks, Value};

impl<'a> Walk<'a> {
    pub(super) fn set_variable(&mut self, frame: FrameId, variable: &Variable) -> Outcome<()> {
        let given = match self.argument(frame, variable) {
            Some(argument) => Some(self.pass(frame, variable, argument)?),
            None if frame != ROOT_FRAME => None,
            None if self.run.phase == Phase::Validate => Some(Value::dynamic()),
            None => (self.inputs.0.get(&variable.name)).map(|input| input.value.clone()),
        };
        let value = match given {
            Some(given) => accept(variable, &given)
                .map_err(|problem| problem.at(self.given_at(frame, variable)))?,
            None => (variable.default.clone()).unwrap_or_else(|| Value::unknown(variable.ty())),
        };
        self.frames[frame]
            .variables
            .insert(variable.name.clone(), value);
        Ok(())
    }

    fn argument(&self, frame: FrameId, variable: &Variable) -> Option<&'a Attribute> {
        let (_, call) = self.engine.config.caller(self.frames[frame].module)?;
        call.arguments.get(&variable.name)
    }

    fn pass(
        &mut self,
        frame: FrameId,
        variable: &Variable,
        argument: &Attribute,
    ) -> Outcome<Value> {
        let child = &self.frames[frame];
        let value = (self.at(child.parent).repeated(&child.repetition)).evaluate(&argument.expr)?;
        if !variable.ephemeral && value.deep_marks().ephemeral {
            return Err(not_ephemeral("variable", &argument.expr.span).into());
        }
        if let Some(advice) = variable.deprecation.as_ref().filter(|_| !value.is_null()) {
            let warning = Diagnostic::warning("Deprecated variable got a value");
            self.diagnostics
                .push(warning.at(&argument.expr.span).detail(advice));
        }
        Ok(value)
    }

    /// Where a variable's value was written, or else where the variable is declared.
    pub(super) fn given_at<'s>(&'s self, frame: FrameId, variable: &'s Variable) -> &'s Span {
        let input = self
            .inputs
            .0
            .get(&variable.name)
            .filter(|_| frame == ROOT_FRAME);
        let argument = self
            .argument(frame, variable)
            .map(|argument| &argument.expr.span);
        (argument.or_else(|| input?.origin.span())).unwrap_or(&variable.span)
    }

    pub(super) fn set_local(&mut self, frame: FrameId, local: &Attribute) -> Outcome<()> {
        if self.run.phase == Phase::Validate {
            refuse_self_reference(local)?;
        }
        let value = self.at(frame).evaluate(&local.expr)?;
        self.frames[frame].locals.insert(local.name.clone(), value);
        Ok(())
    }

    pub(super) fn set_output(&mut self, frame: FrameId, output: &Output) -> Outcome<()> {
        if frame == ROOT_FRAME && output.ephemeral {
            return Err(Diagnostic::error("Ephemeral output not allowed")
                .at(&output.span)
                .detail("The root module's outputs are kept in state, so none can be ephemeral.")
                .into());
        }
        self.check_output(frame, output)?;
        let place = self.at(frame);
        let value = place.evaluate(&output.value)?;
        place.check_depends_on(&output.depends_on)?;
        let value = export(output, value, frame == ROOT_FRAME)?;
        let is_stored = frame == ROOT_FRAME && matches!(self.run.phase, Phase::Plan | Phase::Apply);
        if is_stored && value.holds_infinity() {
            return Err(
                Diagnostic::error("Failed to serialize output value in state")
                    .at(&output.value.span)
                    .detail("The value holds an infinity, and JSON has no way to write one.")
                    .hint(INFINITY_HINT)
                    .into(),
            );
        }
        self.frames[frame]
            .outputs
            .insert(output.name.clone(), value);
        self.forget_call_value(frame);
        Ok(())
    }

    fn forget_call_value(&mut self, frame: FrameId) {
        let child = &self.frames[frame];
        let (parent, step) = (child.parent, child.addr.0.last().cloned());
        if let Some(call) = step.and_then(|step| self.frames[parent].calls.get_mut(&step.name)) {
            call.value.take();
        }
    }

    /// The target is chosen outside the configuration, so most providers only have their settings checked.
    pub(super) fn check_provider(
        &mut self,
        frame: FrameId,
        id: NodeId,
        block: &ProviderBlock,
    ) -> Outcome<()> {
        let (nodes, place) = (&self.graph.nodes, self.at(frame));
        let mut dependents = nodes.neighbors_directed(id, Incoming);
        let used = dependents.any(|dependent| matches!(nodes[dependent].part, Part::Resource(_)));
        let source = place.module().source_of(&block.name);
        let Some(provider) = self.engine.providers.get(&source) else {
            return Ok(());
        };
        // A block that no resource uses may still have objects to destroy.
        match (
            place.decode(&block.body, &provider.settings),
            &provider.configure,
        ) {
            (Ok(settings), Some(configure)) => {
                let name = self
                    .engine
                    .config
                    .resolve_provider(self.frames[frame].module, &block.name);
                configure(&name.to_string(), &settings.unmarked_deep())
                    .map_err(|problem| problem.at(&block.body.span).into())
            }
            (Err(problems), _) if used => Err(problems),
            _ => Ok(()),
        }
    }
}

fn accept(variable: &Variable, given: &Value) -> Result<Value, Diagnostic> {
    let unsuitable = |summary: &str, reason: &str| {
        let name = &variable.name;
        Diagnostic::error(summary).detail(format!(
            "The given value is not suitable for var.{name}: {reason}."
        ))
    };
    let value = (variable.convert(given))
        .map_err(|reason| unsuitable("Invalid value for input variable", &reason))?;
    if variable.nullable || !value.is_null() {
        return Ok(value);
    }
    let reason = "required variable may not be set to null";
    (variable.default.clone()).ok_or_else(|| unsuitable("Required variable not set", reason))
}

fn refuse_self_reference(local: &Attribute) -> Result<(), Diagnostic> {
    let mut references = local.expr.references().into_iter();
    let own = references.find(|r| &*r.root == "local" && r.attribute(0) == Some(&local.name));
    own.map_or(Ok(()), |own| {
        Err(Diagnostic::error("Self-referencing local value")
            .at(&own.span)
            .detail(format!("local.{} cannot use its own result.", local.name)))
    })
}

fn export(output: &Output, mut value: Value, from_root: bool) -> Result<Value, Diagnostic> {
    if let Some(constraint) = &output.constraint {
        value = constraint.apply(&value).map_err(|error| {
            Diagnostic::error("Invalid output value")
                .at(&output.value.span)
                .detail(format!(
                    "The value does not match the output's type: {error}."
                ))
        })?;
    }
    let marks = value.deep_marks();
    if from_root && marks.sensitive && !output.sensitive {
        return Err(Diagnostic::error("Output refers to sensitive values")
            .at(&output.span)
            .detail("A root module output that holds sensitive data must say so.")
            .hint("If you mean to export it, add sensitive = true."));
    }
    if marks.ephemeral && !output.ephemeral {
        return Err(not_ephemeral("output", &output.value.span));
    }
    Ok(value.with_marks(Marks {
        sensitive: output.sensitive,
        ephemeral: output.ephemeral,
    }))
}

fn not_ephemeral(what: &str, span: &Span) -> Diagnostic {
    Diagnostic::error("Ephemeral value not allowed")
        .at(span)
        .detail(format!(
            "This {what} does not set ephemeral = true, so its value may be stored."
        ))
}

//! Validation rules, preconditions, postconditions and the assertions of `check` blocks.

use std::collections::BTreeMap;

use super::{FrameId, Outcome, Phase, Place, Site, Walk};
use crate::addr::ModuleAddr;
use crate::config::{Check, Output, Rule, Variable};
use crate::diag::{Diagnostic, Diagnostics, Report, Severity};
use crate::eval::describe_values;
use crate::state::{CheckKind, CheckResult, CheckStatus, CheckedObject};
use crate::value::{Type, Value};

const UNUSABLE_MESSAGE: &str = "This check failed, but its error message cannot be shown.";

/// The status of every object that has conditions, by block and then by instance.
#[derive(Default)]
pub struct Results(BTreeMap<(CheckKind, String), BTreeMap<String, CheckedObject>>);

impl Results {
    fn record(&mut self, kind: CheckKind, names: (String, String), verdicts: &Verdicts) {
        let (block, instance) = names;
        let objects = self.0.entry((kind, block)).or_default();
        let object = objects.entry(instance.clone()).or_insert(CheckedObject {
            object_addr: instance,
            status: CheckStatus::Pass,
            failure_messages: Vec::new(),
        });
        object.status = object.status.max(verdicts.status);
        (object.failure_messages).extend(verdicts.failed.iter().map(|(_, text)| text.clone()));
    }

    pub fn for_state(&self) -> Vec<CheckResult> {
        let results = self.0.iter().map(|((kind, block), objects)| CheckResult {
            object_kind: *kind,
            config_addr: block.clone(),
            status: (objects.values().map(|o| o.status).max()).unwrap_or(CheckStatus::Pass),
            objects: Some(objects.values().cloned().collect()),
        });
        results.collect()
    }
}

/// What came of a list of rules.
struct Verdicts<'a> {
    status: CheckStatus,
    failed: Vec<(&'a Rule, String)>,
    unknown: Vec<&'a Rule>,
    /// Faults in the rules themselves.
    problems: Diagnostics,
}

impl<'a> Verdicts<'a> {
    fn of(rules: &'a [Rule], place: &Place<'_>) -> Self {
        let (mut failed, mut unknown, mut problems) = (Vec::new(), Vec::new(), Vec::new());
        for rule in rules {
            let holds = holds(rule, place).report(&mut problems);
            let message = place.evaluate(&rule.message).report(&mut problems);
            match holds {
                Some(Some(false)) => {
                    failed.push((rule, wording(rule, message, place, &mut problems)))
                }
                Some(None) => unknown.push(rule),
                _ => {}
            }
        }
        let status = match () {
            () if problems.iter().any(Diagnostic::is_error) => CheckStatus::Error,
            () if !failed.is_empty() => CheckStatus::Fail,
            () if !unknown.is_empty() => CheckStatus::Unknown,
            () => CheckStatus::Pass,
        };
        Self {
            status,
            failed,
            unknown,
            problems,
        }
    }

    fn failures(&self, summary: &str, severity: Severity, place: &Place<'_>) -> Diagnostics {
        let failures = self.failed.iter().map(|(rule, message)| {
            let mut failure = Diagnostic::error(summary)
                .at(&rule.condition.span)
                .detail(message);
            failure.severity = severity;
            failure.values = describe_values(&rule.condition, place);
            failure
        });
        failures.collect()
    }
}

/// `None` while it is unknown.
fn holds(rule: &Rule, place: &Place<'_>) -> Outcome<Option<bool>> {
    let invalid = |detail: String| {
        let summary = match place.validated {
            Some(_) => "Invalid variable validation result",
            None => "Invalid condition result",
        };
        Diagnostic::error(summary)
            .at(&rule.condition.span)
            .detail(detail)
    };
    let value = place.evaluate(&rule.condition)?;
    if value.is_null() {
        return Err(invalid("A condition must be true or false, not null.".into()).into());
    }
    let value = value.convert(&Type::Bool);
    Ok(value
        .map_err(|error| invalid(format!("Invalid condition result value: {error}.")))?
        .as_bool())
}

fn wording(
    rule: &Rule,
    message: Option<Value>,
    place: &Place<'_>,
    problems: &mut Diagnostics,
) -> String {
    let Some(message) = message else {
        return UNUSABLE_MESSAGE.into();
    };
    let text = message.convert(&Type::String).ok();
    let mut problem = match text.as_ref().and_then(Value::as_str) {
        Some(text) if !message.marks.any() => return text.trim().into(),
        Some(_) => {
            let mark = if message.marks.sensitive {
                "sensitive"
            } else {
                "ephemeral"
            };
            Diagnostic::warning(format!("Error message refers to {mark} values")).detail(format!(
                "The message is not shown, because it uses {mark} values."
            ))
        }
        None if !message.is_known() => return UNUSABLE_MESSAGE.into(),
        None => Diagnostic::error("Invalid error message").detail("The message must be a string."),
    };
    if place.validated.is_some() {
        problem.severity = Severity::Error;
    }
    problems.push(problem.at(&rule.message.span));
    UNUSABLE_MESSAGE.into()
}

fn names(module: &ModuleAddr, name: &str) -> (String, String) {
    match module.is_root() {
        true => (name.into(), name.into()),
        false => (
            format!("{}.{name}", module.path()),
            format!("{module}.{name}"),
        ),
    }
}

impl Walk<'_> {
    pub(super) fn validate_variable(&mut self, frame: FrameId, variable: &Variable) -> Outcome<()> {
        let mut place = self.at(frame);
        place.validated = Some(&variable.name);
        let verdicts = Verdicts::of(&variable.validations, &place);
        let mut failures = verdicts.failures("Invalid value for variable", Severity::Error, &place);
        for (failure, (rule, message)) in failures.iter_mut().zip(&verdicts.failed) {
            failure.span = Some(self.given_at(frame, variable).clone());
            failure.detail = format!("{message}\n\n{}", rule.signature());
        }
        let names = names(self.module_addr(frame), &format!("var.{}", variable.name));
        self.conclude(CheckKind::Var, names, verdicts, failures)
    }

    pub(super) fn check_output(&mut self, frame: FrameId, output: &Output) -> Outcome<()> {
        if output.preconditions.is_empty() {
            return Ok(());
        }
        let place = self.at(frame);
        let verdicts = Verdicts::of(&output.preconditions, &place);
        let summary = "Module output value precondition failed";
        let failures = verdicts.failures(summary, self.severity(), &place);
        let names = names(self.module_addr(frame), &format!("output.{}", output.name));
        self.conclude(CheckKind::Output, names, verdicts, failures)
    }

    pub(super) fn run_check(&mut self, frame: FrameId, check: &Check) -> Outcome<()> {
        let mut place = self.at(frame);
        place.check = Some(&check.name);
        let verdicts = Verdicts::of(&check.assertions, &place);
        let mut found =
            verdicts.failures("Check block assertion failed", Severity::Warning, &place);
        match self.run.phase {
            Phase::Validate | Phase::Inspect => found.clear(),
            Phase::Plan => found.extend(verdicts.unknown.iter().map(|rule| {
                Diagnostic::warning("Check block assertion known after apply")
                    .at(&rule.condition.span)
                    .detail("The condition will be evaluated when this plan is applied.")
            })),
            Phase::Apply => {}
        }
        let names = names(self.module_addr(frame), &format!("check.{}", check.name));
        self.conclude(CheckKind::Check, names, verdicts, found)
    }

    pub fn check_preconditions(&mut self, site: &Site<'_>) -> Outcome<()> {
        let rules = &site.block.resource.lifecycle.preconditions;
        self.check_resource(site, rules, "Resource precondition failed", None)
    }

    pub fn check_postconditions(&mut self, site: &Site<'_>, object: &Value) -> Outcome<()> {
        let rules = &site.block.resource.lifecycle.postconditions;
        self.check_resource(site, rules, "Resource postcondition failed", Some(object))
    }

    fn check_resource(
        &mut self,
        site: &Site<'_>,
        rules: &[Rule],
        summary: &str,
        object: Option<&Value>,
    ) -> Outcome<()> {
        if rules.is_empty() {
            return Ok(());
        }
        let mut place = self.inside(site);
        place.own = object.map(|object| (object, site.block.stored.schema));
        let verdicts = Verdicts::of(rules, &place);
        let mut failures = verdicts.failures(summary, self.severity(), &place);
        if self.run.phase == Phase::Validate {
            failures.clear();
        }
        let names = (site.addr.config().to_string(), site.addr.to_string());
        self.conclude(CheckKind::Resource, names, verdicts, failures)
    }

    fn severity(&self) -> Severity {
        if self.lenient {
            Severity::Warning
        } else {
            Severity::Error
        }
    }

    fn conclude(
        &mut self,
        kind: CheckKind,
        names: (String, String),
        verdicts: Verdicts<'_>,
        failures: Diagnostics,
    ) -> Outcome<()> {
        self.results.record(kind, names, &verdicts);
        self.sift(verdicts.problems.into_iter().chain(failures))
    }

    /// Keeps the warnings, and fails with the errors if there are any.
    pub fn sift(&mut self, found: impl IntoIterator<Item = Diagnostic>) -> Outcome<()> {
        let mut errors = Vec::new();
        for problem in found {
            match problem.is_error() {
                true => errors.push(problem),
                false => self.diagnostics.push(problem),
            }
        }
        if errors.is_empty() {
            Ok(())
        } else {
            Err(errors)
        }
    }
}

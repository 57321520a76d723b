//! Checks the evaluator against answers recorded from Terraform, and against its limits.

use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::*;
use crate::diag::Source;
use crate::files::RealFiles;
use crate::syntax::parse_expression;
use crate::value::{Type, quote_hcl};

/// Has the local values of `tests/language/files/prelude.tf`.
struct Prelude(PathBuf);

impl Scope for Prelude {
    fn resolve(&self, reference: &Traversal) -> Result<(Value, usize), Diagnostics> {
        let unknown = Type::object([
            ("b", Type::Bool),
            ("n", Type::Number),
            ("s", Type::String),
            ("l", Type::list(Type::String)),
            ("set", Type::set(Type::String)),
            ("m", Type::map(Type::String)),
            ("o", Type::object([("a", Type::String)])),
            ("any", Type::Dynamic),
        ]);
        match reference.attribute(0) {
            Some("u") => Ok((Value::unknown(unknown), 1)),
            Some("template") => Ok(("Hi ${name}".into(), 1)),
            _ => Err(Diagnostic::error("Reference to undeclared local value").into()),
        }
    }

    fn files(&self) -> Option<(&dyn Files, &Path)> {
        Some((&RealFiles, &self.0))
    }

    fn random(&self) -> Option<[u8; 16]> {
        Some([7; 16])
    }

    fn now(&self) -> Option<i64> {
        Some(86_400)
    }

    fn requires_provider(&self, name: &str) -> bool {
        name == "terraform"
    }
}

fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/language")
}

fn run(expression: &str) -> Result<Value, Diagnostics> {
    evaluate(
        &parse_expression(&Source::new("case", expression))?,
        &Prelude(fixtures().join("files")),
    )
}

/// On one line: the value as the console prints it inside a tuple, or the errors' summaries.
fn answer(expression: &str) -> String {
    match run(expression) {
        Ok(value) => {
            let shown = Value::tuple([value])
                .display()
                .split('\n')
                .map(|line| line.trim_start_matches(' '))
                .join(" ");
            shown[2..shown.len() - 3].replace('\r', "")
        }
        Err(problems) => format!(
            "Error: {}",
            problems
                .iter()
                .map(|problem| &problem.summary)
                .sorted()
                .dedup()
                .join("; ")
        ),
    }
}

/// Each line is an expression, and Terraform's answer.
fn rows(table: &Path) -> Vec<(String, String)> {
    let text = fs::read_to_string(table).unwrap();
    text.lines()
        .map(|line| {
            line.split("  ⇒  ")
                .map(String::from)
                .collect_tuple()
                .unwrap()
        })
        .collect()
}

#[test]
fn expressions_give_terraforms_recorded_answers() {
    let tables = fs::read_dir(fixtures().join("expressions")).unwrap();
    let differences = tables
        .flat_map(|table| rows(&table.unwrap().path()))
        .filter_map(|(expression, recorded)| {
            let ours = answer(&expression);
            (ours != recorded)
                .then(|| format!("{expression}\n  Terraform: {recorded}\n  driftlab:  {ours}"))
        })
        .join("\n");
    assert!(differences.is_empty(), "{differences}");
}

#[test]
fn the_known_differences_are_still_differences() {
    for (expression, recorded) in rows(&fixtures().join("differences.txt")) {
        assert_ne!(answer(&expression), recorded, "{expression} now agrees");
    }
}

#[test]
fn time_and_randomness_come_from_the_scope() {
    assert_eq!(answer("timestamp()"), "\"1970-01-02T00:00:00Z\"");
    assert_eq!(answer("plantimestamp()"), "(known after apply)");
    assert_eq!(answer("uuid()"), "\"07070707-0707-0707-0707-070707070707\"");
    let hash = run("bcrypt(\"secret\", 4)").unwrap();
    assert!(hash.as_str().unwrap().starts_with("$2a$04$"));
    assert!(bcrypt::verify("secret", hash.as_str().unwrap()).unwrap());
}

#[test]
fn what_is_too_large_is_refused_even_inside_try() {
    let nested = |seed: &str, step: &str, times| {
        (0..times).fold(seed.to_string(), |inner, _| {
            format!("[for x in [{inner}] : {step}][0]")
        })
    };
    for (expression, summary) in [
        (
            nested("\"ab\"", "\"${x}${x}${x}${x}\"", 20),
            "Value too large",
        ),
        (
            nested("1", "[x, x, x, x, x, x, x, x]", 20),
            "Value too large",
        ),
        (
            nested("1", "local.u.b ? [x, x, x, x] : [x, x, x, x]", 20),
            "Value too large",
        ),
        (nested("1", "[[[[[[[[[[x]]]]]]]]]]", 11), "Value too large"),
        (nested("1e9", "x * x", 20), "Operation failed"),
        (
            "[for a in range(999) : [for b in range(999) : indent(1e6, \"\\n\") == \"\"]]".into(),
            "Expression too costly",
        ),
        (
            "setproduct(range(999), range(999), range(999))".into(),
            "Error in function call",
        ),
        (
            "format(\"%99999999999s\", 1)".into(),
            "Error in function call",
        ),
        ("indent(1e12, \"\\n\")".into(), "Error in function call"),
        ("bcrypt(\"a\", 31)".into(), "Error in function call"),
        (
            format!("yamldecode(\"{}\")", "- ".repeat(200)),
            "Error in function call",
        ),
        (
            format!(
                "yamldecode(\"[&a0 1, {}]\")",
                (1..40)
                    .map(|n| format!("&a{n} [*a{0}, *a{0}]", n - 1))
                    .join(", ")
            ),
            "Error in function call",
        ),
        (
            format!("{}1{}", "[".repeat(100_000), "]".repeat(100_000)),
            "Nesting too deep",
        ),
        (format!("{}1", "-".repeat(100_000)), "Nesting too deep"),
        (
            format!("\"{}\"", "%{if true}".repeat(100_000)),
            "Nesting too deep",
        ),
        (format!("1{}", "+1".repeat(1_000)), "Expression too complex"),
    ] {
        let attempt = std::thread::Builder::new()
            .stack_size(64 << 20)
            .spawn(move || run(&format!("try({expression}, 0)")));
        let problems = attempt.unwrap().join().unwrap().unwrap_err();
        assert_eq!(
            (problems[0].summary.as_str(), problems[0].beyond_driftlab),
            (summary, true)
        );
    }
}

#[test]
fn a_secret_stays_out_of_messages() {
    for expression in [
        r#"tonumber(sensitive("hunter2"))"#,
        r#"lookup({}, sensitive("hunter2"))"#,
        r#"cidrhost(sensitive("hunter2"), 1)"#,
        r#"{ for v in [1, 2] : sensitive("hunter2") => v }"#,
        r#"{ for v in sensitive(["hunter2", "hunter2"]) : v => v }"#,
        r#"[for v in sensitive([{ a = "hunter2" }]) : v.a + 1]"#,
        r#"[for v in sensitive(["hunter2"]) : tonumber(v)]"#,
        r#"true ? sensitive({ hunter2 = 1 }) : { a = [] }"#,
    ] {
        let shown = run(expression)
            .unwrap_err()
            .iter()
            .map(|problem| format!("{} {:?} {:?}", problem.detail, problem.values, problem.hint))
            .join("");
        assert!(!shown.contains("hunter2"), "{shown}");
    }
}

#[test]
fn a_bad_reference_is_reported_from_a_branch_not_taken() {
    assert_eq!(
        answer("[try(local.nope, 1), true ? 1 : local.nope]"),
        "Error: Reference to undeclared local value"
    );
}

#[test]
fn a_failed_call_shows_its_place_and_its_values() {
    let problems = run("cidrhost(\n  local.template, 1) + tonumber(local.template)").unwrap_err();
    insta::assert_snapshot!(
        problems
            .iter()
            .map(|problem| problem.render(false, 78))
            .join("")
    );
}

fn any_expression() -> impl Strategy<Value = String> {
    let leaves = [
        "null",
        "true",
        "0",
        "-1",
        "2.5",
        "1e30",
        "(1/0)",
        "\"\"",
        "\"1\"",
        "[]",
        "{}",
        "toset([1])",
        "tomap({a=\"é\"})",
        "tolist(null)",
        "\"%5.1[1]v\"",
        "\"/(a|)/\"",
        "\"10.0.0.0/8\"",
        "\"2024-01-01T00:00:00Z\"",
        "sensitive(1)",
        "local.u.s",
        "local.u.l",
        "local.u.set",
        "local.u.o",
        "local.u.b",
        "local.u.any",
        "x",
    ];
    let text = "[-a-c0-2é%\\[\\]{}()\\\\'\",:./*&!| \n]{0,8}".prop_map(|text| quote_hcl(&text));
    let leaf = prop_oneof![3 => select(leaves.to_vec()).prop_map(String::from), 1 => text];
    let shapes = [
        "[A, B]",
        "{a = A, (B) = C}",
        "(A ? B : C)",
        "(A + B)",
        "(A % B)",
        "(A / B)",
        "(A == B)",
        "(A && B)",
        "(-A)",
        "A[B]",
        "(A).a",
        "A[*].a",
        "\"${A}-${B}\"",
        "\"%{for x in A}${B}%{endfor}\"",
        "[for x in A : B if C]",
        "{for x in A : B => C...}",
    ];
    let calls = functions::names()
        .filter(|name| *name != "bcrypt")
        .map(|name| {
            let function = functions::find(name).unwrap();
            let count = function.parameters.len() + 2 * usize::from(function.rest.is_some());
            format!("{name}({})", ["A", "B", "C"].iter().take(count).join(", "))
        });
    let shape = prop_oneof![
        select(shapes.map(String::from).to_vec()),
        select(calls.collect_vec())
    ];
    leaf.prop_recursive(3, 16, 3, move |inner| {
        (shape.clone(), inner.clone(), inner.clone(), inner).prop_map(|(shape, a, b, c)| {
            shape
                .chars()
                .map(|letter| match letter {
                    'A' => a.clone(),
                    'B' => b.clone(),
                    'C' => c.clone(),
                    _ => letter.into(),
                })
                .collect()
        })
    })
}

#[test]
fn a_yaml_tag_before_a_comma_is_an_error() {
    assert_eq!(answer(r#"can(yamldecode("{!,"))"#), "false");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_survives_the_decoders_and_a_trip_through_yaml(text in r#"(\PC|[ -~]|[-\[\]{}:,!&*|>%'"\\ \n\r\t0a]|!!str|: |- |\n  ){0,12}"#) {
        let decoders = r#"can(yamldecode(t)), can(jsondecode(t)), can(csvdecode(t)), can(regexall(t, t)), can(format(t, 1)),
            can(tonumber(t)), can(timeadd(timestamp(), t)), can(formatdate(t, timestamp()))"#;
        let checks = format!("[for t in [{}] : [yamldecode(yamlencode([t])) == [t], {decoders}]][0][0]", quote_hcl(&text));
        prop_assert_eq!(answer(&checks), "true");
    }

    #[test]
    fn any_expression_gives_errors_or_a_value_that_state_can_hold(expression in any_expression()) {
        let parsed = parse_expression(&Source::new("case", format!("[for x in [1] : {expression}][0]")));
        prop_assert!(parsed.is_ok(), "{parsed:?}");
        if let Ok(value) = evaluate(&parsed.unwrap(), &Prelude(fixtures().join("files"))) {
            let value = value.unmarked_deep();
            // An infinity has no JSON form.
            if let (true, Ok(stored)) = (value.is_wholly_known(), serde_json::to_string(&value.typed(&Type::Dynamic))) {
                prop_assert_eq!(Value::from_typed_json(&stored, &Type::Dynamic).map(|read| read.display()), Ok(value.display()));
            }
        }
    }
}

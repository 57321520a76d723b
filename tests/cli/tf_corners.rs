//! Corners of Terraform's behaviour that are easy to guess wrongly. Each was observed in 1.15.5.

use crate::support::Lab;

const DATA: &str = "resource \"terraform_data\" \"a\" {}\n";

fn applied(files: &[(&str, &str)]) -> Lab {
    let lab = Lab::with(files);
    lab.tf("init").ok();
    lab.tf("apply -auto-approve").ok();
    lab
}

#[test]
fn validate_init_and_get_read_variables_but_need_none() {
    let lab = Lab::with(&[("main.tf", "variable \"size\" { type = number }")]);
    for command in ["validate", "init", "get"] {
        lab.write("terraform.tfvars", "size = big");
        let refused = lab.tf(command).exits(1).says("Variables not allowed");
        assert!(!refused.stderr.contains("No value"), "{refused}");
        lab.write("terraform.tfvars", "size = \"big\"\nsise = 1");
        lab.tf(command).ok().says("Value for undeclared variable");
    }
}

#[test]
fn an_import_without_a_block_fails_only_the_plans_that_reach_it() {
    let import = |to: &str| format!("import {{\nto = {to}\nid = \"x\"\n}}");
    let lab = Lab::with(&[
        ("main.tf", DATA),
        ("n.tf", "resource \"terraform_data\" \"n\" { count = 1 }"),
    ]);
    let missing = "Configuration for import target does not exist";
    lab.write("import.tf", import("terraform_data.none"));
    lab.tf("plan").exits(1).says(missing).says("2 to add");
    for line in ["validate", "plan -destroy", "plan -target=terraform_data.a"] {
        lab.tf(line).ok();
    }
    lab.write("import.tf", import("terraform_data.n[1]"));
    lab.tf("plan").exits(1).says(missing).says("1 to add");
    lab.write("import.tf", import("terraform_data.none[0]"));
    lab.tf("validate").exits(1).says(missing);
}

#[test]
fn refresh_keeps_an_output_whose_block_is_gone() {
    let lab = applied(&[("main.tf", DATA), ("o.tf", "output \"o\" { value = 1 }")]);
    lab.write("o.tf", "");
    lab.tf("refresh").ok();
    let listed = lab.tf("output -state=terraform.tfstate").ok();
    assert_eq!(listed.stdout, "o = 1\n");
}

#[test]
fn moving_a_module_drops_the_dependencies_on_it() {
    let root = r#"
        module "m" { source = "./m" }
        resource "terraform_data" "user" { depends_on = [module.m] }
    "#;
    let lab = applied(&[("main.tf", root), ("m/main.tf", DATA)]);
    assert!(lab.read("terraform.tfstate").contains("dependencies"));
    lab.tf("state mv module.m module.n").ok();
    assert!(!lab.read("terraform.tfstate").contains("dependencies"));
}

#[test]
fn a_backend_in_a_child_module_draws_no_warning() {
    let lab = applied(&[
        ("main.tf", "module \"m\" { source = \"./m\" }"),
        ("m/main.tf", "terraform {\nbackend \"local\" {}\n}"),
    ]);
    lab.tf("validate").ok().says("The configuration is valid.");
}

#[test]
fn the_module_of_a_test_run_needs_init() {
    let run = "run \"setup\" {\nmodule { source = \"./setup\" }\n}";
    let lab = Lab::with(&[
        ("main.tf", ""),
        ("setup/main.tf", DATA),
        ("tests/a.tftest.hcl", run),
    ]);
    for command in ["test", "validate"] {
        lab.tf(command).exits(1).says("Module not installed");
    }
    lab.tf("init").ok().says("- test.tests.a.setup in setup");
    lab.tf("test").ok();
    lab.edit("tests/a.tftest.hcl", "./setup", "./none");
    lab.tf("test").exits(1).says("Module source has changed");
    lab.tf("init").exits(1).says("Unreadable module directory");
}

#[test]
fn the_variables_of_the_test_folder_outrank_options_for_its_own_tests() {
    let expecting = |value: &str| {
        format!(
            "run \"it\" {{\nassert {{\ncondition = var.from == \"{value}\"\nerror_message = \"No.\"\n}}\n}}"
        )
    };
    let lab = Lab::with(&[
        ("main.tf", "variable \"from\" { default = \"default\" }"),
        ("tests/terraform.tfvars", "from = \"folder\""),
        ("tests/a.tftest.hcl", &expecting("folder")),
        ("b.tftest.hcl", &expecting("default")),
    ]);
    lab.tf("test").ok();
    lab.tf("test -var from=option -filter=tests/a.tftest.hcl")
        .ok();
}

#[test]
fn mistakes_are_worded_as_terraform_words_them() {
    let lab = applied(&[("main.tf", DATA)]);
    lab.tf("apply next")
        .exits(1)
        .says("stat next: no such file");
    let refused = lab.tf("state replace-provider terraform.io/builtin/terraform acme/other");
    assert!(refused.stdout.contains("\nEnter a value: "), "{refused}");
    for (text, summary) in [
        (
            "resource \"terraform_data\" \"b\" {\nlifecycle { replace_triggered_by = [terraform_data.a[each.value]] }\n}",
            "Invalid each reference in replace_triggered_by",
        ),
        (
            "data \"terraform_remote_state\" \"b\" {\nbackend = \"floppy\"\nconfig = {}\n}",
            "Invalid backend configuration",
        ),
    ] {
        lab.write("b.tf", text);
        lab.tf("plan").exits(1).says(summary);
    }
    lab.write("b.tf", "terraform {\nbackend \"local\" { path = \"x\" }\n}");
    lab.write("terraform.tfstate.d/dev/terraform.tfstate", "");
    lab.tf("init -input=false")
        .exits(1)
        .says("Error asking for state migration action");
    lab.write("b.tf.json", r#"{"output": {"o": "x"}}"#);
    let refused = lab.tf("validate").exits(1);
    assert_eq!(refused.stderr.matches("Error: ").count(), 1, "{refused}");
}

fn summaries(lab: &Lab, line: &str) -> Vec<String> {
    let printed = lab.tf(line).to_string();
    let found = printed.lines().filter_map(|line| {
        let summary = line.strip_prefix("Error: ");
        summary.or(line.strip_prefix("Warning: "))
    });
    found.map(String::from).collect()
}

#[test]
fn one_mistake_can_echo_or_hide_another() {
    let cases: [(&str, &[&str]); 4] = [
        (
            "variable \"a\" {\ndefault = 1\noutput \"o\" {\nvalue = 1\n}\n",
            &["Unclosed configuration block", "Unsupported block type"],
        ),
        (
            "output \"o\" {\nvalue: 1\n}\n",
            &[
                "Missing required argument",
                "Argument or block definition required",
            ],
        ),
        ("output \"o\" {\nvalue = 1 +\n}\n", &["Invalid expression"]),
        (
            "output \"o\" { value = [var.a, module.b] }",
            &["Reference to undeclared module"],
        ),
    ];
    for (text, expected) in cases {
        let lab = Lab::with(&[("main.tf", text)]);
        assert_eq!(summaries(&lab, "validate"), expected, "{text}");
    }
}

#[test]
fn an_output_that_exports_a_deprecated_attribute_is_warned_of() {
    let lab = applied(&[("main.tf", "resource \"random_string\" \"s\" { length = 4 }")]);
    for (value, warnings) in [
        ("random_string.s", 1),
        ("!random_string.s.number", 1),
        ("random_string.s.id", 0),
        ("keys(random_string.s)", 0),
    ] {
        lab.write("o.tf", format!("output \"o\" {{ value = {value} }}"));
        for command in ["validate", "plan"] {
            let expected = vec!["Deprecated value used"; warnings];
            assert_eq!(summaries(&lab, command), expected, "{value}");
        }
    }
}

#[test]
fn a_test_is_torn_down_in_spite_of_prevent_destroy() {
    let guarded = DATA.replace("{}", "{\nlifecycle { prevent_destroy = true }\n}");
    let lab = Lab::with(&[("main.tf", &guarded), ("a.tftest.hcl", "run \"it\" {}")]);
    lab.tf("test").ok();
}

#[test]
fn nothing_moves_onto_itself_and_graph_names_a_cycle_its_own_way() {
    let lab = applied(&[("main.tf", DATA)]);
    lab.tf("state mv terraform_data.a terraform_data.a")
        .exits(1)
        .says("Invalid target address");
    lab.edit(
        "main.tf",
        "{}",
        "{ input = local.a }\nlocals { a = terraform_data.a.id }",
    );
    lab.tf("graph")
        .exits(1)
        .says("Cycle: local.a (expand), terraform_data.a (expand)");
}

#[test]
fn misplaced_and_broken_things_get_their_own_message() {
    let lab = Lab::with(&[("main.tf", "required_providers {}")]);
    assert_eq!(
        summaries(&lab, "validate"),
        ["Invalid required_providers block"]
    );
    lab.write("main.tf", "variable \"size\" {}");
    lab.write(
        "a.tftest.hcl",
        "override_resource { target = terraform_data.none }",
    );
    assert_eq!(summaries(&lab, "test"), ["Invalid override target"]);
    lab.write("terraform.tfvars", "size = 1 +\n");
    assert_eq!(summaries(&lab, "apply"), ["Invalid expression"]);
    lab.write("main.tf", "module \"m\" { source = \"./m\" }");
    lab.tf("import terraform_data.a x")
        .says("on main.tf line 1");
}

#[test]
fn under_a_target_references_see_only_the_instances_that_will_exist() {
    let main = r#"
        resource "terraform_data" "a" { for_each = toset(["x", "y"]) }
        resource "terraform_data" "n" { count = 3 }
        output "seen" { value = [keys(terraform_data.a), length(terraform_data.n)] }
    "#;
    let lab = Lab::with(&[("main.tf", main)]);
    let apply = |targets: [&str; 2]| {
        let [first, second] = targets.map(|it| format!("-target=terraform_data.{it}"));
        lab.run(&["tf", "apply", "-auto-approve", &first, &second])
    };
    lab.write("y.tf", r#"output "y" { value = terraform_data.a["y"].id }"#);
    let refused = apply([r#"a["x"]"#, "n[1]"]).exits(1).says("Invalid index");
    assert!(!refused.stdout.contains("Creating"), "{refused}");
    lab.write("y.tf", "");
    apply([r#"a["x"]"#, "n[1]"]).ok();
    let seen = || lab.tf("output -json seen").ok().json();
    assert_eq!(seen(), serde_json::json!([["x"], 2]));
    apply([r#"a["y"]"#, "n[0]"]).ok();
    assert_eq!(seen(), serde_json::json!([["x", "y"], 2]));
}

#[test]
fn a_remote_state_is_faulted_at_its_argument() {
    let main = "data \"terraform_remote_state\" \"r\" {\nbackend = \"floppy\"\nconfig = { paht = \"x\" }\n}";
    let lab = Lab::with(&[("main.tf", main)]);
    lab.tf("validate").exits(1).says("on main.tf line 2");
    lab.edit("main.tf", "floppy", "local");
    lab.tf("plan").exits(1).says("on main.tf line 3");
}

#[test]
fn a_provider_under_two_local_names_is_warned_of() {
    let main = "terraform {\nrequired_providers {\nr = { source = \"hashicorp/random\" }\n}\n}";
    let lab = Lab::with(&[("main.tf", main)]);
    assert!(summaries(&lab, "init").is_empty());
    lab.write("pet.tf", r#"resource "random_pet" "p" {}"#);
    let duplicate = "Warning: Duplicate required provider";
    lab.tf("validate")
        .ok()
        .says(duplicate)
        .says("pet.tf line 1");
    lab.write("pet.tf", "");
    lab.edit(
        "main.tf",
        "r = ",
        "q = { source = \"hashicorp/random\" }\nr = ",
    );
    lab.tf("validate")
        .ok()
        .says(duplicate)
        .says("main.tf line 4");
}

#[test]
fn graph_names_the_call_of_a_missing_module_by_its_whole_path() {
    let lab = Lab::with(&[("main.tf", "module \"m\" { source = \"./m\" }")]);
    let whole = format!("{}main.tf line 1", std::path::MAIN_SEPARATOR);
    lab.tf("graph").exits(1).says(&whole);
    lab.write("main.tf", "output \"o\" {}");
    lab.tf("graph").exits(1).says("on main.tf line 1");
}

#[test]
fn an_infinity_is_refused_before_it_reaches_the_state() {
    let lab = applied(&[("main.tf", DATA)]);
    let state = lab.read("terraform.tfstate");
    for (block, complaint) in [
        (
            "resource \"terraform_data\" \"b\" { input = { size = log(0, 10) } }",
            "failed to encode terraform_data.b in state",
        ),
        (
            "output \"o\" { value = [1 / 0] }",
            "Failed to serialize output value",
        ),
    ] {
        lab.write("more.tf", block);
        lab.tf("validate").ok();
        lab.tf("apply -auto-approve").exits(1).says(complaint);
        assert_eq!(lab.read("terraform.tfstate"), state);
    }
}

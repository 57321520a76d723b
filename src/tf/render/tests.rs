//! Shapes that only the platforms' providers have: nested attributes and blocks.

use std::sync::Arc;

use super::Style;
use super::align::align;
use super::compare::Pair;
use super::print::Printer;
use crate::schema::{Attribute, Nesting, Presence, Schema, Shape};
use crate::value::{Path, Step, Type, Value};

fn schema() -> Schema {
    let attribute = |shape: Shape| Attribute::new(Presence::Optional, shape);
    let disk = Arc::new(Schema::new(
        ["dev", "bus"].map(|name| (name, attribute(Type::String.into()))),
    ));
    Schema::new([
        ("name", attribute(Type::String.into())),
        (
            "boot",
            attribute(Shape::Nested(Nesting::Single, disk.clone())),
        ),
        (
            "disks",
            attribute(Shape::Nested(Nesting::List, disk.clone())),
        ),
        ("spare", attribute(Shape::Block(Nesting::List, disk))),
    ])
}

fn value(json: &str) -> Value {
    Value::from_typed_json(json, &schema().implied_type()).unwrap()
}

fn printed(pair: Pair<'_>) -> String {
    Printer::for_plan(Style {
        colour: false,
        width: 78,
    })
    .value(&pair.block(&schema()))
}

#[test]
fn nested_lists_and_blocks_are_compared_by_position() {
    let before = value(
        r#"{"name":"vm","disks":[{"dev":"a"},{"dev":"b","bus":"ide"}],"spare":[{"dev":"x"},{"dev":"y"}]}"#,
    );
    let after = value(
        r#"{"name":"vm","disks":[{"dev":"a"},{"dev":"c"},{"dev":"d"}],"spare":[{"dev":"x"}]}"#,
    );
    let forcing = [Path::attribute("disks")
        .join(Step::Index(1))
        .join(Step::Attribute("dev".into()))];
    insta::assert_snapshot!(printed(Pair::whole(&before, &after).forcing(&forcing)), @r#"
    {
          ~ disks = [
              ~ {
                  - bus = "ide" -> null
                  ~ dev = "b" -> "c" # forces replacement
                },
              + {
                  + dev = "d"
                },
                # (1 unchanged element hidden)
            ]
            name  = "vm"

          - spare {
              - dev = "y" -> null
            }

            # (1 unchanged block hidden)
        }
    "#);
}

#[test]
fn the_attributes_of_a_nested_object_become_unknown_with_it() {
    let before = value(r#"{"boot":{"dev":"a"}}"#);
    let mut after = before.clone();
    after.set("boot", Value::dynamic());
    insta::assert_snapshot!(printed(Pair::whole(&before, &after)), @r#"
    {
          ~ boot = {
              + bus = (known after apply)
              ~ dev = "a" -> (known after apply)
            } -> (known after apply)
        }
    "#);
}

#[test]
fn drift_shows_only_the_relevant_attributes() {
    let (before, after) = (
        value(r#"{"boot":{"dev":"a","bus":"a"}}"#),
        value(r#"{"boot":{"dev":"b","bus":"b"}}"#),
    );
    let relevant = [Path::attribute("boot").join(Step::Attribute("bus".into()))];
    insta::assert_snapshot!(printed(Pair::whole(&before, &after).showing_only(&relevant)), @r#"
    {
          ~ boot = {
              ~ bus = "a" -> "b"
                # (1 unchanged attribute hidden)
            }
        }
    "#);
}

#[test]
fn an_alignment_uses_every_element_once_and_in_order() {
    for length in [0, 7, 3000] {
        let old: Vec<usize> = (0..length).map(|n| n * n % 11).collect();
        let new: Vec<usize> = (0..length + 5).map(|n| n * 3 % 7).collect();
        let matches = align(&old, &new, |_, _| false);
        assert!(matches.iter().filter_map(|found| found.0).eq(0..old.len()));
        assert!(matches.iter().filter_map(|found| found.1).eq(0..new.len()));
    }
}

//! What state and plans ask of values. The evaluator's tables cover conversion and arithmetic.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::value::RawValue;

use super::*;

fn json(text: &str) -> Value {
    Value::from_json(text).unwrap()
}

#[test]
fn a_dynamic_slot_is_stored_with_its_type_and_every_digit() {
    let schema = Type::object([
        ("input", Type::Dynamic),
        ("unset", Type::Dynamic),
        ("tags", Type::set(Type::String)),
    ]);
    let value = json(
        r#"{"input": [0.1, 123456789012345678901234567890], "unset": null, "tags": ["b", "a"]}"#,
    )
    .convert(&schema)
    .unwrap();
    let stored = serde_json::to_string(&value.typed(&schema)).unwrap();
    assert_eq!(
        stored,
        r#"{"input":{"value":[0.1,123456789012345678901234567890],"type":["tuple",["number","number"]]},"tags":["a","b"],"unset":null}"#
    );
    assert_eq!(Value::from_typed_json(&stored, &schema), Ok(value));
}

#[test]
fn stored_objects_may_lack_attributes_but_not_mistype_them() {
    let schema = Type::object([("size", Type::Number)]);
    assert_eq!(
        Value::from_typed_json(r#"{"gone": 1}"#, &schema),
        Ok(Value::object([("size", Value::null(Type::Number))]))
    );
    assert_eq!(
        Value::from_typed_json(r#"{"size": []}"#, &schema),
        Err("size: number required".into())
    );
}

#[test]
fn a_stored_object_reads_the_same_in_any_order_and_layout() {
    let schema = Type::object([("a", Type::Dynamic), ("b", Type::tuple([Type::Bool]))]);
    let read = |text| Value::from_typed_json(text, &schema);
    let expected = Ok(json(r#"{"a": {"k": "]\"}"}, "b": [true]}"#));
    for text in [
        r#"{"a":{"value":{"k":"]\"}"},"type":["object",{"k":"string"}]},"b":[true]}"#,
        r#"{ "b" : [ false ], "extra" : [ { "a" : 1 } ], "\u0062" : [ true ],
             "a" : { "type" : [ "object", { "k" : "string" } ], "value" : { "k" : "]\"}" } } }"#,
    ] {
        assert_eq!(read(text), expected, "{text}");
    }
    for (text, why) in [
        (r#"{"b": []}"#, "b: tuple required"),
        (r#"{"b": [true, true]}"#, "b: tuple required"),
        (
            r#"{"a": {"value": 1}}"#,
            "a: a value and its type are required",
        ),
    ] {
        assert_eq!(read(text), Err(why.into()));
    }
}

fn any_json() -> impl Strategy<Value = serde_json::Value> {
    const TEXT: &str = r#"[\[\]{}:,"\\ \né0]{0,4}"#;
    let leaf = prop_oneof![
        any::<Option<i32>>().prop_map(serde_json::Value::from),
        TEXT.prop_map(serde_json::Value::from),
    ];
    leaf.prop_recursive(4, 60, 16, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(serde_json::Value::from),
            prop::collection::vec((TEXT, inner), 0..16).prop_map(serde_json::Value::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn json_is_indented_as_serde_does_it(document in any_json()) {
        let pretty = format!("{document:#}\n");
        prop_assert_eq!(&indented(&document, 0), &pretty);
        for text in [document.to_string(), pretty.clone()] {
            let raw = RawValue::from_string(text).unwrap();
            prop_assert_eq!(&indented(&raw, 0), &pretty);
            prop_assert_eq!(indented(&[&raw], 0), indented(&[&document], 0));
        }
        prop_assert_eq!(tokens(&pretty).collect::<String>(), document.to_string());
    }

    #[test]
    fn any_value_comes_back_from_an_indented_slot(document in any_json()) {
        let value = json(&document.to_string());
        let stored = indented(&value.typed(&Type::Dynamic), 0);
        let read = Value::from_typed_json(&stored, &Type::Dynamic);
        prop_assert_eq!(read, Ok(value));
    }

    #[test]
    fn fields_behave_as_a_sorted_map(entries in prop::collection::vec(("[a-z]", any::<i64>()), 0..40)) {
        let expected = std::collections::BTreeMap::from_iter(entries.clone());
        let object = Value::object(entries.into_iter().map(|(name, whole)| (name, whole.into())));
        prop_assert_eq!(object.to_json(), serde_json::to_string(&expected).unwrap());
        for name in ('a'..='z').map(String::from) {
            prop_assert_eq!(object.get(&name).cloned(), expected.get(&name).map(|&it| it.into()));
        }
    }
}

#[test]
fn marks_come_off_and_go_back_on_by_path() {
    let plain = json(r#"{"a": [1, 2], "b": 3}"#);
    let path = Path::attribute("a").join(Step::Index(1));
    let marked = plain
        .clone()
        .with_marks_at(&path, Marks::SENSITIVE)
        .with_marks_at(&Path::attribute("absent"), Marks::SENSITIVE);
    assert_eq!(marked.sensitive_paths(), [path]);
    assert_ne!(marked, plain);
    assert_eq!(marked.unmarked_deep(), plain);
}

#[test]
fn a_failed_conversion_says_where() {
    let wanted = Type::list(Type::object([
        ("ram", Type::Number),
        ("name", Type::String),
    ]));
    for (given, path, message) in [
        (
            "[{}]",
            "",
            r#"element 0: attributes "name" and "ram" are required"#,
        ),
        (
            r#"[{"name": [], "ram": 1}]"#,
            "",
            r#"element 0: attribute "name": string required, but have tuple"#,
        ),
        (
            r#"[{"name": "a", "ram": "much"}]"#,
            "[0].ram",
            "a number is required",
        ),
    ] {
        let error = json(given).convert(&wanted).unwrap_err();
        assert_eq!(
            (error.path.to_string().as_str(), error.message.as_str()),
            (path, message)
        );
    }
}

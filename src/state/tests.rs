use serde_json::value::RawValue;

use super::*;
use crate::value::indented;

const FOREIGN: &str = r#"{"version":4,"terraform_version":"1.15.5","serial":7,"lineage":"l",
"outputs":{"o":{"value":[1],"type":["set","number"],"sensitive":true}},
"resources":[{"module":"module.m[\"k\"]","mode":"managed","type":"far_thing","name":"a",
"provider":"module.m.provider[\"example.com/far/far\"].west","instances":[
{"index_key":0,"status":"tainted","schema_version":2,
"attributes":{"z":123456789012345678901234567890.5,"a":"} \\\" , [","e":{}},
"sensitive_attributes":[[{"type":"get_attr","value":"a"},{"type":"index","value":{"value":1,"type":"number"}}]],
"identity_schema_version":1,"identity":{"id":"x"},"private":"bnVsbA==",
"dependencies":["module.m.data.far_x.y"],"create_before_destroy":true},
{"index_key":0,"deposed":"00000001","schema_version":2,"attributes":{},"sensitive_attributes":[],"identity_schema_version":0}
]}],"check_results":null}"#;

#[test]
fn what_an_unknown_provider_wrote_survives_a_round_trip() {
    let text = indented(&RawValue::from_string(FOREIGN.into()).unwrap(), 0);
    assert_eq!(Snapshot::parse("s", &text).unwrap().to_text(), text);
}

#[test]
fn logged_steps_rebuild_the_instances() {
    let state = Snapshot::parse("s", FOREIGN).unwrap().state;
    let (addr, instance) = state.instances.first_key_value().unwrap();
    let mut rebuilt = State::default();
    rebuilt
        .replay_step(State::step_line(addr, Some(instance)).as_bytes())
        .unwrap();
    assert_eq!(rebuilt.instances, state.instances);
    rebuilt
        .replay_step(State::step_line(addr, None).as_bytes())
        .unwrap();
    assert!(rebuilt.is_empty());
}

#[test]
fn a_file_that_cannot_be_trusted_is_refused_with_its_cause() {
    for (text, cause) in [
        ("{\n\"version\": 4,".to_owned(), "line 2"),
        (
            r#"{"version": 5, "resources": 1}"#.to_owned(),
            "format version 5",
        ),
        (r#"{"serial": 1}"#.to_owned(), "missing field `version`"),
        (
            FOREIGN.replace("module.m.data.far_x.y", "far_x"),
            "invalid address",
        ),
        (
            FOREIGN.replace(r#""deposed":"00000001","#, ""),
            "appears more than once",
        ),
    ] {
        let error = Snapshot::parse("s", &text).unwrap_err();
        assert!(error.detail.contains(cause), "{}", error.detail);
    }
}

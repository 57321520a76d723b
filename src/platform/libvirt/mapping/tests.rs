use super::tables::{DOMAIN, NETWORK};
use super::*;
use crate::platform::libvirt::xml::{Element, Style};
use crate::value::Value;

fn value(fields: &[Field], json: &str) -> Value {
    Value::from_typed_json(json, &schema(fields).implied_type()).unwrap()
}

fn devices(json: &str) -> Value {
    value(DOMAIN, &format!(r#"{{"devices": {json}}}"#))
}

fn domain_with(devices: &str) -> Element {
    Element::parse(&format!("<domain><devices>{devices}</devices></domain>")).unwrap()
}

#[test]
fn attributes_and_xml_give_each_other() {
    for (json, xml) in [
        (
            r#"{"disks": [{"source": {"volume": {"pool": "p", "volume": "v"}}, "read_only": true}]}"#,
            "<disk type='volume'><source pool='p' volume='v'/><readonly/></disk>",
        ),
        (
            r#"{"rngs": [{"model": "virtio", "backend": {"random": "/dev/urandom"}}]}"#,
            "<rng model='virtio'><backend model='random'>/dev/urandom</backend></rng>",
        ),
        (
            r#"{"channels": [{"source": {"spice_vmc": true}, "target": {"virt_io": {"name": "a'b"}}}]}"#,
            "<channel type='spicevmc'><target name='a&apos;b' type='virtio'/></channel>",
        ),
        (
            r#"{"controllers": [{"type": "usb", "index": 0}, {"type": "sata"}]}"#,
            "<controller type='usb' index='0'/><controller type='sata'/>",
        ),
    ] {
        let (value, xml) = (devices(json), domain_with(xml));
        let written = write("domain", DOMAIN, &value);
        assert_eq!(written.render(Style::Compact), xml.render(Style::Compact));
        assert_eq!(read_all(DOMAIN, &xml), value);
    }
}

#[test]
fn what_libvirt_adds_reorders_or_respells_is_not_drift() {
    for (json, xml) in [
        (
            r#"{"controllers": [{"type": "scsi"}]}"#,
            "<controller type='usb'/><controller type='scsi' index='0'/>",
        ),
        (
            r#"{"disks": [{"target": {"dev": "vdb"}}, {"target": {"dev": "vda"}}]}"#,
            "<disk><target dev='vda' bus='virtio'/></disk><disk><target dev='vdb'/></disk>",
        ),
        (
            r#"{"interfaces": [{"mac": {"address": "52:AB"}}]}"#,
            "<interface><mac address='52:ab'/></interface>",
        ),
        (r#"{"disks": [], "videos": null}"#, "<video/>"),
        (r#"{"disks": [{"read_only": false}]}"#, "<disk/>"),
        ("null", "<input type='mouse'/>"),
    ] {
        assert_eq!(
            read(DOMAIN, &domain_with(xml), &devices(json)),
            devices(json),
            "{xml}"
        );
    }
}

#[test]
fn drift_is_read_into_the_place_where_it_is_configured() {
    for (known, xml, found) in [
        (
            r#"{"disks": [{"target": {"dev": "vdb"}, "serial": "b"}, {"target": {"dev": "vda"}}]}"#,
            "<disk><target dev='vda'/></disk><disk><target dev='vdb'/><serial>x</serial></disk>",
            r#"{"disks": [{"target": {"dev": "vdb"}, "serial": "x"}, {"target": {"dev": "vda"}}]}"#,
        ),
        (
            r#"{"disks": [{"read_only": false}]}"#,
            "<disk><readonly/></disk>",
            r#"{"disks": [{"read_only": true}]}"#,
        ),
        (r#"{"videos": [{}]}"#, "", r#"{"videos": []}"#),
        (
            "null",
            "<interface type='user'/>",
            r#"{"interfaces": [{"source": {"user": {}}}]}"#,
        ),
    ] {
        assert_eq!(
            read(DOMAIN, &domain_with(xml), &devices(known)),
            devices(found),
            "{xml}"
        );
    }
}

#[test]
fn a_computed_attribute_is_filled_in_only_where_its_parent_is_configured() {
    let xml = Element::parse("<network><bridge name='virbr1' stp='on'/></network>").unwrap();
    let bridge = |json| {
        read(NETWORK, &xml, &value(NETWORK, json))
            .text("bridge.name")
            .map(String::from)
    };
    assert_eq!(bridge(r#"{"bridge": {}}"#).as_deref(), Some("virbr1"));
    assert_eq!(bridge("{}"), None);
}

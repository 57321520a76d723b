//! What the values of a VM's attributes may be.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use super::schema::SCHEMA;
use crate::platform::dotted::{Dotted, invalid, path};
use crate::platform::proxmox::provider::attributes::{
    Rules, not_simulated, unless_among, unless_between, unless_plain, without_indices,
};
use crate::platform::proxmox::spec::Blocks;
use crate::platform::proxmox::spec::fields::{self, Field, Kind};
use crate::platform::proxmox::spec::notation::{Card, is_slot};
use crate::provider::Problem;
use crate::value::Value;

const RULES: Rules = Rules {
    repeatable: &[
        "disk",
        "network_device",
        "serial_device",
        "initialization.ip_config",
    ],
    not_simulated: &[
        "agent.wait_for_ip",
        "amd_sev",
        "audio_device",
        "cpu.affinity",
        "disk.queues",
        "disk.speed",
        "hook_script_file_id",
        "hostpci",
        "hotplug",
        "initialization.file_format",
        "kvm_arguments",
        "memory.hugepages",
        "memory.keep_hugepages",
        "memory.shared",
        "numa",
        "rng",
        "smbios",
        "usb",
        "vga.clipboard",
        "virtiofs",
        "watchdog",
    ],
};

const KEYBOARDS: &str = "da de de-ch en-gb en-us es fi fr fr-be fr-ca fr-ch hu is it ja lt mk nl no pl pt pt-br sl sv tr";
const DISPLAYS: &str =
    "cirrus none qxl qxl2 qxl3 qxl4 serial0 serial1 serial2 serial3 std virtio virtio-gl vmware";
const PROCESSORS: &str = "\
    486 Broadwell Broadwell-IBRS Broadwell-noTSX Broadwell-noTSX-IBRS Cascadelake-Server \
    Cascadelake-Server-noTSX Cascadelake-Server-v2 Cascadelake-Server-v4 Cascadelake-Server-v5 \
    Conroe Cooperlake Cooperlake-v2 EPYC EPYC-Genoa EPYC-IBPB EPYC-Milan EPYC-Rome EPYC-Rome-v2 \
    EPYC-Rome-v3 EPYC-Rome-v4 EPYC-v3 EPYC-v4 Haswell Haswell-IBRS Haswell-noTSX \
    Haswell-noTSX-IBRS Icelake-Client Icelake-Client-noTSX Icelake-Server Icelake-Server-noTSX \
    Icelake-Server-v3 Icelake-Server-v4 Icelake-Server-v5 Icelake-Server-v6 IvyBridge \
    IvyBridge-IBRS KnightsMill Nehalem Nehalem-IBRS Opteron_G1 Opteron_G2 Opteron_G3 Opteron_G4 \
    Opteron_G5 Penryn SandyBridge SandyBridge-IBRS SapphireRapids Skylake-Client \
    Skylake-Client-IBRS Skylake-Client-noTSX-IBRS Skylake-Client-v4 Skylake-Server \
    Skylake-Server-IBRS Skylake-Server-noTSX-IBRS Skylake-Server-v4 Skylake-Server-v5 Westmere \
    Westmere-IBRS athlon core2duo coreduo host kvm32 kvm64 max pentium pentium2 pentium3 phenom \
    qemu32 qemu64 x86-64-v2 x86-64-v2-AES x86-64-v3 x86-64-v4";

pub fn problems(config: &Value) -> Vec<Problem> {
    let mut problems = RULES.check(&SCHEMA, config, fault);
    SCHEMA.visit(config, &mut |trail, _, value| {
        let path = &trail.path();
        let lacking = lacking_value(&without_indices(path), value);
        problems.extend(lacking.map(|what| not_simulated(path, what)));
    });
    let drives = ["disk", "cdrom", "initialization"]
        .iter()
        .flat_map(|name| config.blocks(name));
    let slots = drives.filter_map(|drive| {
        let is_cdrom = drive.get("enabled").is_some() && !drive.is_pending("interface");
        drive
            .filled("interface")
            .or(is_cdrom.then(|| "ide3".into()))
    });
    problems.extend(
        slots
            .duplicates()
            .map(|slot| invalid(&path("disk"), &format!("names the interface {slot} twice"))),
    );
    problems
}

/// A value that the real provider takes, of an attribute whose other values are simulated.
fn lacking_value(name: &str, value: &Value) -> Option<&'static str> {
    match name {
        "efi_disk.file_format" if matches!(value.as_str()?, "qcow2" | "vmdk") => {
            Some("an EFI disk that is not raw")
        }
        "cpu.architecture" if value.as_str()? == "aarch64" => Some("the architecture aarch64"),
        "network_device.enabled" if !value.as_bool()? => Some("a card that is not enabled"),
        "vm_id" if value.as_number()?.as_i64()? == -1 => Some("a vm_id of -1"),
        _ => None,
    }
}

fn fault(name: &str, value: &Value) -> Option<String> {
    match name {
        "node_name"
        | "clone.node_name"
        | "clone.datastore_id"
        | "disk.datastore_id"
        | "efi_disk.datastore_id"
        | "tpm_state.datastore_id"
        | "initialization.datastore_id" => unless_plain(value),
        "name" => unless_host_name(value.as_str()?),
        _ if lacking_value(name, value).is_some() => None,
        "vm_id" | "clone.vm_id" => unless_between(100, i32::MAX as u64, value),
        "keyboard_layout" => unless_among(KEYBOARDS, value),
        "machine" => unless_machine(value.as_str()?),
        "cpu.type" if value.as_str()?.starts_with("custom-") => None,
        "cpu.type" => unless_among(PROCESSORS, value)
            .map(|_| "must be a CPU model such as host, x86-64-v2-AES or custom-NAME".into()),
        "cpu.architecture" => unless_among("aarch64 x86_64", value),
        "tpm_state.version" => unless_among("v1.2 v2.0", value),
        "cpu.hotplugged" => unless_between(0, 2304, value),
        "cpu.units" => unless_between(0, 262_144, value),
        "cpu.limit" => {
            let limit: f64 = value.as_number()?.to_string().parse().ok()?;
            (!(0.0..=128.0).contains(&limit)).then(|| "must be from 0 to 128".into())
        }
        "memory.floating" => unless_between(0, 268_435_456, value),
        "vga.memory" => unless_between(4, 512, value),
        "vga.type" => unless_among(DISPLAYS, value),
        "network_device.queues" => unless_between(0, 64, value),
        "network_device.mac_address" => {
            let is_octet = |it: &str| it.len() == 2 && it.chars().all(|it| it.is_ascii_hexdigit());
            let octets = value.as_str()?.split(':').collect_vec();
            (octets.len() != 6 || !octets.into_iter().all(is_octet))
                .then(|| "must be a valid MAC address (A0:B1:C2:D3:E4:F5)".into())
        }
        "serial_device" => {
            (value.elements().count() > 4).then(|| "may have 4 blocks at most".into())
        }
        "serial_device.device" => {
            let device = value.as_str()?;
            (device != "socket" && !device.starts_with("/dev/"))
                .then(|| "must be socket, or a path in /dev".into())
        }
        "disk.serial" => (value.as_str()?.len() > 20).then(|| "may have 20 bytes at most".into()),
        "cdrom.file_id" if matches!(value.as_str()?, "none" | "cdrom") => None,
        _ if name.ends_with("file_id") || name == "disk.import_from" => {
            let parts = value.as_str()?.split_once(':');
            let is_id = parts.is_some_and(|(storage, file)| {
                !storage.is_empty() && !file.is_empty() && unless_plain(&storage.into()).is_none()
            });
            (!is_id).then(|| {
                "must be a valid file identifier (datastore-name:iso/some-file.img)".into()
            })
        }
        "cpu.cores" => unless_between(1, 2304, value),
        "cpu.sockets" => unless_between(1, 16, value),
        "memory.dedicated" => unless_between(64, 268_435_456, value),
        "disk.size" => unless_between(1, 1 << 30, value),
        "disk.file_format" | "efi_disk.file_format" => unless_among("qcow2 raw vmdk", value),
        "network_device.model" => unless_among(Card::MODELS, value),
        "initialization.type" => unless_among("configdrive2 nocloud", value),
        "agent.timeout" => seconds(value.as_str()?)
            .is_none()
            .then(|| "must be a duration such as 90s or 15m".into()),
        "cdrom.interface" if value.as_str()?.starts_with("virtio") => {
            Some("must be on the ide, sata or scsi bus".into())
        }
        "disk.interface" | "cdrom.interface" | "initialization.interface" => {
            (!is_slot(value.as_str()?))
                .then(|| "must be a bus and a number, such as scsi0, virtio1, sata0 or ide2".into())
        }
        _ if name.starts_with("timeout_") => unless_between(0, 7 * 24 * 3600, value),
        _ => match field(name)?.kind {
            Kind::Choice(words) => unless_among(words, value),
            _ => None,
        },
    }
}

fn field(name: &str) -> Option<&'static Field> {
    let (fields, attribute) = match name.split_once('.') {
        None => (fields::TOP, name),
        Some(("efi_disk", attribute)) => (fields::EFI, attribute),
        Some(("disk", attribute)) => (fields::DISK, attribute),
        Some((group, attribute)) => (
            fields::GROUPS.iter().find(|(it, _)| *it == group)?.1,
            attribute,
        ),
    };
    fields.iter().find(|field| field.attribute == attribute)
}

fn unless_machine(machine: &str) -> Option<String> {
    static FORM: LazyLock<Regex> = LazyLock::new(|| {
        let (version, revision) = (r"-\d+(\.\d+)+", r"(\+pve\d+)?");
        let pinned = format!(r"pc(-i440fx|-q35)?{version}{revision}(\.pxe)?");
        let form =
            format!("^(pc|q35(,viommu=(intel|virtio))?|{pinned}|virt({version})?{revision})$");
        Regex::new(&form).expect("valid")
    });
    (!FORM.is_match(machine)).then(|| "must be a valid machine type, such as pc or q35".into())
}

fn unless_host_name(name: &str) -> Option<String> {
    let is_label = |label: &str| {
        !label.is_empty()
            && label.trim_matches('-') == label
            && label
                .chars()
                .all(|it| it.is_ascii_alphanumeric() || it == '-')
    };
    (!name.split('.').all(is_label))
        .then(|| "must be a valid DNS name: letters, digits, dashes and dots".into())
}

/// The length of a duration such as `1h30m`.
pub fn seconds(duration: &str) -> Option<u64> {
    duration
        .split_inclusive(['h', 'm', 's'])
        .try_fold(0_u64, |total, part| {
            let units = [('h', 3600), ('m', 60), ('s', 1)];
            let (count, unit) = units
                .into_iter()
                .find_map(|(letter, unit)| Some((part.strip_suffix(letter)?, unit)))?;
            total.checked_add(u64::from(count.parse::<u16>().ok()?) * unit)
        })
}

use std::path::Path;
use std::sync::Arc;

use super::*;
use crate::addr::{ProviderAddr, ProviderSource};
use crate::files::{Files, MemoryFiles};
use crate::schema::Schema;
use crate::state::{Object, State};
use crate::value::{Type, Value};

const STATE: &str = "/lab/terraform.tfstate";
const LOG: &str = "/lab/.terraform.tfstate.steps";

fn open(files: &Arc<MemoryFiles>) -> LocalStore {
    LocalBackend::new(
        files.clone(),
        Path::new("/lab"),
        &Value::null(Type::Dynamic),
    )
    .store(DEFAULT_WORKSPACE)
}

/// The files that an apply leaves when it is killed after creating two objects.
fn after_a_crash() -> Arc<MemoryFiles> {
    let files = Arc::new(MemoryFiles::default());
    let base = Snapshot {
        lineage: "first".into(),
        ..Snapshot::default()
    };
    let (mut store, mut state) = (open(&files), State::default());
    let provider = Arc::new(ProviderAddr {
        module: Default::default(),
        source: ProviderSource::implied("null"),
        alias: None,
    });
    for addr in ["null_resource.a", "null_resource.b"] {
        let addr = addr.parse().unwrap();
        let object = Object::new(&Value::object::<&str>([]), &Schema::default());
        state.put(&addr, None, &provider, object);
        store.record(&base, &addr, state.instances.get(&addr));
        store.commit(&base).unwrap();
    }
    files
}

fn objects(store: &mut LocalStore) -> usize {
    store
        .read(&mut Vec::new())
        .unwrap()
        .map_or(0, |snapshot| snapshot.state.instances.len())
}

#[test]
fn a_log_cut_anywhere_keeps_every_whole_step() {
    let files = after_a_crash();
    let log = files.read(Path::new(LOG)).unwrap();
    for end in 0..=log.len() {
        files.put(LOG, &log[..end]);
        // A line that lacks only its break is whole.
        let lines = log
            .iter()
            .take(end + 1)
            .filter(|&&byte| byte == b'\n')
            .count();
        assert_eq!(objects(&mut open(&files)), lines.saturating_sub(1));
    }
}

#[test]
fn only_the_holder_of_the_lock_folds_the_log() {
    let files = after_a_crash();
    let mut store = open(&files);
    assert_eq!(objects(&mut store), 2);
    assert!(files.kind(Path::new(LOG)).is_some());
    store.try_lock(&LockInfo::default()).unwrap().unwrap();
    assert_eq!(objects(&mut store), 2);
    assert!(files.kind(Path::new(LOG)).is_none());
    assert_eq!(objects(&mut open(&files)), 2);
}

#[test]
fn a_log_is_not_applied_to_another_state() {
    let files = after_a_crash();
    for (lineage, serial) in [("second", 0), ("first", 1)] {
        files.put(
            STATE,
            Snapshot {
                lineage: lineage.into(),
                serial,
                state: State::default(),
            }
            .to_text(),
        );
        assert_eq!(objects(&mut open(&files)), 0);
    }
    files.remove(Path::new(STATE)).unwrap();
    assert_eq!(objects(&mut open(&files)), 0);
}

#[test]
fn a_newer_or_damaged_log_is_refused() {
    let files = after_a_crash();
    let log = files.read_text(Path::new(LOG)).unwrap();
    for (old, new, cause) in [
        ("\"version\":1", "\"version\":2", "version 2"),
        ("null_resource.b", "?", "Line 3"),
    ] {
        files.put(LOG, log.replace(old, new));
        let error = open(&files).read(&mut Vec::new()).unwrap_err();
        assert!(error.detail.contains(cause), "{}", error.detail);
    }
}

#[test]
fn a_dead_holder_does_not_keep_the_lock() {
    let files = Arc::new(MemoryFiles::default());
    files.put("/lab/.terraform.tfstate.lock.info", r#"{"ID":"dead"}"#);
    assert_eq!(open(&files).try_lock(&LockInfo::default()).unwrap(), Ok(()));
    assert!(files.list(Path::new("/lab")).unwrap().is_empty());
}

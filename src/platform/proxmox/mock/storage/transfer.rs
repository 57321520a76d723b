//! Bringing a file onto a storage. There is no network: the URL of a disk image gives a stand-in.

use serde_json::json;

use super::{named, volumes};
use crate::platform::World;
use crate::platform::checksum;
use crate::platform::disk::{Content, Image, split};
use crate::platform::proxmox::api::ApiError;
use crate::platform::proxmox::mock::ask::forbid;
use crate::platform::proxmox::mock::schema::MISSING;
use crate::platform::proxmox::mock::tasks::{self, Job};
use crate::platform::proxmox::mock::{Ask, Reply, Result, bad_parameter, refuse, unsupported};
use crate::platform::proxmox::model::{NODE, stored_file_name};

pub fn fits(content: &str, name: &str) -> bool {
    let endings: &[&str] = match content {
        "iso" => &[".iso", ".img"],
        "import" => &[".ova", ".qcow2", ".raw", ".vmdk"],
        _ => &[".tar", ".tar.gz", ".tar.xz", ".tar.zst", ".tar.bz2"],
    };
    let name = match content {
        "import" => name.into(),
        _ => name.to_ascii_lowercase(),
    };
    let has = |ending| name.strip_suffix(ending).is_some_and(|it| !it.is_empty());
    endings.iter().any(has)
}

/// The volume id and the path for a new file.
fn destination(world: &World, ask: &Ask<'_>, name: &str) -> Result<(String, String)> {
    let (id, content) = (ask.text("storage"), ask.text("content"));
    let storage = named(world, id)?;
    let name = stored_file_name(name);
    let is_download = ask.upload.is_none();
    let Some(folder) = storage.folder(content) else {
        let why = if is_download {
            ", not a file based storage!"
        } else {
            ""
        };
        return refuse(format!(
            "can't upload to storage type '{}'{why}",
            storage.kind
        ));
    };
    if is_download && !storage.content.contains(content) {
        return refuse(format!(
            "storage '{id}' is not configured for content-type '{content}'"
        ));
    }
    if !fits(content, &name) {
        let why = match content {
            "import" => "invalid filename or wrong extension",
            _ => "wrong file extension",
        };
        return bad_parameter("filename", why);
    }
    if !storage.content.contains(content) {
        return refuse(format!(
            "storage '{id}' does not support '{content}' content"
        ));
    }
    Ok((format!("{id}:{content}/{name}"), format!("{folder}/{name}")))
}

fn verify(ask: &Ask<'_>, bytes: &[u8], ending: &str) -> Result<()> {
    let Some(expected) = ask.get("checksum") else {
        return Ok(());
    };
    let got = checksum(ask.text("checksum-algorithm"), bytes);
    if got.eq_ignore_ascii_case(expected) {
        return Ok(());
    }
    refuse(format!(
        "checksum mismatch: got '{got}' != expect '{expected}'{ending}"
    ))
}

fn store(world: &mut World, path: &str, content: Content) -> Result<()> {
    let files = &mut world.files;
    let stored = files
        .mkdir_all(split(path).0)
        .and_then(|()| files.put(path, content));
    stored.map_err(|error| ApiError::new(500, format!("import failed: {error}")))
}

pub fn upload(world: &mut World, ask: &Ask<'_>) -> Reply {
    let Some(upload) = ask.upload else {
        return bad_parameter("filename", MISSING);
    };
    let (volid, path) = destination(world, ask, &upload.file_name)?;
    tasks::start(world, ask, &Job::new("imgcopy", ""), |world, work| {
        let content = match &upload.image {
            Some(image) => Content::Image(image.clone()),
            None => {
                verify(ask, &upload.bytes, "").map(|()| Content::Bytes(upload.bytes.clone()))?
            }
        };
        work.brings = world.content(&volid).is_none().then_some(volid);
        store(world, &path, content)?;
        work.say(format!("target node: {NODE}"));
        work.say(format!("target file: {path}"));
        work.say("finished file import successfully");
        Ok(())
    })
}

fn stand_in(world: &World, ask: &Ask<'_>) -> Result<Image> {
    let runs_cluster = ask.may(world, "/", "Sys.Audit") && ask.may(world, "/", "Sys.Modify");
    if !runs_cluster && !ask.may(world, &format!("/nodes/{NODE}"), "Sys.AccessNetwork") {
        return forbid("");
    }
    let url = ask.text("url");
    if !url.starts_with("http://") && !url.starts_with("https://") {
        return bad_parameter("url", "value does not match the regex pattern");
    }
    Image::downloaded(url).map_or_else(
        || unsupported("a download of anything but a disk image"),
        Ok,
    )
}

pub fn describe_url(world: &World, ask: &Ask<'_>) -> Reply {
    let size = stand_in(world, ask)?.file_size();
    let address = ask.text("url").split(['?', '#']).next().unwrap_or_default();
    Ok(
        json!({ "filename": split(address).1, "size": size, "mimetype": "application/octet-stream" }),
    )
}

/// A stand-in has no bytes, so any checksum is taken to be that of its URL.
pub fn download(world: &mut World, ask: &Ask<'_>) -> Reply {
    let image = stand_in(world, ask)?;
    let (volid, path) = destination(world, ask, ask.text("filename"))?;
    let url = ask.text("url");
    let job = Job::new("download", split(&path).1);
    tasks::start(world, ask, &job, |world, work| {
        work.say(format!("downloading {url} to {path}"));
        if let Ok(node) = world.files.node(&path) {
            if ask.get("checksum").is_none() {
                return refuse(format!("refusing to override existing file '{path}'"));
            }
            if node.image() != Some(&image) {
                verify(ask, node.bytes().unwrap_or_default(), ", aborting")?;
            }
            work.say("calculating checksum of existing file...OK, got correct file already, no need to download");
            return Ok(());
        }
        let speed = volumes::speed(world, &[], "", None);
        work.takes = volumes::time_to_copy(&image, speed);
        work.brings = Some(volid);
        store(world, &path, Content::Image(image))?;
        work.say(format!("download of '{url}' to '{path}' finished"));
        Ok(())
    })
}

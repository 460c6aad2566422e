//! The options of `--emit oci`.

use anyhow::{Result, bail, ensure};
use clap::Args;
use rimage_image::Container;
use rimage_metadata::Pattern;
use rimage_target::Target;

use crate::options::arguments::bad;

/// This is the conventional unprivileged user for container images that have no `/etc/passwd`.
const DEFAULT_USER: &str = "65532:65532";
const DEFAULT_TAG: &str = "latest";

#[derive(Args)]
pub struct ContainerOptions {
    /// The container image's tag, or its whole name, such as 1.2 or example.com/team/app:1.2 [default: latest]
    #[arg(long, value_name = "[NAME:]TAG", value_parser = reference)]
    oci_tag: Option<Reference>,
    /// Give the container image a label
    #[arg(long, value_name = "KEY=VALUE", value_parser = label)]
    oci_label: Vec<(String, String)>,
    /// Who the container runs as [default: 65532:65532]
    #[arg(long, value_name = "UID[:GID]", value_parser = user)]
    oci_user: Option<String>,
}

#[derive(Clone)]
struct Reference {
    /// The repository's full name, including its registry.
    repository: Option<String>,
    tag: String,
}

fn matches(regex: &str, text: &str) -> bool {
    Pattern::java_regex(regex).is_ok_and(|pattern| pattern.matches(text))
}

fn reference(text: &str) -> Result<Reference, &'static str> {
    let (name, tag) = match text.rsplit_once(':').filter(|(_, tag)| !tag.contains('/')) {
        Some((name, tag)) => (Some(name), tag),
        None if text.contains('/') => (Some(text), DEFAULT_TAG),
        None => (None, text),
    };
    if !matches("[A-Za-z0-9_][A-Za-z0-9_.-]{0,127}", tag) {
        return Err("a tag has up to 128 letters, digits, `_`, `.` and `-`, and starts with neither of the last two");
    }
    Ok(Reference { repository: name.map(qualified).transpose()?, tag: tag.into() })
}

/// Completes a name as Docker does, because containerd looks an image up by its complete name.
fn qualified(name: &str) -> Result<String, &'static str> {
    let is_registry = |host: &str| host.contains(['.', ':']) || host == "localhost";
    let (registry, path) = name.split_once('/').filter(|(host, _)| is_registry(host)).unwrap_or(("docker.io", name));
    let is_valid = matches("[A-Za-z0-9][A-Za-z0-9.-]*(:[0-9]+)?", registry)
        && path.split('/').all(|part| matches("[a-z0-9]+(([._]|__|-+)[a-z0-9]+)*", part));
    let namespace = if registry == "docker.io" && !path.contains('/') { "library/" } else { "" };
    (is_valid.then(|| format!("{registry}/{namespace}{path}")))
        .ok_or("a name has lower-case letters and digits, with `.`, `_`, `-` or `/` between them")
}

fn label(text: &str) -> Result<(String, String), &'static str> {
    let pair = text.split_once('=').filter(|(key, _)| !key.is_empty());
    pair.map(|(key, value)| (key.into(), value.into())).ok_or("a label has the form KEY=VALUE")
}

fn user(text: &str) -> Result<String, &'static str> {
    let is_id = |id: &str| matches("[0-9]+", id) && id.parse::<i32>().is_ok();
    (text.splitn(2, ':').all(is_id).then(|| text.into()))
        .ok_or("the image has no list of users, so give numbers, such as 1000:1000, or 0 for root")
}

impl ContainerOptions {
    /// Checks that the options and the targets suit the kind of output. `is_container` is true with `--emit oci`.
    pub fn check(&self, is_container: bool, targets: &[Target]) -> Result<()> {
        if !is_container {
            let is_used = self.oci_tag.is_some() || self.oci_user.is_some() || !self.oci_label.is_empty();
            ensure!(!is_used, bad("the --oci options describe a container image\n  fix: add --emit oci"));
            return Ok(());
        }
        for (index, target) in targets.iter().enumerate() {
            let name = &target.name;
            ensure!(
                target.runtime.is_linux(),
                "a container runs on Linux, and {name} does not\n  fix: name a Linux target"
            );
            ensure!(
                !target.runtime.loads_libraries(),
                "a container holds no glibc, which {name} needs\n  fix: name a static target"
            );
            if let Some(earlier) = targets[..index].iter().find(|earlier| earlier.isa == target.isa) {
                bail!("{} and {name} are for the same architecture\n  fix: name one target for each", earlier.name);
            }
        }
        Ok(())
    }

    /// Describes the container image of an executable with the given name.
    pub fn describe(&self, name: &str) -> Result<Container> {
        ensure!(
            name != "tmp",
            "an executable named tmp would hide the container's /tmp\n  fix: rename the jar or class"
        );
        let (repository, tag) = self.oci_tag.clone().map_or((None, DEFAULT_TAG.into()), |it| (it.repository, it.tag));
        Ok(Container {
            executable: name.into(),
            repository: repository.unwrap_or_else(|| format!("docker.io/library/{}", default_repository(name))),
            tag,
            labels: self.oci_label.iter().cloned().collect(),
            user: self.oci_user.as_deref().unwrap_or(DEFAULT_USER).into(),
        })
    }
}

/// Derives a valid repository name: the name's letters and digits in lower case, with single dashes between the words.
fn default_repository(name: &str) -> String {
    let words: Vec<_> = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { "app".into() } else { words.join("-").to_ascii_lowercase() }
}

//! Packs executables into an archive in the OCI image layout. Each executable gets one image, which also holds an empty
//! `/tmp`.
//!
//! The archive has no timestamp, user name or host name, so equal executables give equal archives.

use std::collections::BTreeMap;
use std::io::{self, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use rimage_target::Target;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

const INDEX: &str = "application/vnd.oci.image.index.v1+json";
const MANIFEST: &str = "application/vnd.oci.image.manifest.v1+json";
const CONFIG: &str = "application/vnd.oci.image.config.v1+json";
const LAYER: &str = "application/vnd.oci.image.layer.v1.tar+gzip";

/// The description of a container image.
pub struct Container {
    /// The name of the entry point, which is a file in the root folder.
    pub executable: String,
    /// The repository's full name, including its registry, as in `docker.io/library/app`.
    pub repository: String,
    pub tag: String,
    pub labels: BTreeMap<String, String>,
    /// `UID` or `UID:GID`.
    pub user: String,
}

/// The files of the archive, by path.
#[derive(Default)]
struct Files(BTreeMap<String, Vec<u8>>);

impl Files {
    /// Stores a blob, and returns its descriptor.
    fn blob(&mut self, media_type: &str, bytes: Vec<u8>) -> Value {
        let descriptor = json!({"mediaType": media_type, "digest": digest(&bytes), "size": bytes.len()});
        self.0.insert(blob_path(&descriptor), bytes);
        descriptor
    }

    fn document(&mut self, path: &str, document: Value) {
        self.0.insert(path.into(), document.to_string().into());
    }
}

fn digest(bytes: &[u8]) -> String {
    format!("sha256:{}", hex::encode(Sha256::digest(bytes)))
}

fn blob_path(descriptor: &Value) -> String {
    format!("blobs/{}", descriptor["digest"].as_str().unwrap_or_default().replace(':', "/"))
}

/// Appends an entry, which is a folder if its path ends in a slash.
fn append(archive: &mut tar::Builder<impl Write>, path: &str, mode: u32, bytes: &[u8]) -> io::Result<()> {
    let mut header = tar::Header::new_gnu();
    header.set_entry_type(if path.ends_with('/') { tar::EntryType::Directory } else { tar::EntryType::Regular });
    header.set_size(bytes.len() as u64);
    header.set_mode(mode);
    header.set_uid(0);
    header.set_gid(0);
    header.set_mtime(0);
    archive.append_data(&mut header, path, bytes)
}

/// Writes the archive. Every target must be for Linux, and no two may have the same ISA.
pub fn write_oci(container: &Container, executables: &[(&Target, Vec<u8>)], output: impl Write) -> io::Result<()> {
    let mut files = Files::default();
    let Container { executable: name, repository, tag, labels, user } = container;
    let reference = format!("{repository}:{tag}");
    let mut manifests = Vec::new();
    for (target, executable) in executables {
        let mut layer = tar::Builder::new(Vec::new());
        append(&mut layer, name, 0o755, executable)?;
        append(&mut layer, "tmp/", 0o1777, &[])?;
        let layer = layer.into_inner()?;
        let architecture = target.isa.debian_name();
        let config = json!({
            "architecture": architecture,
            "os": "linux",
            "config": {"Entrypoint": [format!("/{name}")], "User": user, "Labels": labels},
            "rootfs": {"type": "layers", "diff_ids": [digest(&layer)]},
        });
        let mut compressor = GzEncoder::new(Vec::new(), Compression::default());
        compressor.write_all(&layer)?;
        let (config, layer) = (files.blob(CONFIG, config.to_string().into()), files.blob(LAYER, compressor.finish()?));
        if executables.len() == 1 {
            // Docker's classic image store reads this file, and not the index.
            let entry = json!({"Config": blob_path(&config), "RepoTags": [reference], "Layers": [blob_path(&layer)]});
            files.document("manifest.json", json!([entry]));
        }
        let manifest = json!({"schemaVersion": 2, "mediaType": MANIFEST, "config": config, "layers": [layer]});
        let mut descriptor = files.blob(MANIFEST, manifest.to_string().into());
        descriptor["platform"] = json!({"architecture": architecture, "os": "linux"});
        manifests.push(descriptor);
    }
    let index = |manifests: &[Value]| json!({"schemaVersion": 2, "mediaType": INDEX, "manifests": manifests});
    let mut top = match &manifests[..] {
        [only] => only.clone(),
        several => files.blob(INDEX, index(several).to_string().into()),
    };
    top["annotations"] = json!({"org.opencontainers.image.ref.name": tag, "io.containerd.image.name": reference});
    files.document("index.json", index(&[top]));
    files.document("oci-layout", json!({"imageLayoutVersion": "1.0.0"}));

    let mut archive = tar::Builder::new(output);
    files.0.iter().try_for_each(|(path, bytes)| append(&mut archive, path, 0o644, bytes))?;
    archive.into_inner()?.flush()
}

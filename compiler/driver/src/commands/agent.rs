//! `rimage agent`: runs a command with the embedded tracing agent in every JVM that it starts.

use std::env::{self, consts::DLL_SUFFIX};
use std::ffi::OsString;
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{self, Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use clap::{ArgGroup, Args};
use rimage_jdk::{cache_folder, cached, fingerprint};
use rimage_recording::{Filter, Folder, Start};
use rustix::io::{FdFlags, fcntl_setfd};

const LIBRARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/agent"));

/// Every JVM reads options from this variable, and its child processes inherit it.
const VARIABLE: &str = "JAVA_TOOL_OPTIONS";

#[derive(Args)]
#[command(group = ArgGroup::new("task").required(true).args(["output_dir", "merge_dir", "path"]))]
pub struct AgentOptions {
    /// Replace the metadata in this folder; {pid} and {datetime} give each JVM its own
    #[arg(long, value_name = "DIR", requires = "command")]
    output_dir: Option<String>,
    /// Add to the metadata in this folder
    #[arg(long, value_name = "DIR", requires = "command")]
    merge_dir: Option<String>,
    /// Print the path of the agent's library, for -agentpath
    #[arg(long, exclusive = true)]
    pub path: bool,
    /// Leave out the lookups that the excluded classes make
    #[arg(long, value_name = "FILE")]
    caller_filter_file: Vec<PathBuf>,
    /// Leave out the lookups of the excluded classes
    #[arg(long, value_name = "FILE")]
    access_filter_file: Vec<PathBuf>,
    /// Give each entry a condition, from among the included classes
    #[arg(long, value_name = "FILE")]
    user_code_filter: Vec<PathBuf>,
    /// Further options of the agent, as -agentlib takes them
    #[arg(long, value_name = "OPTIONS")]
    options: Vec<String>,
    /// The command, such as java -jar app.jar
    #[arg(last = true, value_name = "COMMAND")]
    command: Vec<OsString>,
}

/// Puts the agent's library into the cache, under the name that `-agentlib:native-image-agent` looks for, and returns
/// its path.
pub fn library() -> Result<PathBuf> {
    let (folder, name) =
        (cache_folder("agent")?.join(fingerprint(LIBRARY)), format!("libnative-image-agent{DLL_SUFFIX}"));
    cached(&folder, &name, |output| {
        let path = output.join(&name);
        (fs::write(&path, LIBRARY).and_then(|()| fs::set_permissions(&path, Permissions::from_mode(0o755))))
            .with_context(|| format!("cannot write {}", path.display()))
    })?;
    Ok(folder.join(name))
}

/// Runs the command in place of this process, and so returns only on failure.
pub fn trace(options: &AgentOptions) -> Result<()> {
    let start = if options.output_dir.is_some() { Start::Replace } else { Start::Merge };
    let folder = options.output_dir.as_ref().or(options.merge_dir.as_ref()).context("no folder is given")?;
    let (program, arguments) = options.command.split_first().context("no command is given")?;
    // This is checked first, so that a mistyped command does not erase the folder's metadata.
    ensure!(exists(Path::new(program)), "cannot run {}: there is no such program", program.display());
    let is_shared = !folder.contains("{pid}") && !folder.contains("{datetime}");
    let key = if is_shared || start == Start::Merge { "config-merge-dir" } else { "config-output-dir" };
    let mut agent_options = vec![path_option(key, Path::new(folder))?];
    let filters = [
        ("caller-filter-file", &options.caller_filter_file),
        ("access-filter-file", &options.access_filter_file),
        ("experimental-conditional-config-filter-file", &options.user_code_filter),
    ];
    for (key, files) in filters {
        Filter::read(files)?;
        agent_options.extend(files.iter().map(|file| path_option(key, file)).collect::<Result<Vec<_>>>()?);
    }
    agent_options.extend(options.options.iter().cloned());
    let argument = format!("-agentpath:{}={}", library()?.display(), agent_options.join(","));
    let mut variable = env::var_os(VARIABLE).unwrap_or_default();
    variable.push(format!("{}\"{}\"", if variable.is_empty() { "" } else { " " }, argument.replace('"', r#""'"'""#)));

    // The command inherits the folder's lock, and so counts as a writer even between two of its JVMs. Otherwise another
    // run could replace its findings.
    let shared = is_shared.then(|| Folder::open(Path::new(folder), start)).transpose()?;
    shared.iter().try_for_each(|folder| fcntl_setfd(folder, FdFlags::empty()))?;
    let cause = Command::new(program).args(arguments).env(VARIABLE, variable).exec();
    bail!("cannot run {}: {cause}", program.display())
}

/// Returns whether `program` names a file, or a program on `PATH`.
pub fn exists(program: &Path) -> bool {
    match env::var_os("PATH") {
        _ if program.components().count() > 1 => program.is_file(),
        Some(folders) => env::split_paths(&folders).any(|folder| folder.join(program).is_file()),
        None => true,
    }
}

/// Formats an option with an absolute path, because a child JVM may run in another folder.
fn path_option(key: &str, path: &Path) -> Result<String> {
    let path = path::absolute(path).with_context(|| format!("`{}` is no path", path.display()))?;
    let text = path.to_str().with_context(|| format!("the agent needs {} to be UTF-8", path.display()))?;
    Ok(format!("{key}={}", text.replace(',', "\\,")))
}

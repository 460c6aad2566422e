//! What surrounds the pipeline: inputs, threads, linking, the output files and the summary.

use std::env;
use std::fs::{self, File};
use std::io::BufWriter;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use indicatif::{DecimalBytes, HumanCount};
use rimage_target::Target;

use crate::cli::{BuildOptions, Emit, ProgramOptions};
use crate::progress::Progress;
use crate::{inputs, pipeline, runtime, targets};

/// The stages recurse over class hierarchies, object graphs and nested initializers.
const STACK_SIZE: usize = 256 << 20;

/// Builds an executable or an archive, and returns its path. Without `-o`, `default_output` chooses that from a name.
pub fn build(options: &BuildOptions, default_output: fn(&str) -> Result<PathBuf>) -> Result<PathBuf> {
    let targets = targets::chosen(&options.program)?;
    let is_container = options.emit == Some(Emit::Oci);
    if is_container {
        check_container_targets(&targets)?;
    }
    ensure!(is_container || targets.len() == 1, "an executable has one target\n  fix: name one, or add --emit oci");
    let is_library = options.emit == Some(Emit::Staticlib);
    ensure!(
        !is_library || targets[0].board.is_some(),
        "a static library is for firmware, and {} has an operating system\n  fix: add --target aarch64-unknown-none",
        targets[0].name
    );
    in_session(&options.program, |progress| {
        let mut application = inputs::open(&options.program, &targets[0], progress)?;
        let name = application.name.clone();
        let file_name = match options.emit {
            Some(Emit::Oci) => format!("{name}.oci.tar"),
            Some(Emit::Staticlib) => format!("lib{name}.a"),
            _ => name.clone(),
        };
        let output = options.output.clone().map_or_else(|| default_output(&file_name), Ok)?;
        let staging = staging_folder(&output, &application.paths)?;
        let (object, product) = (staging.path().join("image.o"), staging.path().join("image"));
        let (mut executables, mut contents) = (Vec::new(), Vec::new());
        let mut finished = None;
        for (index, target) in targets.iter().enumerate() {
            if index > 0 {
                application = inputs::open(&options.program, target, progress)?;
            }
            let archive = runtime::archive(target, progress)?;
            let image = pipeline::compile(&mut application.universe, target, options, progress)?;
            fs::write(&object, &image.object.bytes).with_context(|| format!("cannot write {}", object.display()))?;
            progress.stage("Linking", || {
                if is_library {
                    return rimage_image::write_library(&object, &archive, &product);
                }
                rimage_image::link(&object, image.object.origins, &archive, &product, target, options.symbols)
            })?;
            contents.push(describe(&image));
            if let Some(csv) = image.initialization_csv {
                let (staged, report) =
                    (staging.path().join("report"), output.with_added_extension("initialization.csv"));
                fs::write(&staged, csv).with_context(|| format!("cannot write {}", report.display()))?;
                publish(&staged, &report)?;
                contents.push(format!("the initialization of each class is in {}", report.display()));
            }
            finished = Some(image.snapshot);
            if is_container {
                executables.push((target, fs::read(&product)?));
                fs::remove_file(&product)?;
            }
        }
        match options.emit {
            Some(Emit::Obj) => publish(&object, &output.with_added_extension("o"))?,
            Some(Emit::Oci) => (File::create(&product))
                .and_then(|file| rimage_image::write_oci(&name, &executables, BufWriter::new(file)))
                .with_context(|| format!("cannot write {}", output.display()))?,
            Some(Emit::Staticlib) => {
                let (staged, header) = (staging.path().join("header"), output.with_file_name("rimage.h"));
                fs::write(&staged, rimage_image::FIRMWARE_HEADER).context("cannot write rimage.h")?;
                publish(&staged, &header)?;
            }
            None => {}
        }
        publish(&product, &output)?;
        finished
            .map_or(Ok(()), |snapshot| pipeline::announce(&mut application.universe, snapshot, &output, progress))?;

        let (size, seconds) = (DecimalBytes(fs::metadata(&output)?.len()), progress.elapsed().as_secs_f64());
        let names: Vec<&str> = targets.iter().map(|target| target.name.as_str()).collect();
        eprintln!("Built {} ({size}) for {} in {seconds:.1} s", output.display(), names.join(" and "));
        contents.iter().for_each(|line| eprintln!("  {line}"));
        Ok(output)
    })
}

fn check_container_targets(targets: &[Target]) -> Result<()> {
    for (index, target) in targets.iter().enumerate() {
        let name = &target.name;
        ensure!(
            target.runtime.is_linux(),
            "a container runs on Linux, and {name} does not\n  fix: name a Linux target"
        );
        if let Some(twin) = targets[..index].iter().find(|earlier| earlier.isa == target.isa) {
            bail!("{} and {name} are for the same architecture\n  fix: name one target for each", twin.name);
        }
    }
    Ok(())
}

fn describe(image: &pipeline::Image) -> String {
    format!(
        "{} classes and {} methods reached; {} of code; {} of heap in {} objects",
        HumanCount(image.classes as u64),
        HumanCount(image.methods as u64),
        DecimalBytes(image.object.code_size as u64),
        DecimalBytes(image.object.heap_size as u64),
        HumanCount(image.object.heap_objects as u64),
    )
}

/// Where `rimage run` keeps an executable: one for each working directory and program name.
pub fn cached_output(name: &str) -> Result<PathBuf> {
    Ok(rimage_jdk::cache_folder(&format!("run/{}", rimage_jdk::fingerprint(env::current_dir()?)))?.join(name))
}

/// The path to the class or member that the last input names.
pub fn why(mut options: ProgramOptions) -> Result<Vec<String>> {
    let query = options.inputs.pop().filter(|_| !options.inputs.is_empty() || options.jar.is_some());
    let query =
        query.context("name a program, and then a class or member, as in `rimage why app.jar java.util.HashMap`")?;
    let query = query.to_string_lossy();
    let [target] = &targets::chosen(&options)?[..] else { bail!("`rimage why` takes one target") };
    in_session(&options, |progress| {
        let mut application = inputs::open(&options, target, progress)?;
        let explanation = pipeline::explain(&mut application.universe, target, &options, progress, &query)?;
        explanation.with_context(|| format!("{query} is not reachable"))
    })
}

/// Runs `work` on the build's threads.
fn in_session<T: Send>(options: &ProgramOptions, work: impl FnOnce(&Progress) -> Result<T> + Send) -> Result<T> {
    let progress = Progress::new(options.verbose);
    let threads = rayon::ThreadPoolBuilder::new().num_threads(options.parallelism.map_or(0, usize::from));
    threads.stack_size(STACK_SIZE).build()?.install(|| work(&progress))
}

/// A folder beside the output, from which a finished file is renamed, so that none is ever seen half written.
fn staging_folder(output: &Path, inputs: &[PathBuf]) -> Result<tempfile::TempDir> {
    if let Ok(existing) = output.canonicalize() {
        let name = output.display();
        ensure!(existing.is_file(), "the output {name} is a folder or a device\n  fix: name a file with -o");
        if inputs.iter().any(|input| input.canonicalize().is_ok_and(|input| input == existing)) {
            bail!("the output {name} is one of the inputs\n  fix: name another file with -o");
        }
    }
    let folder = Path::new(".").join(output.parent().unwrap_or(output));
    let staging =
        fs::create_dir_all(&folder).and_then(|()| tempfile::Builder::new().prefix(".rimage").tempdir_in(&folder));
    staging.with_context(|| format!("cannot write {}", output.display()))
}

fn publish(staged: &Path, output: &Path) -> Result<()> {
    fs::rename(staged, output).with_context(|| format!("cannot write {}", output.display()))
}

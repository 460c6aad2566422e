//! `rimage build`, `run` and `why`: everything around the pipeline, from the inputs to linking, the output files and
//! the summary.

use std::env;
use std::fs::{self, File};
use std::io::BufWriter;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use indicatif::{DecimalBytes, HumanCount};
use rimage_target::{Format, Target};

use crate::commands::targets;
use crate::graalvm::statistics;
use crate::options::cli::{BuildOptions, Emit, ProgramOptions};
use crate::options::inputs::Application;
use crate::options::{arguments, inputs};
use crate::pipeline;
use crate::progress::Progress;
use crate::reports::sbom;
use crate::staging::{for_linker, publish, staging_folder};
use crate::toolchain::runtime;

/// The stack size of the build's threads, which recurse over class hierarchies, object graphs and nested initializers.
const STACK_SIZE: usize = 256 << 20;

/// Builds an executable or an archive, and returns its path. Without `-o`, `default_output` derives the path from the
/// program's name.
pub fn build(options: &BuildOptions, default_output: fn(&str) -> Result<PathBuf>) -> Result<PathBuf> {
    let targets = targets::chosen(&options.program)?;
    let [is_container, is_library] = [Emit::Oci, Emit::Staticlib].map(|kind| options.emit.contains(&kind));
    options.container.check(is_container, &targets)?;
    ensure!(is_container || targets.len() == 1, "an executable has one target\n  fix: name one, or add --emit oci");
    ensure!(
        !is_library || targets[0].board.is_some(),
        "a static library is for firmware, and {} has an operating system\n  fix: add --target aarch64-unknown-none",
        targets[0].name
    );
    ensure!(
        targets.len() == 1
            || !options.emit.contains(&Emit::Sbom)
                && !options.emit.contains(&Emit::Report)
                && options.statistics.is_none(),
        "a report, a bill of materials or a file of figures describes one executable\n  fix: name one target"
    );
    in_session(&options.program, |progress| {
        let mut application = inputs::open(options, 0, progress)?;
        if options.program.verbose {
            arguments::listing(&application.options.program.given).iter().for_each(|line| eprintln!("{line}"));
        }
        let name = application.name.clone();
        let extension = if targets[0].format == Format::MachO { "dylib" } else { "so" };
        let file_name = match (is_container, is_library) {
            (true, _) => format!("{name}.oci.tar"),
            (_, true) => format!("lib{name}.a"),
            _ if application.native.exports.is_some() => format!("{name}.{extension}"),
            _ => name.clone(),
        };
        let mut output = chosen_output(&options.program, &file_name).map_or_else(|| default_output(&file_name), Ok)?;
        if application.native.exports.is_some()
            && !output.file_name().unwrap_or_default().to_string_lossy().contains(&format!(".{extension}"))
        {
            output.add_extension(extension);
        }
        application.native.library_name = output.file_name().unwrap_or_default().display().to_string();
        let staging = staging_folder(&output, &application.paths)?;
        let (object, product) = (staging.path().join("image.o"), staging.path().join("image"));
        let (mut executables, mut summary) = (Vec::new(), Vec::new());
        let mut finished = None;
        for (index, target) in targets.iter().enumerate() {
            if index > 0 {
                application = inputs::open(options, index, progress)?;
            }
            let link =
                |it: &mut Application| for_linker(&product, |path| compile_and_link(it, &object, path, progress));
            let image;
            (application, image) = application.in_its_world(link)?;
            summary.push(describe(&image));
            summary.extend(application.universe.options.is_open.then(|| describe_openness(&application, &image)));
            if is_container {
                executables.push((target, fs::read(&product)?));
                fs::remove_file(&product)?;
            }
            finished = Some(image);
        }
        let mut image = finished.expect("a build has a target");
        if is_container {
            let container = options.container.describe(&name)?;
            (File::create(&product))
                .and_then(|file| rimage_image::write_oci(&container, &executables, BufWriter::new(file)))
                .with_context(|| format!("cannot write {}", output.display()))?;
        }

        let size = fs::metadata(&product)?.len();
        let title = output.file_name().unwrap_or_default().to_string_lossy();
        let write = |path: &Path, text: &[u8]| {
            let staging = staging_folder(path, &application.paths)?;
            fs::write(staging.path().join("file"), text).with_context(|| format!("cannot write {}", path.display()))?;
            publish(&staging.path().join("file"), path)
        };
        if let Some(csv) = &image.contents.initialization_csv {
            let report = output.with_added_extension("initialization.csv");
            write(&report, csv.as_bytes())?;
            summary.push(format!("the initialization of each class is in {}", report.display()));
        }
        if let Some(report) = image.report.take() {
            let [json, page] = report.write(&title, &targets[0].name, size);
            write(&output.with_added_extension("report.json"), json.as_bytes())?;
            write(&output.with_added_extension("report.html"), page.as_bytes())?;
            summary.push(format!("the report is {}", output.with_added_extension("report.html").display()));
        }
        if options.emit.contains(&Emit::Sbom) {
            let list = sbom::write(&application, &image.contents, &title, &product)?;
            write(&output.with_added_extension("sbom.json"), list.as_bytes())?;
        }
        if let Some(path) = &options.statistics {
            // As in `native-image`, a relative path starts in the executable's folder.
            let figures = statistics::write(&application, &image, &title, size, progress.elapsed());
            write(&output.with_file_name("").join(path), figures.as_bytes())?;
        }
        if is_library {
            write(&output.with_file_name("rimage.h"), rimage_image::FIRMWARE_HEADER.as_ref())?;
        }
        if application.native.exports.is_some() {
            let (path, text) = crate::options::native_code::header(&output, &application.entry_points);
            write(&path, text.as_bytes())?;
            write(&output.with_file_name("graal_isolate.h"), rimage_image::ISOLATE_HEADER.as_ref())?;
        }
        if options.emit.contains(&Emit::Obj) {
            publish(&object, &output.with_added_extension("o"))?;
        }
        publish(&product, &output)?;
        pipeline::finish_features(&mut application.universe, image.snapshot, &output, progress)?;

        if !options.program.silent {
            let (size, seconds) = (DecimalBytes(size), progress.elapsed().as_secs_f64());
            let names: Vec<&str> = targets.iter().map(|target| target.name.as_str()).collect();
            eprintln!("Built {} ({size}) for {} in {seconds:.1} s", output.display(), names.join(" and "));
            summary.iter().for_each(|line| eprintln!("  {line}"));
        }
        Ok(output)
    })
}

fn compile_and_link(
    application: &mut Application,
    object: &Path,
    product: &Path,
    progress: &Progress,
) -> Result<pipeline::Image> {
    let Application { universe, target, options, native, .. } = application;
    // A toolchain that cannot build the runtime fails here, before the long work.
    let variant = runtime::Variant { has_desktop: false, is_open: universe.options.is_open };
    let mut archive = runtime::archive(target, variant, progress)?;
    let image = pipeline::compile(universe, target, options, progress)?;
    if image.object.imports.iter().any(|name| name.starts_with(runtime::DESKTOP_PREFIX)) {
        archive = runtime::archive(target, runtime::Variant { has_desktop: true, ..variant }, progress)?;
    }
    fs::write(object, &image.object.bytes).with_context(|| format!("cannot write {}", object.display()))?;
    progress.stage("Linking", || {
        let others = native.link_args(&object.with_file_name(""), target)?;
        if options.emit.contains(&Emit::Staticlib) {
            return rimage_image::write_library(object, &archive, product, &others);
        }
        let target = &Target { link_args: [&target.link_args[..], &others].concat(), ..target.clone() };
        rimage_image::link(object, image.object.origins, &archive, product, target, options.symbols)
    })?;
    Ok(image)
}

/// Returns the output path that `-o`, `-H:Name` and `-H:Path` on the command line give, applied from left to right.
fn chosen_output(options: &ProgramOptions, default_name: &str) -> Option<PathBuf> {
    let mut output: Option<PathBuf> = None;
    for argument in options.given.iter().filter(|argument| argument.embedding.is_none()) {
        let (Some(value), before) = (argument.values.first(), output.as_deref().unwrap_or(default_name.as_ref()))
        else {
            continue;
        };
        output = Some(match &*argument.id {
            "output" => value.into(),
            "image_name" => before.with_file_name("").join(value),
            "image_folder" => Path::new(value).join(before.file_name().unwrap_or_default()),
            _ => continue,
        });
    }
    output
}

/// Lists all the options that a build would use, including those from jars.
pub fn dry_run(options: &BuildOptions) -> Result<Vec<String>> {
    in_session(&options.program, |progress| {
        Ok(arguments::listing(&inputs::open(options, 0, progress)?.options.program.given))
    })
}

fn describe_openness(application: &Application, image: &pipeline::Image) -> String {
    let modules = &image.contents.carried.modules;
    format!(
        "the image can define classes at run time{}\n    it carries {} of class files, of the class path and of {}, and an \
         interpreter{}",
        application.opened_by.as_ref().map(|call| format!(", since {call}")).unwrap_or_default(),
        DecimalBytes(image.contents.carried_size as u64),
        if modules.len() > 3 {
            format!("{} modules of the JDK", modules.len())
        } else {
            Vec::from_iter(modules.clone()).join(" and ")
        },
        if application.opened_by.is_some() {
            "\n    if no run makes that call, --open-world=no leaves all this out"
        } else {
            ""
        },
    )
}

fn describe(image: &pipeline::Image) -> String {
    format!(
        "{} classes and {} methods reached; {} of code; {} of heap in {} objects{}",
        HumanCount(image.contents.reached_classes as u64),
        HumanCount(image.contents.reached_methods as u64),
        DecimalBytes(image.object.code_size as u64),
        DecimalBytes(image.object.heap_size as u64),
        HumanCount(image.object.heap_objects as u64),
        image.contents.inference_note.as_ref().map(|note| format!("\n  {note}")).unwrap_or_default(),
    )
}

/// Returns where `rimage run` keeps an executable. There is one for each working directory and program name.
pub fn cached_output(name: &str) -> Result<PathBuf> {
    Ok(rimage_jdk::cache_folder(&format!("run/{}", rimage_jdk::fingerprint(env::current_dir()?)))?.join(name))
}

/// Explains why the class or member that the last input names is reachable.
pub fn why(options: BuildOptions) -> Result<Vec<String>> {
    let mut given = options.program.given;
    let query =
        given.iter().rposition(|argument| argument.is(arguments::INPUTS)).map(|last| given.remove(last).value());
    let has_program = given.iter().any(|it| [arguments::INPUTS, "jar", "module", "main_class"].contains(&&*it.id));
    let query = (query.filter(|_| has_program))
        .context("name a program, and then a class or member, as in `rimage why app.jar java.util.HashMap`")?;
    let options = arguments::parse(given)?;
    ensure!(targets::chosen(&options.program)?.len() == 1, "`rimage why` takes one target");
    in_session(&options.program, |progress| {
        let explain = |it: &mut Application| {
            pipeline::explain(&mut it.universe, &it.target, &it.options.program, progress, &query)
        };
        let (_, explanation) = inputs::open(&options, 0, progress)?.in_its_world(explain)?;
        explanation.with_context(|| format!("{query} is not reachable"))
    })
}

/// Runs `work` on the build's threads.
fn in_session<T: Send>(options: &ProgramOptions, work: impl FnOnce(&Progress) -> Result<T> + Send) -> Result<T> {
    let progress = if options.silent { Progress::silent() } else { Progress::new(options.verbose) };
    let threads = rayon::ThreadPoolBuilder::new().num_threads(options.parallelism.map_or(0, usize::from));
    threads.stack_size(STACK_SIZE).build()?.install(|| work(&progress))
}

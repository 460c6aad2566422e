//! `--link-at-build-time`, which fails the build on code that would throw a `LinkageError` at run time.

use std::collections::{BTreeMap, BTreeSet};
use std::env;

use std::path::{Path, PathBuf};

use rimage_analysis::Program;
use rimage_ir::Cfg;
use rimage_universe::{ClassId, MethodId, Origin, Universe};

use crate::options::arguments::Argument;
use crate::options::cli::ProgramOptions;

/// Returns an error for each unresolvable reference in the reachable code of the classes that the options cover.
pub fn check(universe: &mut Universe, program: &Program, options: &ProgramOptions) -> Vec<String> {
    let is_choice = |argument: &&Argument| argument.is("link_at_build_time") || argument.is("link_at_build_time_paths");
    let choices: Vec<&Argument> = options.given.iter().filter(is_choice).collect();
    if choices.is_empty() {
        return Vec::new();
    }
    let mut errors = BTreeSet::new();
    for (method, lines) in live_lines(universe, program) {
        for (line, error) in universe.unresolved_references(method) {
            let class = universe[method].owner;
            let Some(choice) = choices.iter().find(|it| lines.contains(&line) && covers(universe, it, class)) else {
                continue;
            };
            let file = universe[class].source_file.as_ref().map(|file| format!(" ({file}:{line})")).unwrap_or_default();
            errors.insert(format!(
                "{}{file} cannot be linked: {error}\n  required by: {} (from {})\n  \
                 fix: add the missing library, or leave this class out of that option",
                universe.describe_method(method),
                choice.spelled,
                choice.source()
            ));
        }
    }
    errors.into_iter().collect()
}

/// Returns, for each of the application's methods, the source lines that the analysis has not ruled out.
fn live_lines(universe: &Universe, program: &Program) -> BTreeMap<MethodId, BTreeSet<u16>> {
    let mut lines: BTreeMap<MethodId, BTreeSet<u16>> = BTreeMap::new();
    for function in program.functions.values() {
        let graph = Cfg::new(function);
        let blocks = function.blocks.iter().filter(|&(block, _)| graph.is_reachable(block));
        for &value in blocks.flat_map(|(_, block)| &block.insts) {
            for frame in function.frames(function.insts[value].pos) {
                if universe[universe[frame.method].owner].origin == Origin::Application {
                    lines.entry(frame.method).or_default().insert(frame.line);
                }
            }
        }
    }
    lines
}

fn covers(universe: &Universe, choice: &Argument, class: ClassId) -> bool {
    let class_path = universe.class_path();
    let lies_in = |wanted: &Path| {
        let own = class_path.entry_of(&universe[class].name).and_then(|index| class_path.paths().nth(index));
        own.is_some_and(|own| own.canonicalize().ok() == wanted.canonicalize().ok())
    };
    let (list, name) = (choice.value(), universe.java_name(class));
    if choice.is("link_at_build_time_paths") {
        env::split_paths(&list).any(|path: PathBuf| lies_in(&path))
    } else if list.is_empty() {
        choice.embedding.as_ref().is_none_or(|embedding| lies_in(&embedding.entry))
    } else {
        let package = name.rsplit_once('.').map_or("", |(package, _)| package);
        list.split(',').map(str::trim).any(|item| item == name || item == package)
    }
}

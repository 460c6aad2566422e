//! Includes the charsets and message bundles that the JDK can be asked for. `library/text` holds their tables.

use std::collections::BTreeSet;

use rimage_analysis::Access;
use rimage_ir::Const;
use rimage_rules::Meaning;
use rimage_universe::well_known::descriptor;
use rimage_universe::{Charsets, ClassId, MethodId, Universe};

use super::texts::{Search, Writers, is_constant};
use crate::arguments::Arguments;
use crate::registry::Registry;
use crate::resources::text_of;

const CHARSETS: &str = "rimage/rt/text/Charsets";
const MESSAGES: &str = "rimage/rt/text/Messages";

/// Includes the charsets that the calls of these methods can name, each in the argument with the given index.
/// A lookup that has brought in every charset is removed, so that it is not searched again.
pub fn include_named_charsets(
    registry: &mut Registry,
    access: &mut Access,
    arguments: &mut Arguments,
    writers: &Writers,
    lookups: &mut Vec<(MethodId, usize)>,
) {
    lookups.retain(|&(lookup, index)| {
        let calls = arguments.calls(access, lookup);
        let names = Search::new(access, arguments, writers, usual_charset).passed(calls, index);
        for name in &names {
            match is_constant(name) {
                true => run_once(registry, access, CHARSETS, "include", Some(name)),
                false => include_all_charsets(registry, access),
            }
        }
        names.iter().all(|name| is_constant(name)) || matches!(access.universe().options.charsets, Charsets::Named(_))
    });
}

fn usual_charset(universe: &Universe, class: ClassId) -> Option<&'static str> {
    universe
        .about_class(class)
        .iter()
        .find_map(|it| if let Meaning::UsualCharset(name) = *it { Some(name) } else { None })
}

pub fn include_all_charsets(registry: &mut Registry, access: &mut Access) {
    run_once(registry, access, CHARSETS, "includeAll", None);
}

pub fn include_log_charsets(registry: &mut Registry, access: &mut Access) {
    run_once(registry, access, CHARSETS, "includeStandard", None);
    registry.on_object(|registry, access, object| {
        let text = text_of(access, object).unwrap_or_default();
        for (_, value) in text.lines().filter_map(|line| line.split_once(".encoding")) {
            run_once(registry, access, CHARSETS, "include", Some(value.trim_matches([' ', '\t', '=', ':'])));
        }
    });
}

pub fn include_message_bundles(registry: &mut Registry, access: &mut Access) {
    let names: BTreeSet<String> = jdk_table(access, "Messages", "names").lines().map(str::to_owned).collect();
    registry.on_object(move |registry, access, object| {
        let text = access.snapshot().text(access.universe(), object).map(|text| text.replace('/', "."));
        if let Some(name) = text.filter(|text| names.contains(text)) {
            run_once(registry, access, MESSAGES, "include", Some(&name));
        }
    });
}

/// A table that a program of `library/tables` has computed for this JDK.
pub fn jdk_table(access: &mut Access, program: &str, name: &str) -> String {
    String::from_utf8_lossy(&access.parts().0.jdk_table(program, name).unwrap_or_default()).into_owned()
}

/// Runs a static method of the runtime at build time, unless it has run with this argument.
fn run_once(registry: &mut Registry, access: &mut Access, class: &str, name: &str, argument: Option<&str>) {
    if !registry.is_first(format!("{class}.{name}({argument:?})")) {
        return;
    }
    let (universe, snapshot) = access.parts();
    let owner = universe.load(class).unwrap_or_else(|error| panic!("the runtime lacks {class}: {error}"));
    let descriptor = if argument.is_some() { descriptor!(fn(String)) } else { "()V" };
    let method = universe.declared_method(owner, name, descriptor).unwrap_or_else(|| panic!("{class} lacks {name}"));
    let arguments: Vec<Const> = argument.iter().map(|text| snapshot.optional_text(universe, Some(text))).collect();
    if let Err(reason) = snapshot.try_call(universe, method, &arguments, owner) {
        universe.add_warning(format!("cannot include {}: {reason}", argument.unwrap_or("the charsets")));
    }
}

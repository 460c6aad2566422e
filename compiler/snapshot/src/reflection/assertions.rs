//! Which classes run their `assert` statements, by the rules of `java -ea`.

use rimage_classpath::Loader;
use rimage_universe::{ClassId, Origin, Universe};

pub fn are_enabled(universe: &Universe, class: ClassId) -> bool {
    let options = &universe.options.assertions;
    if options.is_empty() {
        return false;
    }
    let is_system = universe.module_of(class).is_some_and(|module| module.loader == Loader::Boot);
    universe[class].origin != Origin::Runtime && decide(options, &universe.java_name(class), is_system)
}

/// An option for the class overrides one for its nearest package, which overrides the default. Among equally specific
/// options, the last one wins.
fn decide(options: &[String], class: &str, is_system: bool) -> bool {
    let package = class.rsplit_once('.').map_or("", |(package, _)| package);
    let closeness = |option: &str| match option.split_once(':').map(|(_, name)| (name, name.strip_suffix("..."))) {
        None => (option.ends_with("sa") == is_system).then_some(0),
        Some((name, None)) => (name == class).then_some(usize::MAX),
        Some((_, Some(tree))) => {
            let is_inside = package.strip_prefix(tree).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
            is_inside.then_some(1 + tree.len())
        }
    };
    let matching = options.iter().filter_map(|option| Some((closeness(option)?, option)));
    matching.max_by_key(|found| found.0).is_some_and(|(_, option)| option.starts_with('e'))
}

#[cfg(test)]
mod tests {
    fn decide(options: &str, class: &str, is_system: bool) -> bool {
        super::decide(&Vec::from_iter(options.split(' ').map(Into::into)), class, is_system)
    }

    #[test]
    fn the_closest_option_decides() {
        let enabled = |options| ["Main", "a.One", "a.b.Two", "ab.Three"].map(|class| decide(options, class, false));
        assert_eq!(enabled("ea"), [true; 4]);
        assert_eq!(enabled("ea da esa"), [false; 4]);
        assert_eq!(enabled("ea:..."), [true, false, false, false]);
        assert_eq!(enabled("da:a.b... ea:a..."), [false, true, false, false]);
        assert_eq!(enabled("ea:a.b.Two da:a... ea"), [true, false, true, true]);
        assert_eq!(
            ["ea", "esa", "ea:java..."].map(|options| decide(options, "java.util.List", true)),
            [false, true, true]
        );
    }
}

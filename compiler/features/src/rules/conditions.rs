//! Decides the conditions of rules.

use rimage_analysis::Access;
use rimage_ir::Const;
use rimage_rules::{Condition, Policy, TextTest};
use rimage_universe::{ClassId, MethodId, Origin, Universe, outermost};

use super::texts::{ANY, NUMBER, Search, Writers};
use crate::arguments::Arguments;

pub fn holds(
    access: &Access,
    arguments: &mut Arguments,
    writers: &Writers,
    condition: &Condition,
    method: Option<MethodId>,
) -> bool {
    let universe = access.universe();
    let owner = |method: MethodId| &universe[universe[method].owner];
    let callers = || method.into_iter().flat_map(|method| access.callers(method)).map(owner);
    let is_called_by_application = || callers().any(|caller| caller.origin == Origin::Application);
    let mut calls = || method.map(|method| arguments.calls(access, method)).unwrap_or_default();
    match condition {
        _ if method.is_some_and(|method| owner(method).origin == Origin::Runtime) => true,
        Condition::CalledByApplication => is_called_by_application(),
        Condition::CalledByProgram => universe.main_class().is_some_and(|main| {
            let entry = |name: &str| universe.class_path().entry_of(name);
            callers().any(|it| it.origin == Origin::Application && entry(&it.name) == entry(&universe[main].name))
        }),
        Condition::JdkCalledByApplication => {
            method.is_some_and(|method| matches!(owner(method).origin, Origin::Jdk { .. })) && is_called_by_application()
        }
        Condition::CalledOutside(classes) => {
            callers().any(|caller| !classes.iter().any(|class| class.matches_class(outermost(&caller.name))))
        }
        &Condition::ArgumentMayHave { index, bits } => calls().into_iter().any(|(view, call)| {
            !matches!(view.constant(view.function[call].args[index]), Some(Const::Int(it)) if it & bits == 0)
        }),
        &Condition::ArgumentMayBe { index, text } | &Condition::ApplicationMayPass { index, text } => {
            let mut calls = calls();
            if matches!(condition, Condition::ApplicationMayPass { .. }) {
                calls.retain(|(view, _)| owner(view.function.method).origin == Origin::Application);
            }
            Search::new(access, arguments, writers, plain_text).passed(calls, index).iter().any(|it| may_pass(text, it))
        }
        Condition::ApplicationExtends(base) => {
            let is_heir = |base: ClassId, class: ClassId| universe[class].origin == Origin::Application && universe.is_subtype(class, base);
            let base = base.exact_class.as_ref().and_then(|name| universe.loaded(name));
            base.is_some_and(|base| universe.classes().any(|class| is_heir(base, class)))
        }
        Condition::FlightRecorderIsEnabled => universe.options.has_flight_recorder,
    }
}

fn plain_text(universe: &Universe, class: ClassId) -> Option<&'static str> {
    universe.has_policy(class, Policy::PlainTexts).then_some("")
}

/// Whether the test passes for some text that a result of the search stands for.
fn may_pass(test: TextTest, text: &str) -> bool {
    match test {
        TextTest::DateFormat => text.contains(ANY) || has_date_conversion(&text.replace(NUMBER, "1")),
        TextTest::PatternWithCharacterName => text.contains(ANY) || text.contains("\\N"),
        TextTest::PatternWithCanonicalFlag => {
            // In the mode `x`, spaces and comments may stand between the characters.
            let is_skipped = |c: char| "idmsuxU?".contains(c) || c.is_whitespace();
            let has_flag = |group: &str| {
                group.trim_start().starts_with('?') && group.trim_start_matches(is_skipped).starts_with(['c', '#'])
            };
            text.contains(ANY) || text.split('(').skip(1).any(has_flag)
        }
        TextTest::RegexMatcher => {
            text.contains(ANY) && !text.starts_with("glob:") || text.to_lowercase().starts_with("regex:")
        }
        TextTest::ArrayName => text.starts_with(ANY) || text.starts_with('[') && text.contains(ANY),
        TextTest::ClassFileName => may_name_jdk_class_file(text.trim_start_matches('/')),
    }
}

fn may_name_jdk_class_file(name: &str) -> bool {
    let (start, end) = (name.split(ANY).next().unwrap_or_default(), name.rsplit(ANY).next().unwrap_or_default());
    let is_open = name.contains(ANY);
    // A constant name without a folder is relative to a class, and the image holds that file itself.
    let may_be_in_jdk = match start.split_once('/') {
        Some((folder, _)) => ["java", "javax", "jdk", "sun", "com", "org"].contains(&folder),
        None => is_open,
    };
    may_be_in_jdk && (end.ends_with(".class") || is_open && ".class".ends_with(end))
}

fn has_date_conversion(format: &str) -> bool {
    let is_modifier = |c: char| c.is_ascii_digit() || "$-#+ ,(<.".contains(c);
    let mut rest = format;
    while let Some((_, specifier)) = rest.split_once('%') {
        let mut characters = specifier.trim_start_matches(is_modifier).chars();
        if matches!(characters.next(), Some('t' | 'T')) {
            return true;
        }
        rest = characters.as_str();
    }
    false
}

//! Decides the conditions of rules.

use rimage_analysis::Access;
use rimage_ir::Const;
use rimage_rules::{Condition, TextTest};
use rimage_universe::{MethodId, Origin, outermost};

use crate::arguments::Arguments;
use crate::registry::Registry;
use crate::resources::text_of;

/// A condition on texts passes here, since it is decided later, by [`on_first_text`].
pub fn holds(access: &Access, arguments: &mut Arguments, condition: &Condition, method: Option<MethodId>) -> bool {
    let universe = access.universe();
    let owner = |method: MethodId| &universe[universe[method].owner];
    let callers = || method.into_iter().flat_map(|method| access.callers(method)).map(owner);
    let is_called_by_application = || callers().any(|caller| caller.origin == Origin::Application);
    match condition {
        Condition::CalledByApplication => is_called_by_application(),
        Condition::JdkCalledByApplication => {
            method.is_some_and(|method| matches!(owner(method).origin, Origin::Jdk { .. })) && is_called_by_application()
        }
        Condition::CalledOutside(classes) => {
            callers().any(|caller| !classes.iter().any(|class| class.matches_class(outermost(&caller.name))))
        }
        &Condition::ArgumentMayHave { index, bits } => {
            method.into_iter().flat_map(|method| arguments.calls(access, method)).any(|(view, call)| {
                !matches!(view.constant(view.function[call].args[index]), Some(Const::Int(it)) if it & bits == 0)
            })
        }
        Condition::AnyText(_) => true,
        Condition::FlightRecorderIsEnabled => universe.options.has_flight_recorder,
    }
}

/// Calls `action` when the image first holds a text that passes the test.
pub fn on_first_text(registry: &mut Registry, test: TextTest, action: impl Fn(&mut Registry, &mut Access) + 'static) {
    let mut has_passed = false;
    registry.on_object(move |registry, access, object| {
        if !has_passed && text_of(access, object).is_some_and(|text| passes(test, &text)) {
            has_passed = true;
            action(registry, access);
        }
    });
}

fn passes(test: TextTest, text: &str) -> bool {
    match test {
        TextTest::HasDateConversion => {
            // A format may be put together from pieces, so a text that starts after an argument's index counts too.
            // Kotlin names its receivers `$this...`, which is not such a text.
            let piece = text.strip_prefix('$').filter(|rest| !rest.starts_with("this"));
            let is_prefix = |c: char| c.is_ascii_digit() || "-<$".contains(c);
            text.split('%').skip(1).chain(piece).any(|rest| rest.trim_start_matches(is_prefix).starts_with(['t', 'T']))
        }
        TextTest::HasCharacterName => text.contains("\\N{"),
        TextTest::HasCanonicalFlag => {
            text.split("(?").skip(1).any(|rest| rest.trim_start_matches(|c| "idmsuxU".contains(c)).starts_with('c'))
        }
    }
}

//! Redirects a `String.format` call with a simple constant format to code that needs no `Formatter`.

use rimage_ir::Const;
use rimage_snapshot::Snapshot;
use rimage_universe::well_known::descriptor;
use rimage_universe::{MethodId, Universe};

const DESCRIPTOR: &str = descriptor!(fn(String, [Object]) -> String);

/// Whether the method's arguments are a format and an array.
pub fn takes_format(universe: &Universe, method: MethodId) -> bool {
    let method = &universe[method];
    method.owner == universe.known().string
        && (&*method.name == "formatted" || &*method.name == "format" && &*method.descriptor == DESCRIPTOR)
}

pub fn specialize(
    universe: &mut Universe,
    snapshot: &Snapshot,
    method: MethodId,
    args: &[Option<Const>],
) -> Option<MethodId> {
    let format = takes_format(universe, method).then(|| args[0]?.object()).flatten()?;
    let name = plain_method(&snapshot.text(universe, format)?)?;
    let class = universe.load("rimage/rt/text/PlainFormats").ok()?;
    universe.declared_method(class, name, DESCRIPTOR)
}

/// Returns the name of the method that can handle the format, if there is one. Only a format with `%d` needs the
/// locale.
fn plain_method(format: &str) -> Option<&'static str> {
    let (mut letters, mut name) = (format.chars(), "texts");
    while letters.any(|letter| letter == '%') {
        match letters.next()? {
            'd' => name = "numbers",
            's' | 'n' | '%' => {}
            _ => return None,
        }
    }
    Some(name)
}

#[cfg(test)]
mod tests {
    use super::plain_method;

    #[test]
    fn only_bare_conversions_are_plain() {
        let formats = ["", "%s%n", "%%d", "%d%%", "%", "%5d", "%%%", "%S", "%1$s"];
        let [texts, numbers] = [Some("texts"), Some("numbers")];
        assert_eq!(formats.map(plain_method), [texts, texts, texts, numbers, None, None, None, None, None]);
    }
}

//! Reflective calls that the builder answers itself when their arguments are constant.

use rimage_ir::Const;
use rimage_rules::Meaning;
use rimage_snapshot::Snapshot;
use rimage_universe::well_known::reflective::Lookup;
use rimage_universe::{ClassId, MethodId, Origin, Shape, Universe};

use crate::CallResult;

#[derive(Clone, Copy)]
enum Rule {
    /// The interpreter runs the call. It has no effect, and what it gives can be shared.
    Interpret,
    /// Initializes the class in the last argument, and gives it back if there is a result.
    Initialize,
    ForName,
}

fn rule(meaning: &Meaning) -> Option<Rule> {
    match meaning {
        Meaning::Foldable => Some(Rule::Interpret),
        Meaning::Reflective(api) if api.is_folded => Some(match api.lookup {
            Lookup::ClassByName(_) => Rule::ForName,
            Lookup::Initialize(_) => Rule::Initialize,
            _ => Rule::Interpret,
        }),
        _ => None,
    }
}

/// Evaluates the call. Returns `None` to leave it to run time, as for a call that would throw.
pub fn answer(
    universe: &mut Universe,
    snapshot: &mut Snapshot,
    method: MethodId,
    args: &[Option<Const>],
    caller: ClassId,
) -> Option<CallResult> {
    match universe.about_method(method).iter().find_map(rule)? {
        Rule::Interpret => {
            let mut args = args.to_vec();
            // There is one `Unsafe`, though a class that is initialized at run time holds it in a field that does not
            // fold.
            if let Some(instance) = universe.declared_field(universe[method].owner, "theUnsafe") {
                args[0] = Some(snapshot.static_value(universe, instance));
            }
            let args: Vec<Const> = args.into_iter().collect::<Option<_>>()?;
            // A handle needs no initialization check if the field's class is initialized in the image.
            if &*universe[method].name == "findStaticVarHandle" {
                snapshot.initialize(universe, snapshot.mirrored(args[1].object()?)?);
            }
            Some(CallResult { value: snapshot.call(universe, method, &args, caller)?, initializes: None })
        }
        Rule::Initialize => {
            let mirror = (*args.last()?)?;
            let class = snapshot.mirrored(mirror.object()?)?;
            Some(CallResult { value: universe[method].result.as_ref().and(Some(mirror)), initializes: Some(class) })
        }
        Rule::ForName => {
            let (name, initialize, is_boot_loader) = match *args {
                [name] => (name?, true, false),
                [name, initialize, Some(Const::Null)] => (name?, !initialize?.is_zero(), true),
                _ => return None,
            };
            let name = snapshot.text(universe, name.object()?).filter(|name| !name.contains(['/', '[']))?;
            let class = universe.load(&name.replace('.', "/")).ok()?;
            let is_visible = match &universe[class].origin {
                _ if matches!(universe[class].shape, Shape::Primitive(_)) => false,
                Origin::Jdk { module } => !is_boot_loader || &**module == "java.base",
                Origin::Application => !is_boot_loader,
                Origin::Runtime => false,
            };
            let value = is_visible.then(|| Const::Object(snapshot.mirror(universe, class)))?;
            Some(CallResult { value: Some(value), initializes: initialize.then_some(class) })
        }
    }
}

//! Recognizes the calls that box a primitive, which the optimizer may remove while they are still calls.

use rimage_universe::well_known::{class, descriptor};
use rimage_universe::{MethodId, Universe};

/// Whether the method is a `valueOf` that has a cache. The other boxing methods only allocate, so scalar replacement
/// handles them.
pub fn makes_box(universe: &Universe, method: MethodId) -> bool {
    let method = &universe[method];
    &*method.name == "valueOf"
        && matches!(
            (&*universe[method.owner].name, &*method.descriptor),
            (class!(Integer), descriptor!(fn(int) -> Integer))
                | (class!(Long), descriptor!(fn(long) -> Long))
                | (class!(Short), descriptor!(fn(short) -> Short))
                | (class!(Character), descriptor!(fn(char) -> Character))
        )
}

//! A heap dump shows only the fields that count as read, so with heap dumps all that the application stores to do.

use rimage_analysis::Access;
use rimage_universe::Origin;

pub fn apply(access: &mut Access) {
    if access.universe().options.dumps_heap {
        let mut fields = access.accessed_fields();
        fields.retain(|&field| access.universe()[access.universe()[field].owner].origin == Origin::Application);
        fields.sort_unstable();
        fields.into_iter().for_each(|field| access.read(field));
    }
}

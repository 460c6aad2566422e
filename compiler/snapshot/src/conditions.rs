//! Evaluates the `onlyWith` conditions and the class name providers of libraries' substitutions, and the
//! directives of their C declarations.

use rimage_ir::Const;
use rimage_universe::{Conditions, Universe};

use crate::snapshot::Snapshot;
use crate::user_features::calls::Argument;

/// A universe and a snapshot that exist only to run those conditions, and are then thrown away.
pub struct Judge<'a> {
    pub universe: &'a mut Universe,
    pub snapshot: Snapshot,
}

impl Judge<'_> {
    fn mirror(&mut self, name: &str) -> Result<Argument<'static>, String> {
        let class = self
            .universe
            .load(name)
            .map_err(|error| format!("an annotation names a class that is missing: {error}"))?;
        Ok(Argument::Value(Const::Object(self.snapshot.mirror(self.universe, class))))
    }

    fn ask(&mut self, class: &str, method: &str, arguments: &[Argument]) -> Result<Const, String> {
        let subject = format!("{}, which an annotation names,", class.replace('/', "."));
        self.snapshot
            .call_hosted(self.universe, &subject, method, arguments)
            .ok_or_else(|| self.snapshot.take_errors().concat())
    }
}

impl Conditions for Judge<'_> {
    type Error = String;

    fn holds(&mut self, condition: &str, target: &str, is_of_member: bool) -> Result<bool, String> {
        let (target, flag) = (target.replace('/', "."), Argument::Value(Const::Int(is_of_member.into())));
        let arguments = [self.mirror(condition)?, Argument::Text(&target), flag];
        Ok(!self.ask(condition, "holds", &arguments)?.is_zero())
    }

    fn target_name(&mut self, provider: &str, substitution: &str) -> Result<String, String> {
        let arguments = [self.mirror(provider)?, self.mirror(substitution)?];
        let name = self.ask(provider, "targetName", &arguments)?.object();
        name.and_then(|name| self.snapshot.text(self.universe, name)).ok_or_else(|| format!("{provider} gives no name"))
    }

    fn directives(&mut self, class: &str) -> Result<String, String> {
        let arguments = [self.mirror(class)?];
        let items = self.ask(class, "directives", &arguments)?.object();
        Ok(items.and_then(|items| self.snapshot.text(self.universe, items)).unwrap_or_default())
    }
}

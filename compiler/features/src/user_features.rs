//! Calls users' `Feature`s during the analysis, and carries out what they and chosen initializers have registered.

use rimage_analysis::{Access, Reached};
use rimage_ir::Const;
use rimage_metadata::Metadata;
use rimage_snapshot::{Request, Snapshot};
use rimage_universe::Universe;

use crate::entries::Entries;
use crate::registry::Registry;

const SUBJECT: &str = "a feature";
/// A feature that asks for more rounds than this at one fixed point is taken to be in an endless loop.
const MAX_ITERATIONS: usize = 1000;

#[derive(Default)]
pub struct UserFeatures {
    /// Whether there are features that have not yet been told that the analysis is over.
    is_active: bool,
}

impl UserFeatures {
    /// Runs the phases before the analysis.
    pub fn start(&mut self, universe: &mut Universe, snapshot: &mut Snapshot, names: &[String]) {
        use rimage_snapshot::Argument::Texts;
        let paths: Vec<String> = universe.class_path().paths().map(|path| path.display().to_string()).collect();
        self.is_active = snapshot.call_hosted(universe, SUBJECT, "start", &[Texts(names), Texts(&paths)]).is_some();
        for phase in ["afterRegistration", "duringSetup", "beforeAnalysis"] {
            snapshot.call_hosted(universe, SUBJECT, phase, &[]);
        }
        snapshot.reachable();
    }

    pub fn during_analysis(&mut self, entries: &Entries, access: &mut Access) {
        if !self.is_active {
            return;
        }
        self.publish(entries, access);
        let (universe, snapshot) = access.parts();
        let mut wants_more = || snapshot.call_hosted(universe, SUBJECT, "duringAnalysis", &[]) == Some(Const::Int(1));
        // The analysis sees what the features register only after their last round.
        if (0..MAX_ITERATIONS).all(|_| wants_more()) {
            snapshot.add_error("a feature calls requireAnalysisIteration without end".into());
        }
    }

    /// Returns whether any feature ran.
    pub fn after_analysis(&mut self, access: &mut Access) -> bool {
        let (universe, snapshot) = access.parts();
        std::mem::take(&mut self.is_active) && snapshot.call_hosted(universe, SUBJECT, "afterAnalysis", &[]).is_some()
    }

    /// Publishes the methods that have become reachable, with those that were inlined into them, and their classes.
    pub fn note_methods(&self, access: &mut Access, news: &[Reached]) {
        for reached in news.iter().filter(|_| self.is_active) {
            let &Reached::Method(method) = reached else { continue };
            let methods = access.ingredients(method);
            let (universe, snapshot) = access.parts();
            let classes = methods.iter().flat_map(|&method| universe.hierarchy(universe[method].owner));
            snapshot.reachable().classes.extend(classes);
            snapshot.reachable().methods.extend(methods);
        }
    }

    /// Publishes the classes, fields and objects that are reachable.
    fn publish(&self, entries: &Entries, access: &mut Access) {
        let universe = access.universe();
        let in_use = universe.classes().filter(|&class| entries.is_in_use(access, class));
        let classes: Vec<_> = in_use.flat_map(|class| universe.hierarchy(class)).collect();
        let (fields, objects) = (access.accessed_fields(), access.objects().to_vec());
        let reachable = access.parts().1.reachable();
        reachable.classes.extend(classes);
        reachable.fields.extend(fields);
        reachable.objects = objects;
    }
}

pub fn grant_requests(entries: &mut Entries, registry: &mut Registry, access: &mut Access) {
    for request in access.parts().1.take_requests() {
        match request {
            Request::Metadata(json) => {
                let mut metadata = Metadata::default();
                match metadata.read("reachability-metadata.json", "what a feature registers", json.as_bytes()) {
                    Ok(()) => entries.add(metadata.entries),
                    Err(error) => access.parts().1.add_error(error.to_string()),
                }
            }
            Request::Resource { name, contents } => registry.given_resource(access, name, contents),
            Request::ExcludedProvider(name) => registry.unprovided.push(name),
            Request::Choice(_) | Request::Property(..) => unreachable!("the snapshot grants these"),
        }
    }
}

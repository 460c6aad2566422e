//! Records why each item is in the closed world, and answers `rimage why`.

use std::collections::hash_map::Entry;

use rimage_ir::{Function, ObjId, Position};
use rimage_universe::{ClassId, FieldId, MethodId, Universe};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Program;

/// What first led the analysis to a class, a field or an object.
#[derive(Clone, Copy)]
pub(crate) enum Cause {
    Method(MethodId),
    /// This snapshot object is an instance of the class.
    Object(ObjId),
    Field(ObjId, FieldId),
    Element(ObjId),
    Static(FieldId),
    /// A class with instances needs its mirror.
    Instances(ClassId),
    Unsafe,
    Metadata,
}

#[derive(Clone, Copy)]
pub(crate) enum Callee {
    Method(MethodId),
    /// An index into [`Reasons::receivers`].
    Dispatch(usize),
}

pub(crate) struct Call {
    pub callee: Callee,
    pub position: Position,
}

#[derive(Default)]
pub struct Reasons {
    pub(crate) classes: FxHashMap<ClassId, Cause>,
    pub(crate) objects: FxHashMap<ObjId, (ClassId, Cause)>,
    pub(crate) fields: FxHashMap<FieldId, Cause>,
    pub(crate) receivers: Vec<Vec<(ClassId, MethodId)>>,
    calls: FxHashMap<MethodId, Vec<Call>>,
    /// For each function, the methods whose code it contains after inlining, starting with its own.
    contents: FxHashMap<MethodId, Vec<MethodId>>,
}

/// The last step on the way to a method or a class.
#[derive(Default)]
pub struct Reason {
    pub from: Option<MethodId>,
    pub how: String,
}

/// The last call on a shortest path to a method.
#[derive(Clone, Copy)]
struct Hop {
    caller: MethodId,
    position: Position,
    receiver: Option<ClassId>,
}

impl Reasons {
    pub(crate) fn add_function(&mut self, function: &Function, calls: Vec<Call>) {
        self.calls.insert(function.method, calls);
        self.contents.insert(function.method, function.positions.values().map(|position| position.method).collect());
    }

    /// Returns the shortest path from an entry point to a class (`a.B`) or a member (`a.B.c`), or `None` if that is not
    /// reached. The query `*` lists every call.
    pub fn explain(&self, universe: &Universe, query: &str) -> Option<Vec<String>> {
        if query == "*" {
            return Some(self.all_calls(universe));
        }
        let lookup = |name: &str| universe.loaded(&name.replace('.', "/"));
        let (class, member) = match lookup(query) {
            Some(class) => (class, None),
            None => query.rsplit_once(['.', '#']).and_then(|(owner, member)| Some((lookup(owner)?, Some(member))))?,
        };
        let (order, hops) = self.search(universe);
        let explainer = Explainer { reasons: self, universe, hops };
        let is_wanted = |&&method: &&MethodId| {
            universe[method].owner == class && member.is_none_or(|member| *universe[method].name == *member)
        };
        if let Some((host, &method)) =
            order.iter().find_map(|host| Some((*host, self.contents[host].iter().find(is_wanted)?)))
        {
            let mut lines = explainer.path(host);
            if method != host {
                lines.push(format!("calls {}, which is inlined", universe.describe_method(method)));
            }
            return Some(lines);
        }
        let (cause, subject) = match member {
            None => (*self.classes.get(&class)?, format!("{} has instances", universe.java_name(class))),
            Some(member) => {
                let field = universe.declared_field(class, member)?;
                (*self.fields.get(&field)?, format!("{} is read", universe.describe_field(field)))
            }
        };
        let (mut lines, origin) = explainer.heap_path(cause);
        lines.splice(0..0, origin.into_iter().flat_map(|method| explainer.path(method)));
        lines.push(format!("so {subject}"));
        Some(lines)
    }

    /// Returns the reason for every method, with callers before callees, and for every instantiated class.
    pub fn all(&self, universe: &Universe) -> (Vec<(MethodId, Reason)>, FxHashMap<ClassId, Reason>) {
        /// A longer path is abbreviated, since a path through a linked list repeats itself.
        const MOST_STEPS: usize = 8;
        let (order, hops) = self.search(universe);
        let explainer = Explainer { reasons: self, universe, hops };
        let of_class = |(&class, &cause): (&ClassId, &Cause)| {
            let (mut steps, from) = explainer.heap_path(cause);
            if steps.len() > MOST_STEPS {
                steps.splice(MOST_STEPS / 2..steps.len() - MOST_STEPS / 2, ["...".to_owned()]);
            }
            (class, Reason { from, how: if steps.is_empty() { "makes an instance".into() } else { steps.join(", ") } })
        };
        let of_method = |method: MethodId| {
            let Some(hop) = explainer.hops[&method] else { return Reason { from: None, how: "an entry point".into() } };
            let receiver = hop.receiver.map(|class| format!(" on a {}", universe.java_name(class))).unwrap_or_default();
            Reason { from: Some(hop.caller), how: format!("called{}{receiver}", explainer.location(hop.position)) }
        };
        (order.into_iter().map(|it| (it, of_method(it))).collect(), self.classes.iter().map(of_class).collect())
    }

    /// Lists each caller and callee, separated by a tab. A virtual call also has the receiver's class and the method
    /// that creates it.
    fn all_calls(&self, universe: &Universe) -> Vec<String> {
        let (order, hops) = self.search(universe);
        let explainer = Explainer { reasons: self, universe, hops };
        let name = |method: MethodId| universe.describe_method(method);
        let mut lines = Vec::new();
        for caller in order {
            let mut listed = FxHashSet::default();
            let targets = self.calls[&caller].iter().flat_map(|call| self.targets(call.callee));
            for (receiver, target) in targets.filter(|&(_, target)| listed.insert(target)) {
                let origin = receiver.map(|class| {
                    let maker = explainer.heap_path(self.classes[&class]).1.map(name).unwrap_or_default();
                    format!("\t{}\t{maker}", universe.java_name(class))
                });
                lines.push(format!("{}\t{}{}", name(caller), name(target), origin.unwrap_or_default()));
            }
        }
        lines
    }

    /// Returns the targets of a call. For a virtual call, each comes with its receiver's class.
    fn targets(&self, callee: Callee) -> Vec<(Option<ClassId>, MethodId)> {
        match callee {
            Callee::Method(method) => vec![(None, method)],
            Callee::Dispatch(index) => {
                self.receivers[index].iter().map(|&(class, target)| (Some(class), target)).collect()
            }
        }
    }

    /// Searches the call graph breadth first from the roots. Returns the methods in that order, and the call that first
    /// reached each.
    fn search(&self, universe: &Universe) -> (Vec<MethodId>, FxHashMap<MethodId, Option<Hop>>) {
        let mut order: Vec<MethodId> = Program::ROOTS.iter().map(|&root| universe.helper(root)).collect();
        let mut hops: FxHashMap<MethodId, Option<Hop>> = order.iter().map(|&root| (root, None)).collect();
        let mut next = 0;
        while let Some(&caller) = order.get(next) {
            for &Call { callee, position } in &self.calls[&caller] {
                for (receiver, target) in self.targets(callee) {
                    if let Entry::Vacant(entry) = hops.entry(target) {
                        entry.insert(Some(Hop { caller, position, receiver }));
                        order.push(target);
                    }
                }
            }
            next += 1;
        }
        (order, hops)
    }
}

struct Explainer<'a> {
    reasons: &'a Reasons,
    universe: &'a Universe,
    hops: FxHashMap<MethodId, Option<Hop>>,
}

impl Explainer<'_> {
    fn path(&self, mut method: MethodId) -> Vec<String> {
        let universe = self.universe;
        let mut lines = Vec::new();
        while let Some(Some(hop)) = self.hops.get(&method) {
            if let Some(class) = hop.receiver {
                let (steps, origin) = self.heap_path(self.reasons.classes[&class]);
                let origin = origin.map(|method| format!("from {}", universe.describe_method(method)));
                let story: Vec<String> = origin.into_iter().chain(steps).collect();
                lines.push(format!("    on a {}: {}", universe.java_name(class), story.join(", ")));
            }
            lines.push(format!("calls {}{}", universe.describe_method(method), self.location(hop.position)));
            method = hop.caller;
        }
        lines.push(universe.describe_method(method));
        lines.reverse();
        lines
    }

    fn location(&self, position: Position) -> String {
        match (&self.universe[self.universe[position.method].owner].source_file, position.line) {
            (Some(file), line @ 1..) => format!(" at {file}:{line}"),
            _ => String::new(),
        }
    }

    /// Returns the steps through the snapshot that end in `cause`, and the method that they start from.
    fn heap_path(&self, mut cause: Cause) -> (Vec<String>, Option<MethodId>) {
        let (universe, reasons) = (self.universe, self.reasons);
        let mut steps = Vec::new();
        let origin = loop {
            let (step, next) = match cause {
                Cause::Method(method) => break Some(method),
                Cause::Unsafe => {
                    steps.push("Unsafe has a field's offset".to_owned());
                    break None;
                }
                Cause::Metadata => {
                    steps.push("metadata or a reflective call with constant arguments".to_owned());
                    break None;
                }
                Cause::Object(object) => {
                    let (class, next) = reasons.objects[&object];
                    (format!("holds a {} in the image heap", universe.java_name(class)), next)
                }
                Cause::Field(holder, field) => {
                    (format!("through {}", universe.describe_field(field)), reasons.objects[&holder].1)
                }
                Cause::Element(array) => ("through an array element".to_owned(), reasons.objects[&array].1),
                Cause::Static(field) => (format!("reads {}", universe.describe_field(field)), reasons.fields[&field]),
                Cause::Instances(class) => {
                    (format!("through {}.class", universe.java_name(class)), reasons.classes[&class])
                }
            };
            steps.push(step);
            cause = next;
        };
        steps.reverse();
        (steps, origin)
    }
}

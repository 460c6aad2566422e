//! Puts together the lists of interfaces for which a program may make a proxy.
//!
//! A library often adds interfaces of its own to those that it is given, as in `new Class<?>[] {type, Marker.class}`.
//! Or a caller names several interfaces, which a wrapper then joins. A proxy class has code for every method, so the
//! lists that the program does not spell out share a budget.

use std::collections::{BTreeMap, BTreeSet};

use rimage_analysis::Access;
use rimage_ir::Value;
use rimage_universe::{ClassId, Insn, Literal, MethodId, Phase, Shape};

use super::uses::Uses;
use crate::registry::Registry;

/// A method that names more interfaces than this is taken to make a proxy for each.
const MAX_GROUP: usize = 6;
/// How many methods the proxy classes of each rank but the first may have together.
const MAX_METHODS: usize = 4000;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// The interfaces are the program's own, or one stands alone and a literal names it.
    Own,
    /// A library's literals or annotations name them.
    Named,
    /// An object or a class that reaches the call has them.
    Guessed,
}

/// An array or a list that reaches the making of a proxy, with constant interfaces around its unknown ones.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Template {
    before: Vec<ClassId>,
    after: Vec<ClassId>,
}

#[derive(Default)]
pub struct Proxies {
    /// The lists that may stand alone or fill a template, each with the calls that it reaches.
    lists: BTreeMap<(Rank, Vec<ClassId>), Uses>,
    templates: BTreeMap<Template, Uses>,
    /// For each method, its literals of interfaces that reach the making of a proxy.
    groups: BTreeMap<MethodId, BTreeSet<ClassId>>,
    grown_groups: BTreeSet<MethodId>,
    /// The annotations that the image holds, and the calls that the type of any annotation reaches.
    annotations: Vec<ClassId>,
    annotation_calls: Uses,
    registered: BTreeSet<Vec<ClassId>>,
    waiting: BTreeSet<(Rank, Vec<ClassId>)>,
    methods: [usize; 3],
}

impl Proxies {
    /// `uses` tell which calls the list reaches.
    pub fn add_list(&mut self, list: Vec<ClassId>, uses: Uses, rank: Rank) {
        let calls = self.lists.entry((rank, list.clone())).or_default().grow(uses & Uses::PROXY_CALLS);
        let templates = self.templates.iter().filter(|template| template.1.intersects(calls)).map(|it| it.0.clone());
        for template in Vec::from_iter(templates.chain([Template::default()])) {
            self.fill(&template, &list, rank);
        }
    }

    /// The interface's literal reaches these calls.
    pub fn add_literal(&mut self, interface: ClassId, uses: Uses) {
        self.fill(&Template::default(), &[interface], Rank::Own);
        self.add_list(vec![interface], uses, Rank::Named);
    }

    pub fn add_annotation(&mut self, class: ClassId) {
        self.annotations.push(class);
        (!self.annotation_calls.is_empty()).then(|| self.add_list(vec![class], self.annotation_calls, Rank::Named));
    }

    /// The type of an unknown annotation reaches these calls.
    pub fn add_any_annotation(&mut self, uses: Uses) {
        let calls = self.annotation_calls.grow(uses & Uses::PROXY_CALLS);
        for class in if calls.is_empty() { Vec::new() } else { self.annotations.clone() } {
            self.add_list(vec![class], calls, Rank::Named);
        }
    }

    /// The value reaches the making of a proxy. If it is an array or a list, its method puts these elements into it.
    pub fn add_value(&mut self, access: &Access, method: MethodId, value: Value, elements: &[Value], uses: Uses) {
        let interface = |&value: &Value| {
            let class = access.snapshot().mirrored(access.body(method).as_const(value)?.object()?)?;
            (access.universe()[class].shape == Shape::Interface).then_some(class)
        };
        if let Some(class) = interface(&value) {
            self.groups.entry(method).or_default().insert(class);
            self.grown_groups.insert(method);
        }
        let elements: Vec<Option<ClassId>> = elements.iter().map(interface).collect();
        // Without a sign of the unknown interfaces, the container is taken to start as a copy of them.
        let (before, after) = elements.split_at(elements.iter().position(Option::is_none).unwrap_or(0));
        let [before, after] = [before, after].map(|part| part.iter().flatten().copied().collect());
        let template = Template { before, after };
        if template != Template::default() {
            let calls = self.templates.entry(template.clone()).or_default().grow(uses & Uses::PROXY_CALLS);
            let lists = self.lists.iter().filter(|list| list.1.intersects(calls)).map(|list| list.0.clone());
            for (rank, list) in Vec::from_iter(lists.chain([(Rank::Named, Vec::new())])) {
                self.fill(&template, &list, rank);
            }
        }
    }

    /// A list that repeats an interface gets no class.
    fn fill(&mut self, template: &Template, list: &[ClassId], rank: Rank) {
        let whole = [&template.before, list, &template.after].concat();
        self.waiting.extend((!self.registered.contains(&whole)).then_some((rank, whole)));
    }

    /// Registers the classes. Call this when the search has come to rest.
    pub fn register(&mut self, registry: &mut Registry, access: &mut Access) {
        std::mem::take(&mut self.grown_groups).into_iter().for_each(|method| self.add_groups(access, method));
        for (rank, interfaces) in std::mem::take(&mut self.waiting) {
            let (cost, spent) = (access.universe().proxy_methods(&interfaces).len(), &mut self.methods[rank as usize]);
            if (rank == Rank::Own || *spent + cost <= MAX_METHODS) && self.registered.insert(interfaces.clone()) {
                for class in registry.proxies(access, &interfaces) {
                    registry.proxy_members(access, class);
                    *spent += cost;
                }
            }
        }
    }

    /// The bytecode has the literals in their order, and apart from those of the methods that were inlined.
    fn add_groups(&mut self, access: &mut Access, method: MethodId) {
        for ingredient in access.ingredients(method) {
            let literal = |insn: &Insn| match *insn {
                Insn::Const(Literal::Class(class)) if self.groups[&method].contains(&class) => Some(class),
                _ => None,
            };
            let code = access.parts().0.code(ingredient, Phase::Run);
            let group: Vec<ClassId> = code.insns.iter().filter_map(literal).collect();
            if (2..=MAX_GROUP).contains(&group.len()) {
                self.fill(&Template::default(), &group, Rank::Named);
            }
        }
    }
}

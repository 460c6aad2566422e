//! `--emit report`, which lists everything in an image and why it is there, as JSON and as a web page that shows the
//! JSON.

use std::collections::HashMap;

use rimage_analysis::{Reason, Reasons};
use rimage_codegen::Code;
use rimage_layout::{Layout, Usage};
use rimage_snapshot::Snapshot;
use rimage_universe::{ClassId, MethodId, Shape, Universe};
use serde::Serialize;

use super::contents::Contents;

const PAGE: &str = include_str!("size_report/page.html");
const STYLE: &str = include_str!("size_report/page.css");
const SCRIPT: &str = include_str!("size_report/page.js");

#[derive(Default, Serialize)]
pub struct Report {
    name: String,
    target: String,
    size: u64,
    /// Every method that the analysis reached. A method that exists only inlined has no bytes.
    methods: Vec<Item>,
    types: Vec<Item>,
    /// The same objects as `types`, grouped by the static field that reaches them.
    roots: Vec<Item>,
    resources: Vec<Item>,
    /// The classes that inference has taken up. The bytes are the code that is first reached by reflection on each.
    inferred: Vec<Item>,
    initialization: Vec<Initialization>,
}

#[derive(Default, Serialize)]
struct Item {
    #[serde(skip_serializing_if = "Option::is_none")]
    package: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    class: Option<String>,
    name: String,
    bytes: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    objects: Option<u64>,
    /// The index of the method that makes this item reachable.
    #[serde(skip_serializing_if = "Option::is_none")]
    from: Option<usize>,
    #[serde(skip_serializing_if = "String::is_empty")]
    how: String,
}

#[derive(Serialize)]
struct Initialization {
    class: String,
    kind: &'static str,
    reason: String,
}

/// Splits a class's name into its package and the rest.
fn split(universe: &Universe, class: ClassId) -> (String, String) {
    let mut element = class;
    while let Shape::Array { component, .. } = universe[element].shape {
        element = component;
    }
    let package = universe[element].name.rsplit_once('/').map_or("", |parts| parts.0).replace('/', ".");
    let name = universe.source_name(class);
    let rest = name.strip_prefix(&format!("{package}.")).unwrap_or(&name).to_owned();
    (package, rest)
}

/// The bytes of code that each class's invokers lead to, by the class's package and name.
fn reflective_code(methods: &[Item]) -> HashMap<(&str, &str), u64> {
    let mut totals = HashMap::new();
    for method in methods {
        let mut path = std::iter::successors(Some(method), |item| Some(&methods[item.from?]));
        let class = path.find_map(|it| Some((it.package.as_deref()?, it.class.as_deref()?.split_once("$$Invoker")?.0)));
        class.into_iter().for_each(|class| *totals.entry(class).or_default() += method.bytes);
    }
    totals
}

impl Report {
    pub fn new(
        universe: &Universe,
        snapshot: &Snapshot,
        reasons: &Reasons,
        layout: &Layout,
        code: &Code,
        contents: &Contents,
    ) -> Report {
        let (methods, mut classes) = reasons.all(universe);
        let indices: HashMap<MethodId, usize> = methods.iter().map(|(method, _)| *method).zip(0..).collect();
        let because =
            |Reason { from, how }| Item { from: from.and_then(|it| indices.get(&it).copied()), how, ..Item::default() };
        let mut sizes: HashMap<MethodId, u64> = HashMap::new();
        for (method, size) in code.symbols.iter().filter_map(|it| Some((it.method?, it.size))) {
            *sizes.entry(method).or_default() += u64::from(size);
        }
        let method = |method: MethodId, bytes, reason| {
            let (package, class) = split(universe, universe[method].owner);
            let described = universe.describe_method(method);
            let name = format!("{}{}", universe[method].name, &described[described.rfind('(').unwrap_or_default()..]);
            Item { package: Some(package), class: Some(class), name, bytes, ..because(reason) }
        };
        let mut methods =
            Vec::from_iter(methods.into_iter().map(|(it, reason)| method(it, sizes.remove(&it).unwrap_or(0), reason)));
        let added = code.symbols.iter().filter_map(|symbol| symbol.method.filter(|it| sizes.contains_key(it)));
        methods
            .extend(added.map(|it| method(it, sizes[&it], Reason { from: None, how: "the compiler calls it".into() })));

        let usage = Usage::of(universe, snapshot, &layout.heap);
        let by_name: HashMap<_, _> =
            layout.types.classes.iter().map(|&class| (universe.source_name(class), class)).collect();
        let types = usage.by_type.into_iter().map(|row| {
            let (class, bytes, objects) = (by_name[&row.name], row.bytes, Some(row.objects));
            let (package, name) = split(universe, class);
            Item { package: Some(package), name, bytes, objects, ..because(classes.remove(&class).unwrap_or_default()) }
        });
        let roots = usage.by_root.into_iter().map(|row| Item {
            name: row.name,
            bytes: row.bytes,
            objects: Some(row.objects),
            ..Item::default()
        });
        let resources = contents.resources.iter().map(|(name, bytes, source)| Item {
            name: name.clone(),
            bytes: *bytes,
            how: format!("metadata or a lookup asks for it, from {source}"),
            ..Item::default()
        });
        let initialization = snapshot.decisions(universe).into_iter().map(|decision| Initialization {
            class: universe.java_name(decision.class),
            kind: crate::reports::initialization::kind_name(decision.kind),
            reason: decision.reason,
        });
        let reflective_code = reflective_code(&methods);
        let inferred = contents.inferred.iter().map(|(class, why)| {
            let (package, name) = split(universe, *class);
            let bytes = reflective_code.get(&(&*package, &*name)).copied().unwrap_or_default();
            Item { package: Some(package), name, bytes, how: why.clone(), ..Item::default() }
        });
        Report {
            inferred: inferred.collect(),
            methods,
            types: types.collect(),
            roots: roots.collect(),
            resources: resources.collect(),
            initialization: initialization.collect(),
            ..Report::default()
        }
    }

    /// Returns the JSON and the page.
    pub fn write(self, name: &str, target: &str, size: u64) -> [String; 2] {
        let report = Report { name: name.into(), target: target.into(), size, ..self };
        let json = serde_json::to_string(&report).expect("it has only strings for keys");
        // Every `<` is escaped, so that no name can close the HTML element that holds the data.
        let page = PAGE
            .replace("/*STYLE*/", STYLE)
            .replace("/*SCRIPT*/", SCRIPT)
            .replace("/*DATA*/", &json.replace('<', "\\u003c"));
        [json, page]
    }
}

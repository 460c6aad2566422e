//! Writes facts in schema 1.2. Equal sets of facts give equal text, with one member or resource on each line.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::{Fact, Facts, Flag, Method, Type, Use};

/// A JSON value. Unlike `serde_json`'s, it keeps its keys in order, and can print chosen parts on one line.
pub(crate) enum Json {
    Text(String),
    List(Vec<Json>),
    Object(Vec<(String, Json)>),
}

impl Json {
    pub fn string(text: &str) -> Json {
        Json::Text(Value::from(text).to_string())
    }

    /// Builds an object from the entries that have a value.
    pub fn object<'a>(entries: impl IntoIterator<Item = (&'a str, Option<Json>)>) -> Json {
        Json::Object(entries.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))).collect())
    }

    /// Returns the same value in a form that is always printed on one line.
    pub fn flat(self) -> Json {
        Json::Text(self.print(None))
    }

    pub fn file(&self) -> String {
        self.print(Some(0)) + "\n"
    }

    /// Prints the value indented for the given nesting depth, or on one line if `depth` is `None`.
    pub fn print(&self, depth: Option<usize>) -> String {
        let inner = depth.map(|depth| depth + 1);
        let (open, items, close): (_, Vec<String>, _) = match self {
            Json::Text(text) => return text.clone(),
            Json::List(items) => ('[', items.iter().map(|item| item.print(inner)).collect(), ']'),
            Json::Object(entries) => {
                let entry = |(key, value): &(String, Json)| format!("{}: {}", Value::from(&**key), value.print(inner));
                ('{', entries.iter().map(entry).collect(), '}')
            }
        };
        match depth.filter(|_| !items.is_empty()).map(|depth| format!("\n{}", "  ".repeat(depth))) {
            Some(margin) => format!("{open}{margin}  {}{margin}{close}", items.join(&format!(",{margin}  "))),
            None => format!("{open}{}{close}", items.join(", ")),
        }
    }
}

fn names(names: &[String]) -> Json {
    Json::List(names.iter().map(|name| Json::string(name)).collect())
}

fn unless_empty(items: Vec<Json>) -> Option<Json> {
    (!items.is_empty()).then_some(Json::List(items))
}

fn method(method: &Method) -> Json {
    let parameters = method.parameters.as_deref().map(names);
    Json::object([("name", Some(Json::string(&method.name))), ("parameterTypes", parameters)]).flat()
}

fn condition(condition: &Option<String>) -> (&'static str, Option<Json>) {
    ("condition", condition.as_ref().map(|name| Json::object([("typeReached", Some(Json::string(name)))]).flat()))
}

fn type_name(ty: &Type) -> Json {
    match ty {
        Type::Named(name) => Json::string(name),
        Type::Proxy(interfaces) => Json::object([("proxy", Some(names(interfaces)))]).flat(),
        Type::Lambda { host, method: declaring, interfaces } => {
            let lambda = Json::object([
                ("declaringClass", Some(Json::string(host))),
                ("declaringMethod", declaring.as_ref().map(method)),
                ("interfaces", Some(names(interfaces))),
            ]);
            Json::object([("lambda", Some(lambda))]).flat()
        }
    }
}

fn type_entry(ty: &Type, when: &Option<String>, uses: &[&Use]) -> Json {
    let (mut fields, mut methods) = (Vec::new(), Vec::new());
    for used in uses {
        match used {
            Use::Field(name) => fields.push(Json::object([("name", Some(Json::string(name)))]).flat()),
            Use::Method(used) => methods.push(method(used)),
            Use::Query | Use::Flag(_) => {}
        }
    }
    let flags =
        Flag::KEYS.map(|(flag, key)| (key, uses.contains(&&Use::Flag(flag)).then(|| Json::Text("true".into()))));
    let members = [("fields", unless_empty(fields)), ("methods", unless_empty(methods))];
    Json::object([condition(when), ("type", Some(type_name(ty)))].into_iter().chain(flags).chain(members))
}

impl Facts {
    /// Returns the text of `reachability-metadata.json`.
    pub fn to_json(&self) -> String {
        let (types, resources) = (Json::List(self.type_entries()), Json::List(self.resource_entries()));
        Json::object([("reflection", Some(types)), ("resources", Some(resources)), ("foreign", self.foreign())]).file()
    }

    pub(crate) fn type_entries(&self) -> Vec<Json> {
        let mut entries: BTreeMap<(&Type, &Option<String>), Vec<&Use>> = BTreeMap::new();
        for (fact, when) in &self.0 {
            if let Fact::Type(ty, used) = fact {
                entries.entry((ty, when)).or_default().push(used);
            }
        }
        entries.into_iter().map(|((ty, when), uses)| type_entry(ty, when, &uses)).collect()
    }

    pub(crate) fn resource_entries(&self) -> Vec<Json> {
        let entry = |(fact, when): &(Fact, Option<String>)| {
            let (module, key, name) = match fact {
                Fact::Resource { module, glob } => (module, "glob", glob),
                Fact::Bundle { module, name } => (module, "bundle", name),
                _ => return None,
            };
            let module = ("module", module.as_deref().map(Json::string));
            Some(Json::object([condition(when), module, (key, Some(Json::string(name)))]).flat())
        };
        self.0.iter().filter_map(entry).collect()
    }

    fn foreign(&self) -> Option<Json> {
        let mut lists: BTreeMap<&str, Vec<Json>> = BTreeMap::new();
        for (fact, _) in &self.0 {
            if let Fact::Foreign { list, entry } = fact {
                lists.entry(list).or_default().push(Json::Text(entry.clone()));
            }
        }
        (!lists.is_empty()).then(|| Json::object(lists.into_iter().map(|(name, list)| (name, unless_empty(list)))))
    }

    /// Returns the text of a `resource-config.json` that holds the regular expressions, if there are any.
    pub(crate) fn patterns_json(&self) -> Option<String> {
        let mut lists = [Vec::new(), Vec::new()];
        for (fact, when) in &self.0 {
            if let Fact::Pattern { is_excluded, regex } = fact {
                let when = when.as_ref().map(|name| Json::object([("typeReachable", Some(Json::string(name)))]));
                let entry = Json::object([("condition", when), ("pattern", Some(Json::string(regex)))]);
                lists[usize::from(*is_excluded)].push(entry.flat());
            }
        }
        let has_any = lists.iter().any(|list| !list.is_empty());
        let lists = Json::object(["includes", "excludes"].into_iter().zip(lists.map(unless_empty)));
        has_any.then(|| Json::object([("resources", Some(lists))]).file())
    }
}

//! A call tree that holds each fact at the call that produced it, and the conditions that follow from the tree.
//!
//! A method that produces different facts for different callers is only a helper, so its facts belong to the callers:
//!
//! 1. The tree is reduced to the user's methods.
//! 2. Where a method has several nodes, each node passes to its parent the facts that not all of those nodes have.
//! 3. Step 2 is repeated until no fact moves.
//! 4. The class of a node's method becomes the condition of the node's facts.
//!
//! A fact only moves to a method that was on the stack, so its condition held when the fact was recorded.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde_json::Value;

use crate::read::{Parsed, list, object, parse, text};
use crate::write::Json;
use crate::{Error, Fact, Facts, Filter, METADATA_FILE, read_file};

const ROOT: usize = 0;

/// A tree of calls. Methods are spelled `a.B#run(int,a.C)`, and the root stands for no method.
pub struct CallTree {
    /// A node comes after its parent.
    nodes: Vec<Node>,
}

#[derive(Default)]
struct Node {
    method: String,
    parent: usize,
    children: BTreeMap<String, usize>,
    facts: BTreeSet<Fact>,
}

pub struct Conditions {
    /// Only the classes that this filter includes become conditions.
    pub user_code: Filter,
    /// The classes that this filter excludes appear in no entry, not even as a condition.
    pub class_names: Filter,
}

fn class_of(method: &str) -> &str {
    method.split_once('#').map_or(method, |(class, _)| class)
}

impl Default for CallTree {
    fn default() -> CallTree {
        CallTree { nodes: vec![Node::default()] }
    }
}

impl CallTree {
    /// Adds facts at the end of a call stack, which starts with the outermost method.
    pub fn insert<'a>(&mut self, stack: impl IntoIterator<Item = &'a str>, facts: Facts) {
        let node = stack.into_iter().fold(ROOT, |parent, method| self.child(parent, method));
        self.nodes[node].facts.extend(facts.0.into_iter().map(|(fact, _)| fact));
    }

    pub fn merge(&mut self, other: &CallTree) {
        self.graft(other, |_| true);
    }

    /// Returns the facts without conditions, leaving out those of methods whose class `callers` excludes.
    pub fn facts(&self, callers: &Filter) -> Facts {
        let nodes = self.nodes.iter().filter(|node| callers.decide(class_of(&node.method)) != Some(false));
        nodes.flat_map(|node| node.facts.iter().cloned()).collect()
    }

    pub fn conditional_facts(&self, conditions: &Conditions) -> Facts {
        let Conditions { user_code, class_names } = conditions;
        let mut tree = CallTree::default();
        tree.graft(self, |class| user_code.decide(class) == Some(true) && class_names.decide(class) != Some(false));
        tree.propagate();
        let mut facts = Facts::default();
        for (index, node) in tree.nodes.into_iter().enumerate() {
            let condition = (index != ROOT).then(|| class_of(&node.method).to_owned());
            node.facts.into_iter().for_each(|fact| facts.insert(fact, condition.clone()));
        }
        facts.filter(class_names);
        facts
    }

    fn child(&mut self, parent: usize, method: &str) -> usize {
        if let Some(&child) = self.nodes[parent].children.get(method) {
            return child;
        }
        let child = self.nodes.len();
        self.nodes.push(Node { method: method.to_owned(), parent, ..Node::default() });
        self.nodes[parent].children.insert(method.to_owned(), child);
        child
    }

    /// Adds the other tree to this one. If `keeps` rejects a method's class, the method's facts and callees go to its
    /// caller.
    fn graft(&mut self, other: &CallTree, keeps: impl Fn(&str) -> bool) {
        let mut mapped = vec![ROOT; other.nodes.len()];
        for (index, node) in other.nodes.iter().enumerate() {
            let is_kept = index != ROOT && keeps(class_of(&node.method));
            mapped[index] = if is_kept { self.child(mapped[node.parent], &node.method) } else { mapped[node.parent] };
            self.nodes[mapped[index]].facts.extend(node.facts.iter().cloned());
        }
    }

    /// Performs steps 2 and 3 of the module's algorithm. Each round decides all its moves before it makes any, so the
    /// order of the methods does not matter.
    fn propagate(&mut self) {
        let mut calls: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        self.nodes.iter().enumerate().for_each(|(index, node)| calls.entry(&node.method).or_default().push(index));
        let calls: Vec<Vec<usize>> = calls.into_values().filter(|nodes| nodes.len() > 1).collect();
        loop {
            let mut moves = Vec::new();
            for nodes in &calls {
                let is_common = |fact: &Fact| nodes.iter().all(|&node| self.nodes[node].facts.contains(fact));
                let common: BTreeSet<&Fact> =
                    self.nodes[nodes[0]].facts.iter().filter(|fact| is_common(fact)).collect();
                for &node in nodes.iter().filter(|&&node| self.nodes[node].parent != ROOT) {
                    let own = self.nodes[node].facts.iter().filter(|fact| !common.contains(fact));
                    moves.extend(own.map(|fact| (node, fact.clone())));
                }
            }
            if moves.is_empty() {
                return;
            }
            for (node, fact) in &moves {
                self.nodes[*node].facts.remove(fact);
            }
            for (node, fact) in moves {
                let parent = self.nodes[node].parent;
                self.nodes[parent].facts.insert(fact);
            }
        }
    }

    /// Lists the nodes in preorder, with callees sorted by name. Each comes with its depth, and with whether it is the
    /// last child of its parent.
    fn walk(&self) -> Vec<(&Node, usize, bool)> {
        let (mut order, mut pending) = (Vec::new(), vec![(&self.nodes[ROOT], 0, true)]);
        while let Some((node, depth, is_last)) = pending.pop() {
            order.push((node, depth, is_last));
            let children = node.children.values().rev().enumerate();
            pending.extend(children.map(|(index, &child)| (&self.nodes[child], depth + 1, index == 0)));
        }
        order
    }

    /// Writes the tree as a flat list of calls, because stacks nest more deeply than JSON parsers allow.
    pub fn to_json(&self) -> String {
        let call = |(node, depth, _): (&Node, usize, bool)| {
            let facts: Facts = node.facts.iter().cloned().collect();
            let lists = [("reflection", facts.type_entries()), ("resources", facts.resource_entries())];
            let lists = lists.map(|(key, entries)| (key, (!entries.is_empty()).then_some(Json::List(entries))));
            let position =
                [("depth", Some(Json::Text(depth.to_string()))), ("method", Some(Json::string(&node.method)))];
            Json::object(position.into_iter().chain(lists)).flat()
        };
        Json::object([("calls", Some(Json::List(self.walk().into_iter().map(call).collect())))]).file()
    }

    /// Adds a file that [`CallTree::to_json`] wrote.
    pub fn read_file(&mut self, path: &Path) -> Result<(), Error> {
        parse(&read_file(path)?).and_then(|json| self.add(&json)).map_err(Error::malformed(path.display()))
    }

    fn add(&mut self, json: &Value) -> Parsed<()> {
        let calls = object(json).ok().and_then(|json| json.get("calls"));
        let mut stack = vec![ROOT];
        for call in list(calls.ok_or("it has no \"calls\", so rimage's agent did not write it")?)? {
            let depth = call["depth"].as_u64().map(|depth| depth as usize).filter(|&depth| depth <= stack.len());
            let depth = depth.ok_or_else(|| format!("the call of {} has no caller", call["method"]))?;
            if depth > 0 {
                stack.truncate(depth);
                stack.push(self.child(stack[depth - 1], &text(call, "method")?));
            }
            let mut facts = Facts::default();
            facts.add(METADATA_FILE, call.clone())?;
            self.nodes[stack[depth]].facts.extend(facts.0.into_iter().map(|(fact, _)| fact));
        }
        Ok(())
    }

    /// Draws the tree as text, with each method's entries beside it.
    pub fn to_text(&self) -> String {
        let (mut text, mut margins) = (String::new(), Vec::<&str>::new());
        for (node, depth, is_last) in self.walk() {
            if depth == 0 {
                text += "root";
            } else {
                margins.truncate(depth - 1);
                text.extend([margins.concat().as_str(), if is_last { "└── " } else { "├── " }, &node.method]);
                margins.push(if is_last { "    " } else { "│   " });
            }
            if !node.facts.is_empty() {
                let facts: Facts = node.facts.iter().cloned().collect();
                let entries = facts.type_entries().into_iter().chain(facts.resource_entries()).collect();
                text.extend([" - ", &Json::List(entries).print(None)]);
            }
            text.push('\n');
        }
        text
    }
}

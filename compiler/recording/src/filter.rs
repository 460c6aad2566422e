//! GraalVM's filter files, which choose classes by name.

use std::path::Path;

use regex_lite::Regex;
use serde_json::Value;

use crate::read::{Parsed, list, object, parse, text};
use crate::{Error, read_file};

/// Two lists of rules. A rule's flag is true if it includes classes, and false if it excludes them. In each list, the
/// last rule that matches decides.
#[derive(Default)]
pub struct Filter {
    rules: Vec<(bool, Names)>,
    regex_rules: Vec<(bool, Regex)>,
}

/// The classes that a rule matches. A package is stored as the prefix of its classes' names.
enum Names {
    Class(String),
    Package(String),
    Subpackages(String),
}

impl Filter {
    /// Reads the rules of all the files, in the given order.
    pub fn read(paths: &[impl AsRef<Path>]) -> Result<Filter, Error> {
        let mut filter = Filter::default();
        for path in paths.iter().map(AsRef::as_ref) {
            parse(&read_file(path)?).and_then(|json| filter.add(&json)).map_err(Error::malformed(path.display()))?;
        }
        Ok(filter)
    }

    pub fn is_empty(&self) -> bool {
        self.rules.is_empty() && self.regex_rules.is_empty()
    }

    /// Returns whether the class is included, or `None` if no rule matches it.
    pub fn decide(&self, class: &str) -> Option<bool> {
        let by_name = self.rules.iter().rfind(|(_, names)| names.contain(class)).map(|rule| rule.0);
        let by_regex = self.regex_rules.iter().rfind(|(_, regex)| regex.is_match(class)).map(|rule| rule.0);
        match by_regex {
            Some(false) => Some(false),
            None if self.regex_rules.iter().any(|rule| rule.0) => Some(false),
            _ if self.rules.is_empty() => by_regex,
            _ => by_name,
        }
    }

    fn add(&mut self, json: &Value) -> Parsed<()> {
        if object(json)?.get("rules").or(json.get("regexRules")).is_none() {
            return Err("a filter needs \"rules\" or \"regexRules\"".to_owned());
        }
        for json in list(&json["rules"])? {
            let (includes, pattern) = rule(json)?;
            self.rules.push((includes, Names::parse(&pattern)?));
        }
        for json in list(&json["regexRules"])? {
            let (includes, pattern) = rule(json)?;
            let regex = Regex::new(&format!("^(?:{pattern})$"));
            self.regex_rules
                .push((includes, regex.map_err(|cause| format!("`{pattern}` is no valid pattern: {cause}"))?));
        }
        Ok(())
    }
}

fn rule(json: &Value) -> Parsed<(bool, String)> {
    match (text(json, "includeClasses"), text(json, "excludeClasses")) {
        (Ok(pattern), Err(_)) => Ok((true, pattern)),
        (Err(_), Ok(pattern)) => Ok((false, pattern)),
        _ => Err(format!("the rule {json} needs either \"includeClasses\" or \"excludeClasses\"")),
    }
}

impl Names {
    fn parse(pattern: &str) -> Parsed<Names> {
        let (package, last) = pattern.split_at(pattern.rfind('.').map_or(0, |dot| dot + 1));
        match last {
            "**" if !package.contains('*') => Ok(Names::Subpackages(package.to_owned())),
            "*" if !package.contains('*') => Ok(Names::Package(package.to_owned())),
            _ if !pattern.contains('*') => Ok(Names::Class(pattern.to_owned())),
            _ => Err(format!("in `{pattern}`, * and ** can only be the whole last part; \"regexRules\" can say more")),
        }
    }

    fn contain(&self, class: &str) -> bool {
        match self {
            Names::Class(name) => class == name,
            Names::Package(prefix) => class.strip_prefix(prefix).is_some_and(|rest| !rest.contains('.')),
            Names::Subpackages(prefix) => class.starts_with(prefix),
        }
    }
}

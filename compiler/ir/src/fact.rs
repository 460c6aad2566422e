//! Facts, which describe what is known about a value that is not a constant.

use std::sync::Arc;

use rimage_universe::well_known::descriptor;
use rimage_universe::{ClassId, Flags, Shape, Storage, Universe};

/// The values that an `Int` can take, bounds included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub min: i32,
    pub max: i32,
}

impl Range {
    pub const ALL: Range = Range { min: i32::MIN, max: i32::MAX };
    pub const BOOLEAN: Range = Range { min: 0, max: 1 };
    pub const NON_NEGATIVE: Range = Range { min: 0, max: i32::MAX };

    pub fn only(value: i32) -> Range {
        Range { min: value, max: value }
    }

    /// Returns the range of a load of that type.
    pub fn of(storage: Storage) -> Range {
        match storage {
            Storage::Boolean => Range::BOOLEAN,
            Storage::Byte => Range { min: i8::MIN.into(), max: i8::MAX.into() },
            Storage::Char => Range { min: 0, max: u16::MAX.into() },
            Storage::Short => Range { min: i16::MIN.into(), max: i16::MAX.into() },
            _ => Range::ALL,
        }
    }

    /// Returns the range of an operation whose exact result lies within these bounds. If the result can wrap, it can be
    /// any value.
    pub fn unless_wrapping(min: i64, max: i64) -> Range {
        match (i32::try_from(min), i32::try_from(max)) {
            (Ok(min), Ok(max)) => Range { min, max },
            _ => Range::ALL,
        }
    }

    pub fn contains(self, other: Range) -> bool {
        self.min <= other.min && other.max <= self.max
    }

    pub fn union(self, other: Range) -> Range {
        Range { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Disjoint ranges meet only in dead code, so in that case either range is a valid result.
    pub fn intersect(self, other: Range) -> Range {
        let both = Range { min: self.min.max(other.min), max: self.max.min(other.max) };
        if both.min <= both.max { both } else { self }
    }
}

impl Default for Range {
    fn default() -> Range {
        Range::ALL
    }
}

/// The classes that an object can have.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Classes {
    #[default]
    Any,
    /// The type or any of its subtypes.
    Within(ClassId),
    /// Exactly one of these classes, which are in ascending order. An empty set describes a value that can only be
    /// null.
    OneOf(Arc<[ClassId]>),
}

impl Classes {
    /// A larger set saturates: it is replaced by a common supertype.
    const SET_LIMIT: usize = 12;

    pub fn none() -> Classes {
        Classes::OneOf(Arc::default())
    }

    pub fn only(class: ClassId) -> Classes {
        Classes::OneOf(Arc::new([class]))
    }

    /// Returns the subtypes of `class`. The result is a set if `class` can have no subtype but itself.
    pub fn within(universe: &Universe, class: ClassId) -> Classes {
        if class == universe.known().object {
            Classes::Any
        } else if is_leaf(universe, class) {
            Classes::only(class)
        } else {
            Classes::Within(class)
        }
    }

    pub fn exact(&self) -> Option<ClassId> {
        match self {
            Classes::OneOf(set) if set.len() == 1 => Some(set[0]),
            _ => None,
        }
    }

    pub fn is_empty(&self) -> bool {
        matches!(self, Classes::OneOf(set) if set.is_empty())
    }

    pub fn contains(&self, universe: &Universe, class: ClassId) -> bool {
        match self {
            Classes::Any => true,
            Classes::Within(bound) => universe.is_subtype(class, *bound),
            Classes::OneOf(set) => set.binary_search(&class).is_ok(),
        }
    }

    pub fn all_within(&self, universe: &Universe, class: ClassId) -> bool {
        match self {
            Classes::Any => class == universe.known().object,
            Classes::Within(bound) => universe.is_subtype(*bound, class),
            Classes::OneOf(set) => set.iter().all(|&member| universe.is_subtype(member, class)),
        }
    }

    /// Whether every array whose class is in `self` can store every object whose class is in `elements`.
    pub fn can_hold(&self, universe: &Universe, elements: &Classes) -> bool {
        let accepts = |&array: &ClassId| match universe[array].shape {
            Shape::Array { component, .. } => elements.all_within(universe, component),
            _ => true,
        };
        elements.is_empty() || matches!(self, Classes::OneOf(set) if set.iter().all(accepts))
    }

    /// Returns a superset of the classes in `self` that are subtypes of `class`.
    pub fn restrict(&self, universe: &Universe, class: ClassId) -> Classes {
        if self.all_within(universe, class) {
            return self.clone();
        }
        let is_class = |id: ClassId| universe[id].shape == Shape::Instance;
        match self {
            Classes::OneOf(_) => self.filter(|member| universe.is_subtype(member, class)),
            &Classes::Within(bound)
                if !universe.is_subtype(class, bound)
                    && (is_leaf(universe, class) || is_class(class) && is_class(bound)) =>
            {
                Classes::none()
            }
            _ => Classes::within(universe, class),
        }
    }

    /// Returns a superset of the classes in `self` that are not subtypes of `class`.
    pub fn exclude(&self, universe: &Universe, class: ClassId) -> Classes {
        if self.all_within(universe, class) {
            return Classes::none();
        }
        self.filter(|member| !universe.is_subtype(member, class))
    }

    /// Keeps the members of a `OneOf` that satisfy `keep`. The other variants are returned unchanged.
    pub fn filter(&self, keep: impl Fn(ClassId) -> bool) -> Classes {
        match self {
            Classes::OneOf(set) if !set.iter().all(|&member| keep(member)) => {
                Classes::OneOf(set.iter().copied().filter(|&member| keep(member)).collect())
            }
            _ => self.clone(),
        }
    }

    /// Returns a superset of the classes that are in both.
    pub fn intersect(&self, universe: &Universe, other: &Classes) -> Classes {
        match (self, other) {
            (_, Classes::Any) => self.clone(),
            (Classes::OneOf(_), _) => self.filter(|member| other.contains(universe, member)),
            (_, Classes::OneOf(_)) => other.filter(|member| self.contains(universe, member)),
            (_, &Classes::Within(bound)) => self.restrict(universe, bound),
        }
    }

    pub fn covers(&self, universe: &Universe, other: &Classes) -> bool {
        match (self, other) {
            (Classes::Any, _) => true,
            (&Classes::Within(bound), _) => other.all_within(universe, bound),
            (Classes::OneOf(set), Classes::OneOf(members)) => {
                Arc::ptr_eq(set, members) || members.iter().all(|member| set.binary_search(member).is_ok())
            }
            (Classes::OneOf(_), _) => false,
        }
    }

    /// Returns a superset of both. If that saturates, the bound is the narrower of the common superclass and the
    /// `declared` type. The declared type is used only if all members conform to it, which the verifier does not
    /// guarantee for an interface.
    pub fn union(&self, universe: &Universe, other: &Classes, declared: impl FnOnce() -> Option<ClassId>) -> Classes {
        if self.covers(universe, other) {
            return self.clone();
        }
        if other.covers(universe, self) {
            return other.clone();
        }
        let mut members: Vec<ClassId> = self.bounds().iter().chain(other.bounds()).copied().collect();
        members.sort_unstable();
        members.dedup();
        let are_sets = matches!((self, other), (Classes::OneOf(_), Classes::OneOf(_)));
        if are_sets && members.len() <= Classes::SET_LIMIT {
            return Classes::OneOf(members.into());
        }
        let holds_all = |&bound: &ClassId| members.iter().all(|&member| universe.is_subtype(member, bound));
        let object = universe.known().object;
        let superclass = universe.superclasses(members[0]).find(holds_all).unwrap_or(object);
        let bound = match declared().filter(holds_all) {
            Some(declared) if !universe.is_subtype(superclass, declared) => declared,
            _ if superclass == object => common_interface(universe, members[0], &holds_all).unwrap_or(object),
            _ => superclass,
        };
        Classes::within(universe, bound)
    }

    /// Returns the members of a set, or the one bound. `Any` has neither.
    pub fn bounds(&self) -> &[ClassId] {
        match self {
            Classes::Any => &[],
            Classes::Within(bound) => std::slice::from_ref(bound),
            Classes::OneOf(set) => set,
        }
    }
}

fn is_leaf(universe: &Universe, class: ClassId) -> bool {
    match universe[class].shape {
        Shape::Instance => universe[class].flags.has(Flags::FINAL),
        Shape::Interface => false,
        Shape::Array { component, .. } => is_leaf(universe, component),
        Shape::Primitive(_) => true,
    }
}

/// Returns the nearest interface of `class` that satisfies `holds_all` and is not a marker interface. For an array
/// class, the only candidate is `Object[]`.
fn common_interface(universe: &Universe, class: ClassId, holds_all: &impl Fn(&ClassId) -> bool) -> Option<ClassId> {
    if matches!(universe[class].shape, Shape::Array { .. }) {
        return universe.loaded(descriptor!([Object])).filter(holds_all);
    }
    universe.superclasses(class).flat_map(|class| &universe[class].interfaces).find_map(|&interface| {
        if holds_all(&interface) && !universe[interface].methods.is_empty() {
            Some(interface)
        } else {
            common_interface(universe, interface, holds_all)
        }
    })
}

/// What is known about a value. The default says nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Fact {
    pub non_null: bool,
    pub classes: Classes,
    pub range: Range,
}

impl Fact {
    pub fn object(classes: Classes) -> Fact {
        Fact { non_null: true, classes, range: Range::ALL }
    }

    pub fn nullable(classes: Classes) -> Fact {
        Fact { non_null: false, classes, range: Range::ALL }
    }

    pub fn in_range(range: Range) -> Fact {
        Fact { range, ..Fact::default() }
    }

    /// Returns what holds for a value that satisfies either fact.
    pub fn union(&self, universe: &Universe, other: &Fact) -> Fact {
        Fact {
            non_null: self.non_null && other.non_null,
            classes: self.classes.union(universe, &other.classes, || None),
            range: self.range.union(other.range),
        }
    }

    /// Returns what holds for a value that satisfies both facts.
    pub fn intersect(&self, universe: &Universe, other: &Fact) -> Fact {
        Fact {
            non_null: self.non_null || other.non_null,
            classes: self.classes.intersect(universe, &other.classes),
            range: self.range.intersect(other.range),
        }
    }
}

//! The annotations that direct the compiler. All others are dropped while a class file is read.

use cafebabe::attributes::{AnnotationElementValue, AttributeData, AttributeInfo};
use cafebabe::descriptors::FieldType;

use crate::{CallKind, Import, Mark, Marks, Name};

const PACKAGES: [&str; 5] = [
    "com/oracle/svm/core/annotate/",
    "org/graalvm/nativeimage/",
    "rimage/rt/annotate/",
    "jdk/internal/vm/annotation/",
    "jdk/internal/reflect/",
];

const MARKS: [(&str, Mark); 8] = [
    ("Stable", Mark::Stable),
    ("RunDependent", Mark::RunDependent),
    ("Reset", Mark::Reset),
    ("ForceInline", Mark::ForceInline),
    ("DontInline", Mark::DontInline),
    ("Hidden", Mark::Hidden),
    ("CallerSensitive", Mark::CallerSensitive),
    ("NoStackCheck", Mark::NoStackCheck),
];

struct Annotation {
    simple_name: Name,
    /// Pairs of element name and value. A value is a string, an enum constant, a boolean as a digit, or a class literal
    /// as a descriptor. An array gives one pair for each of its items.
    elements: Vec<(Name, Name)>,
}

#[derive(Default)]
pub(crate) struct Annotations(Vec<Annotation>);

impl Annotations {
    pub(super) fn read(attributes: &[AttributeInfo]) -> Annotations {
        let all = attributes.iter().flat_map(|attribute| match &attribute.data {
            AttributeData::RuntimeVisibleAnnotations(list) | AttributeData::RuntimeInvisibleAnnotations(list) => {
                &list[..]
            }
            _ => &[],
        });
        let ours = all.filter_map(|annotation| {
            let FieldType::Object(class) = &annotation.type_descriptor.field_type else { return None };
            let simple_name = PACKAGES.iter().find_map(|package| class.strip_prefix(package))?.into();
            let mut elements = Vec::new();
            for element in &annotation.elements {
                let items = match &element.value {
                    AnnotationElementValue::ArrayValue(items) => items,
                    single => std::slice::from_ref(single),
                };
                for item in items {
                    let value = match item {
                        AnnotationElementValue::StringConstant(text)
                        | AnnotationElementValue::EnumConstant { const_name: text, .. }
                        | AnnotationElementValue::ClassLiteral { class_name: text } => Name::from(&**text),
                        AnnotationElementValue::BooleanConstant(flag) => flag.to_string().into(),
                        _ => continue,
                    };
                    elements.push((Name::from(&*element.name), value));
                }
            }
            Some(Annotation { simple_name, elements })
        });
        Annotations(ours.collect())
    }

    pub fn has(&self, simple_name: &str) -> bool {
        self.0.iter().any(|annotation| *annotation.simple_name == *simple_name)
    }

    pub fn values(&self, simple_name: &str, element: &str) -> impl Iterator<Item = &Name> {
        let annotation = self.0.iter().filter(move |annotation| *annotation.simple_name == *simple_name);
        annotation
            .flat_map(|annotation| &annotation.elements)
            .filter(move |(name, _)| **name == *element)
            .map(|(_, value)| value)
    }

    pub fn value(&self, simple_name: &str, element: &str) -> Option<&Name> {
        self.values(simple_name, element).next()
    }

    pub fn add_marks_to(&self, marks: &mut Marks) {
        for (_, mark) in MARKS.iter().filter(|(name, _)| self.has(name)) {
            marks.add(*mark);
        }
    }

    pub fn import(&self) -> Option<Import> {
        [("Leaf", CallKind::Leaf), ("Transition", CallKind::Transition)]
            .into_iter()
            .find_map(|(name, kind)| Some(Import { symbol: self.value(name, "value")?.clone(), kind }))
    }
}

//! Types, and the descriptors that spell them.

/// What a value is in a local variable or on the operand stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, borsh::BorshSerialize, borsh::BorshDeserialize)]
pub enum Kind {
    Int,
    Long,
    Float,
    Double,
    Reference,
}

/// What a value is in a field or an array.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, borsh::BorshSerialize, borsh::BorshDeserialize)]
pub enum BasicType {
    Boolean,
    Byte,
    Char,
    Short,
    Int,
    Long,
    Float,
    Double,
    Reference,
}

/// A method descriptor, split into field descriptors.
pub struct Signature<'a> {
    pub parameters: Vec<&'a str>,
    pub result: Option<&'a str>,
}

/// Descriptor, keyword and box class of each primitive type.
const PRIMITIVES: [(BasicType, &str, &str, &str); 8] = [
    (BasicType::Boolean, "Z", "boolean", "java/lang/Boolean"),
    (BasicType::Byte, "B", "byte", "java/lang/Byte"),
    (BasicType::Char, "C", "char", "java/lang/Character"),
    (BasicType::Short, "S", "short", "java/lang/Short"),
    (BasicType::Int, "I", "int", "java/lang/Integer"),
    (BasicType::Long, "J", "long", "java/lang/Long"),
    (BasicType::Float, "F", "float", "java/lang/Float"),
    (BasicType::Double, "D", "double", "java/lang/Double"),
];

impl Kind {
    pub fn of(descriptor: &str) -> Self {
        BasicType::of(descriptor).kind()
    }

    /// A long or double has its value in the first of two slots.
    #[inline]
    pub fn slots(self) -> u16 {
        match self {
            Self::Long | Self::Double => 2,
            _ => 1,
        }
    }
}

impl From<Kind> for BasicType {
    fn from(kind: Kind) -> Self {
        match kind {
            Kind::Int => Self::Int,
            Kind::Long => Self::Long,
            Kind::Float => Self::Float,
            Kind::Double => Self::Double,
            Kind::Reference => Self::Reference,
        }
    }
}

impl BasicType {
    pub fn of(descriptor: &str) -> Self {
        PRIMITIVES.iter().find(|primitive| primitive.1 == descriptor).map_or(Self::Reference, |primitive| primitive.0)
    }

    /// The primitive type that instances of `class` box.
    pub fn boxed_by(class: &str) -> Option<Self> {
        PRIMITIVES.iter().find(|primitive| primitive.3 == class).map(|primitive| primitive.0)
    }

    pub fn from_keyword(keyword: &str) -> Option<Self> {
        PRIMITIVES.iter().find(|primitive| primitive.2 == keyword).map(|primitive| primitive.0)
    }

    pub fn descriptor(self) -> &'static str {
        PRIMITIVES.get(self as usize).map_or("Ljava/lang/Object;", |primitive| primitive.1)
    }

    pub fn keyword(self) -> &'static str {
        PRIMITIVES.get(self as usize).map_or("object", |primitive| primitive.2)
    }

    pub fn box_class(self) -> &'static str {
        PRIMITIVES.get(self as usize).map_or("java/lang/Object", |primitive| primitive.3)
    }

    #[inline]
    pub fn kind(self) -> Kind {
        match self {
            Self::Long => Kind::Long,
            Self::Float => Kind::Float,
            Self::Double => Kind::Double,
            Self::Reference => Kind::Reference,
            _ => Kind::Int,
        }
    }

    #[inline]
    pub fn size(self) -> u64 {
        match self {
            Self::Boolean | Self::Byte => 1,
            Self::Char | Self::Short => 2,
            Self::Int | Self::Float => 4,
            Self::Long | Self::Double | Self::Reference => 8,
        }
    }
}

impl<'a> Signature<'a> {
    pub fn parse(descriptor: &'a str) -> Option<Self> {
        let mut rest = descriptor.strip_prefix('(')?;
        let mut parameters = Vec::new();
        while !rest.starts_with(')') {
            let element = rest.trim_start_matches('[');
            let length = if element.starts_with('L') { element.find(';')? + 1 } else { 1 };
            let (parameter, tail) = rest.split_at_checked(rest.len() - element.len() + length)?;
            parameters.push(parameter);
            rest = tail;
        }
        Some(Self { parameters, result: Some(&rest[1..]).filter(|&result| result != "V") })
    }

    pub fn parameter_slots(&self) -> u32 {
        self.parameters.iter().map(|parameter| u32::from(Kind::of(parameter).slots())).sum()
    }
}

/// The class name in a reference type's descriptor. An array class is named by its descriptor.
pub fn class_of(descriptor: &str) -> &str {
    descriptor.strip_prefix('L').and_then(|name| name.strip_suffix(';')).unwrap_or(descriptor)
}

/// The name of the array class whose elements are of the class `component`.
pub fn array_of(component: &str) -> String {
    if component.starts_with('[') { format!("[{component}") } else { format!("[L{component};") }
}

/// The class itself, or the one that an array class finally holds, unless that is primitive.
pub fn innermost_class(class: &str) -> Option<&str> {
    if class.starts_with('[') {
        class.trim_start_matches('[').strip_prefix('L')?.strip_suffix(';')
    } else {
        Some(class)
    }
}

/// A descriptor as source code would write it, without the package.
pub fn source_name(descriptor: &str) -> String {
    match (descriptor.strip_prefix('['), BasicType::of(descriptor)) {
        (Some(component), _) => source_name(component) + "[]",
        (None, BasicType::Reference) => class_of(descriptor).rsplit('/').next().unwrap_or_default().to_owned(),
        (None, primitive) => primitive.keyword().to_owned(),
    }
}

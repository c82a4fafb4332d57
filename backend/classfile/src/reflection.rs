//! What only reflection asks of a class file. It is read when it is first asked for.

use noak::reader::cpool::{ConstantPool, Item};
use noak::reader::{Attribute, Class};

use crate::Kind;
use crate::pool::{Parsed, utf16_units};

#[derive(Debug, Default)]
pub struct Reflection {
    /// By index. The library reads annotations itself, and asks for the constants that they name.
    pool: Vec<PoolEntry>,
    pub class: Attributes,
    /// In the file's order, each with its name.
    pub fields: Vec<(String, Attributes)>,
    /// In the file's order.
    pub methods: Vec<Attributes>,
}

#[derive(Clone, Debug)]
pub enum PoolEntry {
    Utf8(Vec<u16>),
    Number(Kind, u64),
    /// These have the indexes of their texts.
    Class(u16),
    String(u16),
    NameAndType(u16, u16),
    Other,
}

/// Each attribute's name and content.
#[derive(Debug, Default)]
pub struct Attributes(Vec<(String, Vec<u8>)>);

pub struct InnerClass {
    pub name: String,
    /// `None` for a local or anonymous class.
    pub outer: Option<String>,
    /// `None` for an anonymous class.
    pub simple_name: Option<String>,
    pub flags: u16,
}

pub struct RecordComponent {
    pub name: String,
    pub descriptor: String,
    pub attributes: Attributes,
}

impl Reflection {
    /// `None` if [`crate::parse`] would refuse the file.
    pub fn read(bytes: &[u8]) -> Option<Self> {
        Self::of(&Class::new(bytes).ok()?).ok()
    }

    fn of(class: &Class) -> Parsed<Self> {
        let (items, mut reflection) = (class.pool(), Self::default());
        for (index, item) in items.iter_indices() {
            reflection.pool.resize(index.as_u16().into(), PoolEntry::Other);
            reflection.pool.push(PoolEntry::of(item));
        }
        reflection.class = Attributes::of(items, class.attributes())?;
        for field in class.fields() {
            let field = field?;
            let name = reflection.text(field.name().as_u16()).unwrap_or_default();
            reflection.fields.push((name, Attributes::of(items, field.attributes())?));
        }
        for method in class.methods() {
            reflection.methods.push(Attributes::of(items, method?.attributes())?);
        }
        Ok(reflection)
    }

    pub fn pool(&self) -> &[PoolEntry] {
        &self.pool
    }

    /// The units of a text, or of the text that a class or a string stands for.
    pub fn units(&self, index: u16) -> Option<&[u16]> {
        let entry = |index: u16| self.pool.get(usize::from(index));
        let text = match entry(index)? {
            &PoolEntry::Class(text) | &PoolEntry::String(text) => entry(text)?,
            other => other,
        };
        if let PoolEntry::Utf8(units) = text { Some(units) } else { None }
    }

    pub fn text(&self, index: u16) -> Option<String> {
        self.units(index).map(String::from_utf16_lossy)
    }

    /// The text of an attribute that is one index, such as `Signature` or `NestHost`.
    pub fn named_by(&self, attributes: &Attributes, name: &str) -> Option<String> {
        self.text(*words(attributes.get(name)?).first()?)
    }

    /// The classes of an attribute that is a counted list, such as `Exceptions` or `NestMembers`.
    pub fn classes_in(&self, attributes: &Attributes, name: &str) -> Option<Vec<String>> {
        Some(words(attributes.get(name)?).into_iter().skip(1).filter_map(|index| self.text(index)).collect())
    }

    pub fn inner_classes(&self) -> Vec<InnerClass> {
        let words = words(self.class.get("InnerClasses").unwrap_or_default());
        let entry = |&[name, outer, simple_name, flags]: &[u16; 4]| {
            Some(InnerClass {
                name: self.text(name)?,
                outer: self.text(outer),
                simple_name: self.text(simple_name),
                flags,
            })
        };
        words.get(1..).unwrap_or_default().as_chunks().0.iter().filter_map(entry).collect()
    }

    /// For a local or anonymous class: the class around it, and the name and descriptor of the method if it is in one.
    pub fn enclosing_method(&self) -> Option<(String, Option<(String, String)>)> {
        let [class, method] = words(self.class.get("EnclosingMethod")?)[..] else { return None };
        let method = match self.pool.get(usize::from(method)) {
            Some(&PoolEntry::NameAndType(name, descriptor)) => self.text(name).zip(self.text(descriptor)),
            _ => None,
        };
        Some((self.text(class)?, method))
    }

    /// Each parameter's name, if it has one, and its flags.
    pub fn parameters(&self, method: &Attributes) -> Option<Vec<(Option<String>, u16)>> {
        let words = words(method.get("MethodParameters")?.get(1..)?);
        Some(words.as_chunks().0.iter().map(|&[name, flags]| (self.text(name), flags)).collect())
    }

    /// `None` unless the class is a record.
    pub fn record_components(&self) -> Option<Vec<RecordComponent>> {
        let word = |rest: &mut &[u8]| words(rest.split_off(..2)?).pop();
        let mut rest = self.class.get("Record")?;
        let mut components = Vec::new();
        for _ in 0..word(&mut rest)? {
            let (name, descriptor) = (self.text(word(&mut rest)?)?, self.text(word(&mut rest)?)?);
            let mut attributes = Vec::new();
            for _ in 0..word(&mut rest)? {
                let name = self.text(word(&mut rest)?)?;
                let length = u32::from_be_bytes(rest.split_off(..4)?.try_into().ok()?);
                attributes.push((name, rest.split_off(..length as usize)?.to_vec()));
            }
            components.push(RecordComponent { name, descriptor, attributes: Attributes(attributes) });
        }
        Some(components)
    }
}

impl PoolEntry {
    fn of(item: &Item) -> Self {
        match item {
            Item::Utf8(text) => Self::Utf8(utf16_units(text.content)),
            Item::Integer(number) => Self::Number(Kind::Int, u64::from(number.value as u32)),
            Item::Long(number) => Self::Number(Kind::Long, number.value as u64),
            Item::Float(number) => Self::Number(Kind::Float, number.value.to_bits().into()),
            Item::Double(number) => Self::Number(Kind::Double, number.value.to_bits()),
            Item::Class(class) => Self::Class(class.name.as_u16()),
            Item::String(string) => Self::String(string.string.as_u16()),
            Item::NameAndType(named) => Self::NameAndType(named.name.as_u16(), named.descriptor.as_u16()),
            _ => Self::Other,
        }
    }
}

impl Attributes {
    fn of<'a>(
        items: &ConstantPool<'a>,
        all: impl IntoIterator<Item = Result<Attribute<'a>, noak::error::DecodeError>>,
    ) -> Parsed<Self> {
        let mut attributes = Vec::new();
        for attribute in all {
            let attribute = attribute?;
            if let Some(name) = items.retrieve(attribute.name())?.to_str().filter(|&name| name != "Code") {
                attributes.push((name.to_owned(), attribute.content().to_vec()));
            }
        }
        Ok(Self(attributes))
    }

    pub fn get(&self, name: &str) -> Option<&[u8]> {
        self.0.iter().find(|(known, _)| known == name).map(|(_, content)| content.as_slice())
    }
}

fn words(bytes: &[u8]) -> Vec<u16> {
    bytes.as_chunks().0.iter().copied().map(u16::from_be_bytes).collect()
}

//! Reads the constant pool into owned values, checking the form of each name and descriptor.

use std::error::Error;

use noak::MStr;
use noak::descriptor::{MethodDescriptor, TypeDescriptor};
use noak::reader::attributes::BootstrapMethod;
use noak::reader::cpool::{self, ConstantPool, Index, Item};

use super::{CallSite, Constant, Kind, Member, ReferenceKind};

/// The error is the reason, as the end of a sentence.
pub type Parsed<T> = Result<T, Box<dyn Error>>;

pub struct Pool<'a> {
    pub items: &'a ConstantPool<'a>,
    pub bootstraps: Vec<BootstrapMethod<'a>>,
}

impl<'a> Pool<'a> {
    pub fn name(&self, index: Index<cpool::Utf8<'a>>) -> Parsed<String> {
        text(self.items.retrieve(index)?)
    }

    /// A class name or an array descriptor.
    pub fn class(&self, index: Index<cpool::Class<'a>>) -> Parsed<String> {
        let name = self.items.get(index)?.name;
        if self.name(name)?.starts_with('[') { self.field_descriptor(name) } else { self.instance_class(index) }
    }

    pub fn instance_class(&self, index: Index<cpool::Class<'a>>) -> Parsed<String> {
        let name = self.name(self.items.get(index)?.name)?;
        if name.split('/').any(|part| part.is_empty() || part.contains(['.', ';', '['])) {
            return Err(format!("{name:?} is not a class name").into());
        }
        Ok(name)
    }

    pub fn field_descriptor(&self, index: Index<cpool::Utf8<'a>>) -> Parsed<String> {
        self.descriptor(index, |descriptor| TypeDescriptor::parse(descriptor).is_ok())
    }

    pub fn method_descriptor(&self, index: Index<cpool::Utf8<'a>>) -> Parsed<String> {
        self.descriptor(index, |descriptor| MethodDescriptor::parse(descriptor).is_ok())
    }

    fn descriptor(&self, index: Index<cpool::Utf8<'a>>, is_valid: fn(&MStr) -> bool) -> Parsed<String> {
        let descriptor = self.name(index)?;
        if !is_valid(self.items.retrieve(index)?) {
            return Err(format!("{descriptor:?} is not a valid descriptor").into());
        }
        Ok(descriptor)
    }

    pub fn field(&self, index: u16) -> Parsed<Member> {
        let field: &cpool::FieldRef = self.items.get(Index::new(index)?)?;
        let named = self.items.get(field.name_and_type)?;
        let descriptor = self.field_descriptor(named.descriptor)?;
        Ok(Member { class: self.class(field.class)?, name: self.name(named.name)?, descriptor })
    }

    pub fn method(&self, index: u16) -> Parsed<Member> {
        let (class, named) = match self.items.get::<Item>(Index::new(index)?)? {
            Item::MethodRef(method) => (method.class, method.name_and_type),
            Item::InterfaceMethodRef(method) => (method.class, method.name_and_type),
            _ => return Err(format!("constant {index} is not a method").into()),
        };
        let named = self.items.get(named)?;
        let descriptor = self.method_descriptor(named.descriptor)?;
        Ok(Member { class: self.class(class)?, name: self.name(named.name)?, descriptor })
    }

    pub fn call_site(&self, index: Index<cpool::InvokeDynamic<'a>>) -> Parsed<CallSite> {
        let site = self.items.get(index)?;
        let named = self.items.get(site.name_and_type)?;
        let bootstrap = self.bootstrap(site.bootstrap_method_attr)?;
        Ok(CallSite {
            name: self.name(named.name)?,
            descriptor: self.method_descriptor(named.descriptor)?,
            bootstrap: self.handle_member(self.items.get(bootstrap.method_ref())?)?,
            arguments: bootstrap.arguments().iter().map(|argument| self.constant(argument?)).collect::<Parsed<_>>()?,
        })
    }

    pub fn constant(&self, index: Index<Item<'a>>) -> Parsed<Constant> {
        Ok(match self.items.get(index)? {
            Item::Integer(number) => Constant::Number(Kind::Int, u64::from(number.value as u32)),
            Item::Long(number) => Constant::Number(Kind::Long, number.value as u64),
            Item::Float(number) => Constant::Number(Kind::Float, number.value.to_bits().into()),
            Item::Double(number) => Constant::Number(Kind::Double, number.value.to_bits()),
            Item::String(string) => Constant::String(utf16_units(self.items.retrieve(string.string)?)),
            Item::Class(_) => Constant::Class(self.class(Index::new(index.as_u16())?)?),
            Item::MethodType(method) => Constant::MethodType(self.method_descriptor(method.descriptor)?),
            Item::MethodHandle(handle) => Constant::MethodHandle(handle.kind, self.handle_member(handle)?),
            Item::Dynamic(_) => self.enum_label(index).unwrap_or(Constant::Dynamic),
            _ => return Err(format!("constant {} is not a value", index.as_u16()).into()),
        })
    }

    /// javac spells a qualified enum constant in a pattern switch as `EnumDesc.of(ClassDesc.of(class), name)`.
    fn enum_label(&self, index: Index<Item<'a>>) -> Option<Constant> {
        let string = |index| match self.items.get(index).ok()? {
            Item::String(string) => self.name(string.string).ok(),
            _ => None,
        };
        let [class, name] = self.factory_arguments(index, "java/lang/Enum$EnumDesc")?[..] else { return None };
        let [class] = self.factory_arguments(class, "java/lang/constant/ClassDesc")?[..] else { return None };
        Some(Constant::Enum { class: string(class)?.replace('.', "/"), name: string(name)? })
    }

    /// The arguments of a dynamic constant that calls the `of` method of `class`.
    fn factory_arguments(&self, index: Index<Item<'a>>, class: &str) -> Option<Vec<Index<Item<'a>>>> {
        let Item::Dynamic(constant) = self.items.get(index).ok()? else { return None };
        let mut arguments = self.bootstrap(constant.bootstrap_method_attr).ok()?.arguments().into_iter();
        let Item::MethodHandle(factory) = self.items.get(arguments.next()?.ok()?).ok()? else { return None };
        self.handle_member(factory).ok().filter(|factory| factory.class == class && factory.name == "of")?;
        arguments.map(Result::ok).collect()
    }

    fn bootstrap(&self, number: u16) -> Parsed<&BootstrapMethod<'a>> {
        Ok(self.bootstraps.get(usize::from(number)).ok_or("a bootstrap method is missing")?)
    }

    fn handle_member(&self, handle: &cpool::MethodHandle<'a>) -> Parsed<Member> {
        use ReferenceKind::{GetField, GetStatic, PutField, PutStatic};
        match handle.kind {
            GetField | GetStatic | PutField | PutStatic => self.field(handle.reference.as_u16()),
            _ => self.method(handle.reference.as_u16()),
        }
    }
}

fn text(name: &MStr) -> Parsed<String> {
    Ok(String::from_utf16(&utf16_units(name)).map_err(|_| "a name is not valid Unicode")?)
}

/// Modified UTF-8 has one sequence for each UTF-16 unit, so it can hold an unpaired surrogate.
fn utf16_units(text: &MStr) -> Vec<u16> {
    let sequences = text.as_bytes().chunk_by(|_, next| next & 0xc0 == 0x80);
    let unit = |sequence: &[u8]| {
        let lead = u16::from(sequence[0]) & (0x7f >> sequence[0].leading_ones().min(7));
        sequence[1..].iter().fold(lead, |unit, byte| unit << 6 | u16::from(byte & 0x3f))
    };
    sequences.map(unit).collect()
}

//! Reads the constant pool into owned values, checking the form of each name and descriptor.

use std::cell::Cell;
use std::error::Error;

use noak::MStr;
use noak::descriptor::{MethodDescriptor, TypeDescriptor};
use noak::reader::attributes::BootstrapMethod;
use noak::reader::cpool::{self, ConstantPool, Index, Item};

use super::{CallSite, Constant, Kind, Member, ReferenceKind};

/// Among the arguments of one constant or call site. They can name each other in a circle.
const MAX_DYNAMIC_CONSTANTS: u32 = 1000;

/// The error is the reason, as the end of a sentence.
pub type Parsed<T> = Result<T, Box<dyn Error>>;

pub struct Pool<'a> {
    pub items: &'a ConstantPool<'a>,
    bootstraps: Vec<BootstrapMethod<'a>>,
    dynamic_allowance: Cell<u32>,
}

impl<'a> Pool<'a> {
    pub fn new(items: &'a ConstantPool<'a>, bootstraps: Vec<BootstrapMethod<'a>>) -> Self {
        Self { items, bootstraps, dynamic_allowance: Cell::default() }
    }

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
        self.dynamic_allowance.set(MAX_DYNAMIC_CONSTANTS);
        self.site(named, self.method_descriptor(named.descriptor)?, site.bootstrap_method_attr)
    }

    pub fn constant(&self, index: Index<Item<'a>>) -> Parsed<Constant> {
        self.dynamic_allowance.set(MAX_DYNAMIC_CONSTANTS);
        self.nested_constant(index)
    }

    fn nested_constant(&self, index: Index<Item<'a>>) -> Parsed<Constant> {
        Ok(match self.items.get(index)? {
            Item::Integer(number) => Constant::Number(Kind::Int, u64::from(number.value as u32)),
            Item::Long(number) => Constant::Number(Kind::Long, number.value as u64),
            Item::Float(number) => Constant::Number(Kind::Float, number.value.to_bits().into()),
            Item::Double(number) => Constant::Number(Kind::Double, number.value.to_bits()),
            Item::String(string) => Constant::String(utf16_units(self.items.retrieve(string.string)?)),
            Item::Class(_) => Constant::Class(self.class(Index::new(index.as_u16())?)?),
            Item::MethodType(method) => Constant::MethodType(self.method_descriptor(method.descriptor)?),
            Item::MethodHandle(handle) => Constant::MethodHandle(handle.kind, self.handle_member(handle)?),
            Item::Dynamic(constant) => Constant::Dynamic(index.as_u16(), Box::new(self.dynamic_constant(constant)?)),
            _ => return Err(format!("constant {} is not a value", index.as_u16()).into()),
        })
    }

    fn dynamic_constant(&self, constant: &cpool::Dynamic<'a>) -> Parsed<CallSite> {
        let left = self.dynamic_allowance.get().checked_sub(1).ok_or("its dynamic constants nest too deeply")?;
        self.dynamic_allowance.set(left);
        let named = self.items.get(constant.name_and_type)?;
        self.site(named, self.field_descriptor(named.descriptor)?, constant.bootstrap_method_attr)
    }

    fn site(&self, named: &cpool::NameAndType<'a>, descriptor: String, bootstrap: u16) -> Parsed<CallSite> {
        let bootstrap = self.bootstrap(bootstrap)?;
        let handle = self.items.get(bootstrap.method_ref())?;
        let arguments = bootstrap.arguments().iter().map(|argument| self.nested_constant(argument?));
        Ok(CallSite {
            name: self.name(named.name)?,
            descriptor,
            bootstrap_kind: handle.kind,
            bootstrap: self.handle_member(handle)?,
            arguments: arguments.collect::<Parsed<_>>()?,
        })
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
    if let Some(plain) = name.to_str() {
        return Ok(plain.to_owned());
    }
    Ok(String::from_utf16(&utf16_units(name)).map_err(|_| "a name is not valid Unicode")?)
}

/// Modified UTF-8 has one sequence for each UTF-16 unit, so it can hold an unpaired surrogate.
pub fn utf16_units(text: &MStr) -> Vec<u16> {
    let sequences = text.as_bytes().chunk_by(|_, next| next & 0xc0 == 0x80);
    let unit = |sequence: &[u8]| {
        let lead = u16::from(sequence[0]) & (0x7f >> sequence[0].leading_ones().min(7));
        sequence[1..].iter().fold(lead, |unit, byte| unit << 6 | u16::from(byte & 0x3f))
    };
    sequences.map(unit).collect()
}

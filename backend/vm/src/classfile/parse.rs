//! From the bytes of a class file to a [`ClassFile`].

use cafebabe::attributes::{AttributeData, AttributeInfo, BootstrapMethodEntry};
use cafebabe::constant_pool::{BootstrapArgument, LiteralConstant, MethodHandle};

use super::decode::decode;
use super::{ClassFile, Constant, FieldDefinition, Kind, Member, MethodAccessFlags, MethodDefinition};

const MAGIC: [u8; 4] = [0xca, 0xfe, 0xba, 0xbe];
const NEWEST_JAVA: u16 = 25;
/// A class file's major version is its Java release plus this.
const VERSION_BASE: u16 = 44;

/// The error is the reason, as the end of a sentence.
pub fn parse(bytes: &[u8]) -> Result<ClassFile, String> {
    if !bytes.starts_with(&MAGIC) {
        return Err("it does not start with 0xCAFEBABE".to_owned());
    }
    let class = cafebabe::parse_class(bytes).map_err(|error| error.to_string())?;
    let release = class.major_version.saturating_sub(VERSION_BASE);
    if release > NEWEST_JAVA {
        return Err(format!("it is for Java {release}, and the newest that Hotglass runs is {NEWEST_JAVA}"));
    }

    let name = class.this_class.to_string();
    let mut simple_name = name.rsplit('/').next().unwrap_or_default().to_owned();
    let mut source_file = None;
    let mut bootstraps: &[BootstrapMethodEntry] = &[];
    for attribute in &class.attributes {
        match &attribute.data {
            AttributeData::SourceFile(file) => source_file = Some(file.to_string()),
            AttributeData::BootstrapMethods(entries) => bootstraps = entries,
            AttributeData::InnerClasses(entries) => {
                if let Some(entry) = entries.iter().find(|entry| entry.inner_class_info == name) {
                    simple_name = entry.inner_name.as_deref().unwrap_or_default().to_owned();
                }
            }
            _ => {}
        }
    }

    let fields = class.fields.iter().map(|field| FieldDefinition {
        name: field.name.to_string(),
        descriptor: field.descriptor.to_string(),
        flags: field.access_flags,
        constant: constant_value(&field.attributes),
    });
    let methods = class.methods.iter().map(|method| parse_method(method, bootstraps));
    Ok(ClassFile {
        name,
        simple_name,
        flags: class.access_flags,
        superclass: class.super_class.as_ref().map(ToString::to_string),
        interfaces: class.interfaces.iter().map(ToString::to_string).collect(),
        fields: fields.collect(),
        methods: methods.collect::<Result<_, _>>()?,
        source_file,
    })
}

fn parse_method(
    method: &cafebabe::MethodInfo,
    bootstraps: &[BootstrapMethodEntry],
) -> Result<MethodDefinition, String> {
    let code = method.attributes.iter().find_map(|attribute| match &attribute.data {
        AttributeData::Code(code) => Some(decode(code, bootstraps)),
        _ => None,
    });
    let code = code.transpose().map_err(|reason| format!("in the method {}, {reason}", method.name))?;
    if code.is_some() == method.access_flags.intersects(MethodAccessFlags::NATIVE | MethodAccessFlags::ABSTRACT) {
        return Err(format!("the method {} must have code exactly if it is neither native nor abstract", method.name));
    }
    let (name, descriptor) = (method.name.to_string(), method.descriptor.to_string());
    Ok(MethodDefinition { name, descriptor, flags: method.access_flags, code })
}

fn constant_value(attributes: &[AttributeInfo]) -> Option<Constant> {
    attributes.iter().find_map(|attribute| match &attribute.data {
        AttributeData::ConstantValue(value) => Some(literal(value)),
        _ => None,
    })
}

pub fn literal(constant: &LiteralConstant) -> Constant {
    match constant {
        LiteralConstant::Integer(value) => Constant::Number(Kind::Int, u64::from(*value as u32)),
        LiteralConstant::Long(value) => Constant::Number(Kind::Long, *value as u64),
        LiteralConstant::Float(value) => Constant::Number(Kind::Float, value.to_bits().into()),
        LiteralConstant::Double(value) => Constant::Number(Kind::Double, value.to_bits()),
        LiteralConstant::String(text) => Constant::String(text.encode_utf16().collect()),
        LiteralConstant::StringBytes(bytes) => Constant::String(utf16_units(bytes)),
    }
}

/// A string with an unpaired surrogate is not Rust text, so it arrives as modified UTF-8: one sequence a unit.
fn utf16_units(bytes: &[u8]) -> Vec<u16> {
    let sequences = bytes.chunk_by(|_, next| next & 0xc0 == 0x80);
    let unit = |sequence: &[u8]| {
        let lead = u16::from(sequence[0]) & (0x7f >> sequence[0].leading_ones().min(7));
        sequence[1..].iter().fold(lead, |unit, byte| unit << 6 | u16::from(byte & 0x3f))
    };
    sequences.map(unit).collect()
}

pub fn bootstrap_argument(argument: &BootstrapArgument) -> Constant {
    match argument {
        BootstrapArgument::LiteralConstant(constant) => literal(constant),
        BootstrapArgument::ClassInfo(name) => Constant::Class(name.to_string()),
        BootstrapArgument::MethodType(descriptor) => Constant::MethodType(descriptor.to_string()),
        BootstrapArgument::MethodHandle(handle) => Constant::MethodHandle(handle.kind, handle_member(handle)),
    }
}

pub fn handle_member(handle: &MethodHandle) -> Member {
    Member::new(&handle.class_name, &handle.member_ref.name, &handle.member_ref.descriptor)
}

//! A loaded class. What generated code needs of it is also laid out in the VM's memory, at the offsets below.

use std::cell::OnceCell;
use std::hash::BuildHasher;
use std::rc::Rc;

use borsh::{BorshDeserialize, BorshSerialize};
use bytes::Bytes;
use hotglass_classfile::reflection::Reflection;
use hotglass_classfile::{BasicType, ClassAccessFlags, Constant, FieldAccessFlags, dotted, source_name};
use hotglass_trace::ids::MethodId;
use rustc_hash::FxBuildHasher;

use super::LoaderId;
use super::tables::VtableLayout;
use crate::memory::{ALIGNMENT, Address, map};

/// As in HotSpot with compact headers, where the address must fit in 22 bits.
pub const KLASS_SIZE: u64 = 1024;
/// An [`InitState`], in the first of four bytes.
pub const INIT_STATE_OFFSET: i32 = 0;
/// The `java.lang.Class` object, or null before its first use.
pub const MIRROR_OFFSET: i32 = 8;
/// For an array of references, the class of its elements.
pub const COMPONENT_OFFSET: i32 = 16;
/// The offset at which a subtype holds this class's address: in its display, or in its cache.
pub const SUPER_CHECK_OFFSET: i32 = 20;
/// The interface, array class or deep superclass against which this class was last checked with success.
pub const SUPER_CACHE_OFFSET: i32 = 24;
/// The first superclasses, from `Object` down, four bytes each.
pub const DISPLAY_OFFSET: i32 = 32;
pub const DISPLAY_LENGTH: usize = 8;
/// The header of a new instance. It and the next two are words.
pub const PROTOTYPE_OFFSET: i32 = 64;
/// How many of its instances' biases have been revoked, and the time of the last bulk operation.
pub const REVOCATIONS_OFFSET: i32 = 72;
pub const LAST_BULK_OFFSET: i32 = 80;
/// For an array, three bytes: the [`Contents`] of its elements, the logarithm of their size, and where they begin.
pub const ELEMENT_CONTENTS_OFFSET: i32 = 88;
pub const ELEMENT_SHIFT_OFFSET: i32 = 89;
pub const ELEMENTS_START_OFFSET: i32 = 90;
/// For an instance, the [`Contents`] of each four bytes, up to `FIELD_MAP_BYTES` from its start.
pub const FIELD_MAP_OFFSET: i32 = 256;
pub const FIELD_MAP_BYTES: u64 = 1024;
/// The words that running a program changes, caches aside.
pub const CHANGING_WORDS: [i32; 5] =
    [INIT_STATE_OFFSET, MIRROR_OFFSET, PROTOTYPE_OFFSET, REVOCATIONS_OFFSET, LAST_BULK_OFFSET];
/// The first of the class's itables, and its vtable: see `tables`.
pub const ITABLES_OFFSET: i32 = 92;
pub const VTABLE_OFFSET: i32 = 512;
pub const VTABLE_LENGTH: u32 = 128;
/// The interfaces and the superclasses beyond the display, four bytes each. After the last comes `END_OF_SUPERS`, or
/// null if the list is not whole.
pub const SECONDARY_SUPERS_OFFSET: i32 = 96;
pub const END_OF_SUPERS: u32 = 1;
const SECONDARY_SUPERS_LENGTH: usize = 39;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, BorshSerialize, BorshDeserialize)]
pub struct KlassId(pub u32);

#[derive(Debug)]
pub struct Klass {
    pub id: KlassId,
    /// With slashes; a descriptor for an array; a keyword for a primitive type.
    pub name: String,
    pub simple_name: String,
    pub origin: KlassOrigin,
    pub sharing: super::Sharing,
    pub shape: Shape,
    pub recipe: Recipe,
    pub loader: LoaderId,
    /// It exists only because of what has run, so it is gone after a reset.
    pub is_dynamic: bool,
    pub flags: ClassAccessFlags,
    pub superclass: Option<KlassId>,
    /// From `Object` down to this class.
    pub lineage: Vec<KlassId>,
    /// Direct and inherited, each after its own superinterfaces.
    pub interfaces: Vec<KlassId>,
    pub direct_interfaces: Vec<KlassId>,
    pub fields: Vec<Field>,
    pub methods: Vec<MethodId>,
    /// Where a subclass's fields start.
    pub fields_end: u64,
    /// The offsets of an instance's references, inherited ones included.
    pub reference_offsets: Vec<u64>,
    pub has_finalizer: bool,
    pub source_file: Option<String>,
    pub file: Option<Bytes>,
    pub(super) reflection: OnceCell<Reflection>,
    pub(super) vtable: OnceCell<VtableLayout>,
}

/// What a class is made from.
#[derive(Clone, Debug, PartialEq, Eq, Hash, BorshSerialize, BorshDeserialize)]
pub enum Recipe {
    /// A file in this module.
    Jdk(String),
    /// A file of the minimal library, or of the classes that Hotglass runs beside the JDK's.
    Ours,
    /// A file at this place on the class path.
    ClassPath(u32),
    Defined(Rc<Defined>),
    Array(KlassId),
    /// `None` is `void`.
    Primitive(Option<BasicType>),
    /// A symbol of a method.
    CallSite(MethodId, u32),
    /// The name and the descriptor of one of the primitives of method handles.
    Intrinsic(String, String),
}

/// A class file that running code handed to the VM.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, BorshSerialize, BorshDeserialize)]
pub struct Defined {
    pub bytes: Vec<u8>,
    /// No loader knows it by its name.
    pub is_hidden: bool,
    /// The class whose nest it has joined.
    pub host: Option<KlassId>,
    /// Up to JDK 16: the constants that stand for the objects in its class data, which has the same indexes.
    pub patches: Vec<u16>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KlassOrigin {
    Program,
    Library,
    /// No loader knows it by its name, and it stays out of stack traces.
    Hidden,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Instance,
    Array {
        element: BasicType,
        component: KlassId,
    },
    /// `None` is `void`.
    Primitive(Option<BasicType>),
}

#[derive(Debug)]
pub struct Field {
    pub holder: KlassId,
    pub name: String,
    pub descriptor: String,
    pub flags: FieldAccessFlags,
    pub basic_type: BasicType,
    pub is_static: bool,
    pub is_final: bool,
    /// For a final field: its object may have reached another thread by the time that it is set.
    pub(super) is_set_late: OnceCell<bool>,
    pub is_volatile: bool,
    /// It is `Reference.referent`, which a marking does not follow.
    pub is_referent: bool,
    /// From the start of the object; for a static field, from address 0.
    pub offset: u64,
    pub constant: Option<Constant>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum InitState {
    NotInitialized,
    BeingInitialized,
    Initialized,
    Failed,
}

/// What optimized code may take a part of an object for, when `Unsafe` names it by its offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Contents {
    /// It must leave the access to the runtime.
    Unknown,
    Number,
    Reference,
}

impl KlassId {
    #[inline(always)]
    pub fn at(address: Address) -> Self {
        Self((address.0.wrapping_sub(map::KLASSES.start.0) / KLASS_SIZE) as u32)
    }

    #[inline(always)]
    pub fn address(self) -> Address {
        map::KLASSES.start + u64::from(self.0) * KLASS_SIZE
    }

    pub fn mirror_slot(self) -> Address {
        self.address().offset(MIRROR_OFFSET)
    }
}

impl Recipe {
    /// Whether a loader knows the class by its name.
    pub fn is_named(&self) -> bool {
        match self {
            Self::Defined(defined) => !defined.is_hidden,
            _ => matches!(self, Self::Jdk(_) | Self::Ours | Self::ClassPath(_)),
        }
    }
}

impl Klass {
    pub fn is_primitive(&self) -> bool {
        matches!(self.shape, Shape::Primitive(_))
    }

    /// Empty for a class with no file.
    pub fn reflection(&self) -> &Reflection {
        self.reflection.get_or_init(|| self.file.as_deref().and_then(Reflection::read).unwrap_or_default())
    }

    pub fn descriptor(&self) -> String {
        match self.shape {
            Shape::Primitive(primitive) => primitive.map_or("V", BasicType::descriptor).to_owned(),
            Shape::Array { .. } => self.name.clone(),
            Shape::Instance => format!("L{};", self.name),
        }
    }

    /// The run-time package, which the loader is part of.
    pub fn shares_package_with(&self, other: &Self) -> bool {
        self.loader == other.loader && self.package() == other.package()
    }

    pub fn is_interface(&self) -> bool {
        self.flags.contains(ClassAccessFlags::INTERFACE)
    }

    /// An array class is final too, and yet has subtypes.
    pub fn is_final_class(&self) -> bool {
        self.shape == Shape::Instance && self.flags.contains(ClassAccessFlags::FINAL)
    }

    pub fn is_instantiable(&self) -> bool {
        self.shape == Shape::Instance
            && !self.flags.intersects(ClassAccessFlags::INTERFACE | ClassAccessFlags::ABSTRACT)
    }

    #[inline]
    pub fn instance_size(&self) -> u64 {
        self.fields_end.next_multiple_of(ALIGNMENT)
    }

    /// Where a subtype holds this class's address.
    pub fn super_check_offset(&self) -> i32 {
        let in_display = self.shape == Shape::Instance && !self.is_interface() && self.lineage.len() <= DISPLAY_LENGTH;
        if in_display { DISPLAY_OFFSET + 4 * (self.lineage.len() as i32 - 1) } else { SUPER_CACHE_OFFSET }
    }

    /// The bytes at `SECONDARY_SUPERS_OFFSET`.
    pub(super) fn secondary_supers(&self) -> Vec<u8> {
        let itself = self.is_interface().then_some(&self.id);
        let supers = self.interfaces.iter().rev().chain(self.lineage.iter().skip(DISPLAY_LENGTH)).chain(itself);
        let entries = supers.map(|id| id.address().0 as u32).chain([END_OF_SUPERS]);
        entries.take(SECONDARY_SUPERS_LENGTH).flat_map(u32::to_le_bytes).collect()
    }

    /// The bytes at `FIELD_MAP_OFFSET`. A reference is marked where it begins.
    pub(super) fn field_map(&self, header_size: u64) -> Vec<u8> {
        let mut map = vec![Contents::Number as u8; (self.instance_size().min(FIELD_MAP_BYTES) / 4) as usize];
        map[..header_size as usize / 4].fill(Contents::Unknown as u8);
        for &offset in self.reference_offsets.iter().filter(|&&offset| offset < FIELD_MAP_BYTES) {
            map[offset as usize / 4..][..2].copy_from_slice(&[Contents::Reference as u8, Contents::Unknown as u8]);
        }
        map
    }

    /// What `Class.getName` answers.
    pub fn java_name(&self) -> String {
        match &self.recipe {
            // HotSpot appends the class's address, which here would depend on the schedules that ran before.
            Recipe::Defined(defined) if defined.is_hidden => {
                format!("{}/{:#018x}", dotted(&self.name), FxBuildHasher.hash_one(&defined.bytes) as u32)
            }
            _ => dotted(&self.name),
        }
    }

    /// A name for people: the simple name, or for an anonymous class its binary name without the package.
    pub fn display_name(&self) -> String {
        if self.simple_name.is_empty() { source_name(&self.name) } else { self.simple_name.clone() }
    }

    pub fn package(&self) -> &str {
        self.name.rsplit_once('/').map_or("", |(package, _)| package)
    }
}

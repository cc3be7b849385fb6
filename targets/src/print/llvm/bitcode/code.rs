//! The numbers that the format of bitcode gives to things. In a list of words, that is their place.

// Blocks.
pub const MODULE: u64 = 8;
pub const ATTRIBUTE_LISTS: u64 = 9;
pub const ATTRIBUTE_GROUPS: u64 = 10;
pub const CONSTANTS: u64 = 11;
pub const BODY: u64 = 12;
pub const IDENTIFICATION: u64 = 13;
pub const SYMBOLS: u64 = 14;
pub const METADATA: u64 = 15;
pub const ATTACHMENTS: u64 = 16;
pub const TYPES: u64 = 17;
pub const METADATA_KINDS: u64 = 22;
pub const SCOPES: u64 = 26;

// Records of the identification, the module, and its short blocks.
pub const PRODUCER: u64 = 1;
pub const EPOCH: u64 = 2;
pub const VERSION: u64 = 1;
pub const TRIPLE: u64 = 2;
pub const DATA_LAYOUT: u64 = 3;
pub const VARIABLE: u64 = 7;
pub const FUNCTION: u64 = 8;
pub const SOURCE_NAME: u64 = 16;
pub const ATTRIBUTE_LIST: u64 = 2;
pub const ATTRIBUTE_GROUP: u64 = 3;
pub const SYMBOL: u64 = 1;
pub const SCOPE: u64 = 1;

// Types.
pub const TYPE_COUNT: u64 = 1;
pub const VOID: u64 = 2;
pub const FLOAT: u64 = 3;
pub const DOUBLE: u64 = 4;
pub const INTEGER: u64 = 7;
pub const POINTER: u64 = 8;
pub const HALF: u64 = 10;
pub const ARRAY: u64 = 11;
pub const VECTOR: u64 = 12;
pub const STRUCTURE: u64 = 18;
pub const NAMED_STRUCTURE: u64 = 20;
pub const FUNCTION_TYPE: u64 = 21;

// Constants.
pub const SET_TYPE: u64 = 1;
pub const NULL: u64 = 2;
pub const UNDEFINED: u64 = 3;
pub const WHOLE: u64 = 4;
pub const REAL: u64 = 6;
pub const AGGREGATE: u64 = 7;
pub const STRING: u64 = 8;
pub const CONSTANT_CAST: u64 = 11;
pub const ASSEMBLY: u64 = 23;

// Metadata.
pub const METADATA_STRING: u64 = 1;
pub const METADATA_VALUE: u64 = 2;
pub const NODE: u64 = 3;
pub const KIND: u64 = 6;
pub const ATTACHMENT: u64 = 11;

// Instructions.
pub const BLOCK_COUNT: u64 = 1;
pub const BINARY: u64 = 2;
pub const CAST: u64 = 3;
pub const EXTRACT_ELEMENT: u64 = 6;
pub const INSERT_ELEMENT: u64 = 7;
pub const SHUFFLE: u64 = 8;
pub const RETURN: u64 = 10;
pub const BRANCH: u64 = 11;
pub const PHI: u64 = 16;
pub const LOAD: u64 = 20;
pub const EXTRACT_VALUE: u64 = 26;
pub const INSERT_VALUE: u64 = 27;
pub const COMPARE: u64 = 28;
pub const SELECT: u64 = 29;
pub const CALL: u64 = 34;
pub const FENCE: u64 = 36;
pub const MODIFY: u64 = 38;
pub const ADDRESS: u64 = 43;
pub const STORE: u64 = 44;
pub const UNARY: u64 = 56;

/// The flag of a call that names its function's type.
pub const EXPLICIT_TYPE: u64 = 1 << 15;
pub const BITCAST: u64 = 11;
pub const FIRST_INTEGER_PREDICATE: u64 = 32;

pub const CASTS: &str = "trunc zext sext fptoui fptosi uitofp sitofp fptrunc fpext ptrtoint \
    inttoptr bitcast addrspacecast";
pub const INTEGER_OPERATORS: &str = "add sub mul udiv sdiv urem srem shl lshr ashr and or xor";
pub const FLOAT_OPERATORS: &str = "fadd fsub fmul - fdiv";
pub const INTEGER_PREDICATES: &str = "eq ne ugt uge ult ule sgt sge slt sle";
pub const FLOAT_PREDICATES: &str = "- oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une";
pub const MODIFICATIONS: &str = "xchg add sub and nand or xor max min umax umin fadd";
pub const ORDERINGS: &str = "- unordered monotonic acquire release acq_rel seq_cst";
pub const LINKAGES: &str = "external - - internal - - - - - private";

pub const ATTRIBUTES: [(&str, u64); 10] = [
    ("alwaysinline", 2),
    ("inlinehint", 4),
    ("nobuiltin", 10),
    ("noinline", 14),
    ("nounwind", 18),
    ("readnone", 20),
    ("signext", 24),
    ("zeroext", 34),
    ("convergent", 43),
    ("willreturn", 61),
];

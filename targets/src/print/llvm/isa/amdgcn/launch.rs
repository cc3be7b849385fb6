//! Where a work-item on an AMD GPU learns of its launch. Each system has its own places for that.

use gentype::record::{AddressSpace, Query};

use super::{AXES, ELSEWHERE, ON_HSA, PURE, Ty, Typed, Writer};

// Offsets in HSA's dispatch packet. Mesa fills in only the sizes.
const SETUP: usize = 2;
const GROUP_SIZES: usize = 4;
const GRID_SIZES: usize = 12;

// Offsets among HSA's implicit arguments, before version 5 of code objects and from it on.
const GLOBAL_OFFSETS: [usize; 2] = [0, 40];
const PRINT_BUFFER: [usize; 2] = [24, 72];
/// From version 5 on, the size of a group along the second axis, which is never 0. Before, the
/// bits from 48 on of the global offset along that axis.
const TELLTALE: usize = 14;
/// That version, times 100.
const VERSION: &str = "@__oclc_ABI_version";

// Offsets among the implicit arguments of Mesa, and where there is no system.
const PLAIN_DIMENSIONS: usize = 0;
const PLAIN_OFFSETS: usize = 4;

// Where there is no system, those of the words that come before a kernel's own arguments.
const LEADING_GRID_SIZES: usize = 12;
const LEADING_GROUP_SIZES: usize = 24;

#[derive(Clone, Copy, PartialEq, Eq)]
enum System {
    Hsa,
    Mesa,
    /// It launches shaders, and tells them only their ids.
    Pal,
    None,
}

impl Writer<'_, '_> {
    fn system(&self) -> System {
        let named = [("amdhsa", System::Hsa), ("mesa3d", System::Mesa), ("amdpal", System::Pal)];
        let found = named.into_iter().find(|(name, _)| self.machine.triple().contains(name));
        found.map_or(System::None, |(_, system)| system)
    }

    pub(super) fn amdgcn_query(&mut self, query: Query) -> Typed {
        let system = self.system();
        let mut along = |name: &str, axis: usize| {
            self.intrinsic(&format!("amdgcn.{name}.id.{}", AXES[axis]), Ty::I32, &[])
        };
        let value = match query {
            Query::LocalId(axis) => along("workitem", axis),
            Query::GroupId(axis) => along("workgroup", axis),
            Query::WaveSize => self.intrinsic("amdgcn.wavefrontsize", Ty::I32, &[]),
            Query::Lane => self.amdgcn_lane(),
            Query::Active => self.amdgcn_ballot(Typed::new(Ty::I1, "true")),
            _ if system == System::Pal => {
                self.refuse("amdhsa", "this builtin reads launch data that amdpal lacks", Ty::I64)
            }
            Query::EnqueuedSize(axis) if system == System::None => {
                self.plain("kernarg.segment", LEADING_GROUP_SIZES + 4 * axis)
            }
            Query::GlobalSize(axis) if system == System::None => {
                self.plain("kernarg.segment", LEADING_GRID_SIZES + 4 * axis)
            }
            Query::EnqueuedSize(axis) => self.datum("dispatch", GROUP_SIZES + 2 * axis, Ty::I16),
            Query::GlobalSize(axis) => self.datum("dispatch", GRID_SIZES + 4 * axis, Ty::I32),
            Query::GlobalOffset(axis) if system == System::Hsa => {
                self.implicit(GLOBAL_OFFSETS.map(|first| first + 8 * axis), Ty::I64)
            }
            Query::GlobalOffset(axis) => self.plain("implicitarg", PLAIN_OFFSETS + 4 * axis),
            Query::Dimensions if system == System::Hsa => {
                let setup = self.datum("dispatch", SETUP, Ty::I16);
                self.binary("and", &setup, &Typed::word(3))
            }
            Query::Dimensions => self.plain("implicitarg", PLAIN_DIMENSIONS),
            Query::LocalSize(axis) => {
                let [group, size, items] = [Query::GroupId, Query::EnqueuedSize, Query::GlobalSize]
                    .map(|query| self.amdgcn_word(query(axis)));
                let before = self.binary("mul", &group, &size);
                let left = self.binary("sub", &items, &before);
                self.intrinsic("umin.i32", Ty::I32, &[left, size])
            }
            Query::GroupCount(axis) => {
                let [size, items] = [Query::EnqueuedSize, Query::GlobalSize]
                    .map(|query| self.amdgcn_word(query(axis)));
                let last = self.binary("sub", &items, &Typed::word(1));
                let last = self.binary("udiv", &last, &size);
                self.binary("add", &last, &Typed::word(1))
            }
        };
        self.widened(value)
    }

    fn amdgcn_word(&mut self, query: Query) -> Typed {
        let answer = self.amdgcn_query(query);
        self.cast("trunc", answer, Ty::I32)
    }

    pub fn print_buffer(&mut self) -> Typed {
        self.implicit(PRINT_BUFFER, self.pointer(Ty::I8, AddressSpace::Global))
    }

    /// The word at `offset` in a `block` that HSA fills in otherwise.
    fn plain(&mut self, block: &str, offset: usize) -> Typed {
        let value = self.datum(block, offset, Ty::I32);
        if self.machine.matched { value } else { self.refused_if(ON_HSA, "", &value) }
    }

    /// `value`, by assembly with this `comment` that fails where the assembler has a `symbol`.
    fn refused_if(&mut self, symbol: &str, comment: &str, value: &Typed) -> Typed {
        let error = r".error \22oxclc: build the library for the kernel's triple\22";
        let code = format!(r#"asm ".ifdef {symbol} ; {comment}\0A{error}\0A.endif", "=s,0""#);
        self.value(&value.ty, format!("call {} {code}({value}) {PURE}", value.ty))
    }

    /// The `ty` among HSA's implicit arguments, which moved with version 5 of code objects.
    ///
    /// Only clang 17 to 20 tell a library the kernel's version, by a definition that prevails over
    /// ours. With the others, the arguments themselves must tell.
    fn implicit(&mut self, offsets: [usize; 2], ty: Ty) -> Typed {
        if self.machine.matched {
            // clang 15 does not state its default.
            let version = super::stated_version(self.machine)
                .unwrap_or(if self.machine.llvm < 18 { 400 } else { 500 });
            return self.datum("implicitarg", offsets[usize::from(version >= 500)], ty);
        }
        self.declare(format!("{VERSION} = linkonce_odr hidden addrspace(4) constant i32 0"));
        let pointer = self.pointer(Ty::I32, AddressSpace::Constant);
        let version = self.value(Ty::I32, format!("load i32, {pointer} {VERSION}"));
        let telltale = self.datum("implicitarg", TELLTALE, Ty::I16);
        let [is_stated, stated, found] =
            [("ne", &version, 0), ("uge", &version, 500), ("ne", &telltale, 0)]
                .map(|(test, value, with)| self.compare(&format!("icmp {test}"), value, with));
        let is_new = self.select(&is_stated, &stated, &found);

        // LLVM asks the runtime for each argument that it cannot prove unread, so the offsets
        // must stay constants. The assembly keeps it from making one load of the two.
        let stem = self.label("version");
        self.line(format!("br {is_new}, label %{stem}.1, label %{stem}.0"));
        let ways = [0, 1].map(|way| {
            self.start_block(&format!("{stem}.{way}"));
            let value = self.datum("implicitarg", offsets[way], ty.clone());
            let value = self.refused_if(ELSEWHERE, &way.to_string(), &value);
            self.line(format!("br label %{stem}.end"));
            format!("[ {}, %{stem}.{way} ]", value.name)
        });
        self.start_block(&format!("{stem}.end"));
        self.value(&ty, format!("phi {ty} {}", ways.join(", ")))
    }

    /// The `ty` at `offset` in a `block` of constant memory.
    fn datum(&mut self, block: &str, offset: usize, ty: Ty) -> Typed {
        let bytes = self.pointer(Ty::I8, AddressSpace::Constant);
        let base = self.intrinsic(&format!("amdgcn.{block}.ptr"), &bytes, &[]);
        let address =
            self.value(&base.ty, format!("getelementptr inbounds i8, {base}, i64 {offset}"));
        let address = self.cast("bitcast", address, self.pointer(&ty, AddressSpace::Constant));
        self.value(&ty, format!("load {ty}, {address}, !invariant.load !{{}}"))
    }
}

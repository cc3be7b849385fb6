//! Barriers, fences, and the queries of an address space.

use gentype::record::routine::{Arguments, Flag, Size, Word, obtain, perform, when};
use gentype::record::{AddressSpace, AsOperand, Effect, Formal, Pointee, Scope};
use gentype::{Mask, Value};

use super::{Library, UINT};

pub const ORDER: Formal = Formal::Enumeration("memory_order");
pub const SCOPE: Formal = Formal::Enumeration("memory_scope");

// The values of those enumerations, and of the flags of a fence, in clang's headers.
pub const RELAXED: i64 = 0;
pub const ACQUIRE: i64 = 2;
pub const RELEASE: i64 = 3;
pub const SEQUENTIAL: i64 = 5;
const WORK_GROUP: i64 = 1;
pub const DEVICE: i64 = 2;
const ALL_DEVICES: i64 = 3;
const LOCAL_FENCE: i64 = 1;
const GLOBAL_FENCE: i64 = 2;

/// Whether a `memory_scope` stands for each scope. Narrower ones count as the work-group.
pub fn scopes(scope: Word) -> [(Scope, Flag); 3] {
    let (device, system) = (scope.eq(DEVICE), scope.eq(ALL_DEVICES));
    [(Scope::WorkGroup, !(device | system)), (Scope::Device, device), (Scope::System, system)]
}

/// A fence, if it is `needed`. Scopes are nearly always constants, which leaves no branch.
pub fn fence(needed: Flag, scope: Word) {
    for (scope, is_meant) in scopes(scope) {
        when(needed & is_meant, || perform(Effect::Fence(scope)));
    }
}

pub fn declare(library: &mut Library) {
    library.procedure("barrier", &[UINT], |_| perform(Effect::Barrier));
    for (name, effect) in
        [("work_group_barrier", Effect::Barrier), ("sub_group_barrier", Effect::SubGroupBarrier)]
    {
        library.procedure(name, &[UINT], move |_| perform(effect));
        library.procedure(name, &[UINT, SCOPE], move |given| {
            // The barrier itself orders what its own work-items see.
            let [(_, narrow), ..] = scopes(given.get(1));
            let wider = given.get::<Word>(0).gt(LOCAL_FENCE) & !narrow;
            fence(wider, given.get(1));
            perform(effect);
            fence(wider, given.get(1));
        });
    }

    // OpenCL 1 kernels use these to order what other work-groups see.
    for name in ["mem_fence", "read_mem_fence", "write_mem_fence"] {
        library.procedure(name, &[UINT], |given| {
            let flags = given.get::<Word>(0);
            fence(flags.ne(0), flags.gt(LOCAL_FENCE).select(Word::from(DEVICE), WORK_GROUP));
        });
    }
    library.procedure("atomic_work_item_fence", &[UINT, ORDER, SCOPE], |given| {
        fence(given.get::<Word>(0).ne(0) & given.get::<Word>(1).ne(RELAXED), given.get(2));
    });

    let anything = |qualifier, space| Formal::pointer(qualifier, space, Pointee::Void);
    let is_in = |space, given: Arguments| obtain::<Flag>(Effect::IsIn(space, given.pointer(0)));
    for qualifier in ["", "const"] {
        library.function(
            "get_fence",
            &[anything(qualifier, AddressSpace::Generic)],
            move |given| {
                is_in(AddressSpace::Local, given).select(Word::from(LOCAL_FENCE), GLOBAL_FENCE)
            },
        );
    }
    for space in [AddressSpace::Global, AddressSpace::Local, AddressSpace::Private] {
        let (name, generic) =
            (std::format!("__to_{}", space.name()), anything("", AddressSpace::Generic));
        library.add(anything("", space), name, &[generic], move |given| {
            let address = Effect::AddressIn(space, given.pointer(0), is_in(space, given).operand());
            [obtain::<Size>(address).operand()].into()
        });
    }
}

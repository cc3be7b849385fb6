//! Control flow, memory and cooperation, in a group of 40 threads.

use oxclc_ptx::{Argument, Error, Estimates, Launch, Module};

const THREADS: u32 = 40;

/// What `body` leaves in `%r1` in each thread, whose number is in `%r0`.
fn run(items: &str, body: &str) -> Result<Vec<u32>, Error> {
    let text = format!(
        ".version 8.0\n.target sm_80, debug\n.address_size 64\n.file 1 \"k; {{.cu\"\n{items}
        .visible .entry k(.param .u64 .ptr .global .align 1 to) .maxntid 64, 1, 1 {{
            .reg .pred %p<2>; .reg .b32 %r<4>; .reg .b64 %rd<2>, %to;
            .loc 1 7 0, function_name $L__name, inlined_at 1 2 3
            mov.u32 %r0, %tid.x; ld.param.u64 %to, [to]; mad.wide.u32 %to, %r0, 4, %to;
            {body}
            st.global.b32 [ %to + 0 ], {{ %r1 }}; /* done */
        }}
        .section .debug_str {{ $L__name: .b8 107, 0 }}"
    );
    let (mut bytes, mut launch) =
        ([0; 4 * THREADS as usize], Launch::new([1; 3], [THREADS as usize, 1, 1]));
    launch.patience = 10_000;
    Module::new(&text, Estimates::Nearest)?.run(
        "k",
        &mut [Argument::Output(&mut bytes)],
        launch,
    )?;
    Ok(bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect())
}

fn gives(items: &str, body: &str, right: impl Fn(u32) -> u32) {
    assert_eq!(run(items, body).unwrap(), Vec::from_iter((0..THREADS).map(right)), "{body}");
}

/// The lanes of a thread's warp.
fn present(thread: u32) -> u32 {
    if thread < 32 { u32::MAX } else { 0xff }
}

#[test]
fn a_warp_diverges_and_comes_together_again() {
    let odd = "and.b32 %r2, %r0, 1; setp.eq.u32 %p0, %r2, 1;";
    let inside =
        format!("{odd} @%p0 bra ODD; activemask.b32 %r1; bra END; ODD: activemask.b32 %r1; END:");
    gives("", &inside, |thread| present(thread) & 0x5555_5555 << (thread % 2));
    // The rare path lies after the place where it joins the other.
    let after =
        format!("{odd} @%p0 bra RARE; JOIN: activemask.b32 %r1; bra END; RARE: bra JOIN; END:");
    gives("", &after, present);
    let looped =
        "L: add.u32 %r2, %r2, 1; setp.lt.u32 %p0, %r2, %r0; @%p0 bra L; activemask.b32 %r1;";
    gives("", &format!("mov.u32 %r2, 0; {looped}"), present);
    let table = "T: .branchtargets A, B; rem.u32 %r2, %r0, 2; mov.u32 %r1, 5; brx.idx %r2, T; A: mov.u32 %r1, 7; B:";
    gives("", table, |thread| 7 - thread % 2 * 2);
}

#[test]
fn shuffles_and_votes_wait_for_their_members() {
    gives("", "shfl.sync.bfly.b32 %r1, %r0, 5, 31, -1;", |thread| thread ^ 5);
    gives("", "shfl.sync.idx.b32 %r1, %r0, 2, 0x1c1f, -1;", |thread| thread / 4 * 4 + 2);
    gives("", "shfl.sync.up.b32 %r1, %r0, 3, 0, -1;", |t| if t % 32 < 3 { t } else { t - 3 });
    let down = "shfl.sync.down.b32 %r2|%p0, %r0, 1, 0x181f, -1; selp.b32 %r1, %r2, 99, %p0;";
    gives("", down, |thread| if thread % 8 == 7 { 99 } else { thread + 1 });
    let apart = "setp.lt.u32 %p0, %r0, 3; @%p0 bra LOW; vote.sync.ballot.b32 %r1, %p0, -1; bra END;
        LOW: vote.sync.ballot.b32 %r1, %p0, -1; END:";
    gives("", apart, |thread| if thread < 32 { 7 } else { 0 });
}

#[test]
fn a_barrier_orders_shared_memory_and_atomics_lose_nothing() {
    let body = "setp.eq.u32 %p0, %r0, 39; @%p0 st.shared.u32 [sum], 0; bar.sync 0;
        mov.u64 %rd0, sum; cvta.shared.u64 %rd0, %rd0; red.add.u32 [%rd0], %r0; barrier.sync 0;
        mov.u32 %r2, sum; ld.shared.u32 %r1, [%r2];";
    gives(".shared .u32 sum;", body, |_| (0..THREADS).sum());
    assert_ne!(run(".shared .u32 sum;", &body.replace("bar.sync 0;", "")).unwrap()[0], 780);
    gives(".global .u32 n = 3;", "atom.global.inc.u32 %r1, [n], 9;", |thread| (thread + 3) % 10);
}

#[test]
fn calls_scopes_tables_and_carries_work() {
    let items = ".const .align 4 .b8 table[8] = {1, 0, 0, 0, 2, 1};
        .func (.param .b32 y) f(.param .b32 x);
        .func (.param .b32 y) f(.param .b32 x) { .reg .b32 %r<2>;
            ld.param.b32 %r0, [x]; ld.const.u32 %r1, [table+4]; add.u32 %r0, %r0, %r1;
            st.param.b32 [y+0], %r0; ret; }";
    let call = "{ .param .b32 a; .param .b32 b; st.param.b32 [a], %r0; call.uni (b), f, (a); ld.param.b32 %r0, [b]; }";
    gives(items, &format!("{call} {call} mov.b32 %r1, %r0;"), |thread| thread + 2 * 258);
    let swap = "{ .reg .b16 lo, hi; mov.b32 {lo, hi}, %r0; mov.b32 %r1, {hi, lo}; }";
    gives("", swap, |thread| thread << 16);
    gives("", "add.cc.u32 %r2, %r0, -8; addc.u32 %r1, 0, 0;", |thread| (thread >= 8).into());
    gives("", "sub.cc.u32 %r2, %r0, 8; subc.u32 %r1, 1, 0;", |thread| (thread >= 8).into());
}

#[test]
fn what_is_unknown_or_undefined_is_an_error() {
    let items = ".shared .align 4 .b8 a[8]; .shared .u32 b; .const .u32 c; .extern .func g();";
    let split = "setp.eq.u32 %p0, %r0, 0; @%p0 bra ONE;";
    for (body, message) in [
        ("frob.b32 %r1, %r0;", "line 10, `frob.b32 %r1, %r0;`: the simulation lacks this"),
        ("add.rq.f32 %r1, %r0, %r0;", "lacks `.rq` for `add`"),
        ("fma.f32 %r1, %r0, %r0, %r0;", "lacks this instruction"),
        ("add.u32 %r1, %r0;", "number of operands"),
        ("mov.u32 %r1, %r4;", "`%r4` is unknown"),
        ("mov.u32 %r1 %r0;", "expected `;`, not `%r0`"),
        ("call g, ();", "does not define `g`"),
        ("ld.shared.u32 %r1, [a+8];", "out of bounds"),
        ("ld.shared.u32 %r1, [b+-4];", "out of bounds"),
        (
            "ld.global.u32 %r1, [%to+4];",
            "in lane 7, 4 bytes at 0x1000001a0 in Global memory are out",
        ),
        ("ld.shared.u32 %r1, [%to];", "out of bounds"),
        ("ld.shared.v2.u32 {%r1, %r2}, [a];", "misaligned"),
        ("st.u32 [c], %r0;", "constant memory cannot be written"),
        ("trap;", "has trapped"),
        ("L: bra L;", "does not end"),
        ("shfl.sync.idx.b32 %r1, %r0, 0, 31, 1;", "not in its own mask"),
        (&format!("{split} bar.warp.sync -1; ONE: barrier.sync 0;"), "never arrive"),
        (&format!("{split} bar.sync 0; bra END; ONE: bar.sync 0; END:"), "another barrier"),
    ] {
        let error = run(items, body).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
    assert!(run(".func f() { call f; }", "").unwrap_err().to_string().contains("`f` recurs"));
}

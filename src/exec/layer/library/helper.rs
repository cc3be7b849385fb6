//! Asking the program `oxclc`, and telling the user.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, Write};
use std::os::fd::{IntoRawFd, OwnedFd};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::net::UnixStream;
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::{env, process};

use super::names::{PREFIX, PROGRAM, REQUIRE, WITNESS};
use super::wire::{Answer, Job, Order, Verdict, Welcome, Wire};

/// Our variables as they were at the start, since a program may change its environment.
static SETTINGS: LazyLock<Vec<(OsString, OsString)>> = LazyLock::new(|| {
    env::vars_os().filter(|(name, _)| name.as_bytes().starts_with(PREFIX.as_bytes())).collect()
});

static WELCOME: LazyLock<Result<Welcome, String>> = LazyLock::new(|| {
    let welcome =
        talk(setting(PROGRAM).unwrap_or("oxclc".as_ref()), &Job::Start, Welcome::receive)?;
    hold(&welcome.lock);
    Ok(welcome)
});

fn setting(name: &str) -> Option<&'static OsStr> {
    SETTINGS.iter().find(|setting| setting.0 == name).map(|setting| &*setting.1)
}

pub fn start() {
    LazyLock::force(&WELCOME);
    witness("");
}

/// What tells our binaries from all others, if we can make any.
pub fn tag() -> Option<&'static str> {
    WELCOME.as_ref().ok().map(|welcome| &*welcome.tag)
}

/// Keeps a folder of the cache for as long as this process runs.
pub fn hold(lock: &[u8]) {
    // Without the lock, an update only risks what would happen anyway.
    let _ = File::open(OsStr::from_bytes(lock))
        .and_then(|file| file.lock_shared().map(|()| file.into_raw_fd()));
}

/// Has `oxclc` do `job`, and `obey`s its orders. If it cannot, the `options` stay as they are.
pub fn run(job: &Job, options: &[u8], mut obey: impl FnMut(Order) -> Answer) -> Verdict {
    let verdict = WELCOME.as_ref().map_err(String::clone).and_then(|welcome| {
        talk(&OsString::from_vec(welcome.program.clone()), job, |stream| {
            loop {
                match Order::receive(stream)? {
                    Order::End { verdict } => return Ok(verdict),
                    order => obey(order).send(stream)?,
                }
            }
        })
    });
    verdict.unwrap_or_else(|obstacle| Verdict {
        obstacle,
        options: options.into(),
        ..Verdict::default()
    })
}

fn talk<T>(
    program: &OsStr,
    job: &Job,
    listen: impl FnOnce(&mut UnixStream) -> io::Result<T>,
) -> Result<T, String> {
    let run = || {
        let (mut ours, theirs) = UnixStream::pair()?;
        let mut command = Command::new(program);
        command
            .arg("serve")
            .envs(SETTINGS.iter().cloned())
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null());
        let mut child = command.spawn()?;
        drop(command);
        let heard = job.send(&mut ours).and_then(|()| listen(&mut ours));
        // This reaches it whoever else has the socket. The host may reap children itself.
        let _ = (ours.shutdown(std::net::Shutdown::Both), child.wait());
        heard
    };
    run().map_err(|error| format!("`{} serve` has failed: {error}", program.display()))
}

/// Whether a program must have our builtins.
pub fn are_required() -> bool {
    setting(REQUIRE).is_some()
}

/// Says that `program` does not get our builtins because of an `obstacle`. Gives whether it may go on
/// without them.
pub fn may_do_without(program: &str, obstacle: &str) -> bool {
    match are_required() {
        true => {
            say(
                "error",
                &format!("{program} is refused, since our builtins are required: {obstacle}"),
            );
            witness("refused\n");
        }
        false => say("warning", &format!("{program} keeps the builtins that it has: {obstacle}")),
    }
    !are_required()
}

/// No build on such a platform can be refused later.
pub fn refuse_platform() {
    if !may_do_without("a platform", "its table of functions cannot be changed") {
        process::exit(1);
    }
}

/// In one piece, since several builds may run at once.
pub fn say(level: &str, message: &str) {
    let _ = io::stderr().write_all(format!("oxclc: {level}: {message}\n").as_bytes());
}

fn witness(line: &str) {
    // The run that wanted to know may be over.
    let file = setting(WITNESS).map(|file| File::options().create(true).append(true).open(file));
    let _ = file.map(|file| file?.write_all(line.as_bytes()));
}

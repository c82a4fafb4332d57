//! What a worker gives up before it runs a stranger's program as machine code.

use std::collections::BTreeMap;
use std::fs;
use std::os::fd::RawFd;

use anyhow::Result;
use rustix::process::{Resource, Rlimit, setrlimit};
use seccompiler::{BpfProgram, SeccompAction, SeccompFilter, TargetArch};

/// Its pipes, memory, its own signals and threads, the clock, and random bytes. It can open no file or socket, start no
/// thread or process, and signal no other.
const ALLOWED: [libc::c_long; 24] = [
    libc::SYS_read,
    libc::SYS_write,
    libc::SYS_writev,
    libc::SYS_close,
    libc::SYS_brk,
    libc::SYS_mmap,
    libc::SYS_mremap,
    libc::SYS_mprotect,
    libc::SYS_madvise,
    libc::SYS_munmap,
    libc::SYS_rt_sigaction,
    libc::SYS_rt_sigprocmask,
    libc::SYS_rt_sigreturn,
    libc::SYS_sigaltstack,
    libc::SYS_restart_syscall,
    libc::SYS_futex,
    libc::SYS_gettid,
    libc::SYS_sched_yield,
    libc::SYS_set_robust_list,
    libc::SYS_rseq,
    libc::SYS_clock_gettime,
    libc::SYS_getrandom,
    libc::SYS_exit,
    libc::SYS_exit_group,
];

/// For every thread of the process, and for good.
pub fn enter(cpu_seconds: u64) -> Result<()> {
    close_inherited_files()?;
    for (resource, most) in
        [(Resource::Cpu, cpu_seconds), (Resource::Core, 0), (Resource::Fsize, 0), (Resource::Nproc, 0)]
    {
        let hard = rustix::process::getrlimit(resource).maximum.map_or(most, |hard| hard.min(most));
        setrlimit(resource, Rlimit { current: Some(hard), maximum: Some(hard) })?;
    }
    Ok(seccompiler::apply_filter_all_threads(&filter()?)?)
}

/// Whatever started the server may have left it files or sockets, which its children inherit in turn.
fn close_inherited_files() -> Result<()> {
    let descriptor = |entry: fs::DirEntry| entry.file_name().to_str()?.parse::<RawFd>().ok();
    let open: Vec<RawFd> = fs::read_dir("/proc/self/fd")?.flatten().filter_map(descriptor).collect();
    // One of them was the listing's own, and is closed already.
    open.into_iter().filter(|&it| it > libc::STDERR_FILENO).for_each(|it| _ = nix::unistd::close(it));
    Ok(())
}

/// Any other call fails. To kill for it would be no safer, and the C library tries a few that it can do without.
fn filter() -> Result<BpfProgram> {
    let rules = BTreeMap::from(ALLOWED.map(|call| (call, Vec::new())));
    let refusal = SeccompAction::Errno(libc::EPERM as u32);
    Ok(SeccompFilter::new(rules, refusal, SeccompAction::Allow, TargetArch::x86_64)?.try_into()?)
}

#[cfg(test)]
mod tests {
    use std::io::ErrorKind;
    use std::{fs, net, process, thread};

    #[test]
    fn a_filtered_thread_gets_no_file_socket_thread_or_process() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let path = file.path().to_owned();
        let refusals = thread::spawn(move || {
            seccompiler::apply_filter(&super::filter().unwrap()).unwrap();
            let attempts = [
                fs::read(&path).map(drop),
                fs::remove_file(&path),
                net::TcpListener::bind("127.0.0.1:0").map(drop),
                thread::Builder::new().spawn(|| {}).map(drop),
                process::Command::new("true").status().map(drop),
            ];
            attempts.map(|attempt| attempt.map_err(|error| error.kind()))
        });
        assert_eq!(refusals.join().unwrap(), [Err(ErrorKind::PermissionDenied); 5]);
    }
}

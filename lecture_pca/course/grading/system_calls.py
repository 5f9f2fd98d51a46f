"""The seccomp filter: compute, use files and start threads; no sockets, processes or signals."""

import errno
import functools
import tempfile

# Which files these may touch is for bubblewrap or Landlock to say.
FILES = """
    open openat close read write readv writev pread64 pwrite64 lseek dup dup2 dup3 pipe pipe2
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64
    getcwd chdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 ftruncate fsync
"""
MEMORY = "brk mmap munmap mremap mprotect madvise mbind"
THREADS = "futex rseq set_robust_list sched_yield sched_getaffinity exit exit_group"
WAITING = """
    nanosleep clock_nanosleep poll ppoll select pselect6 restart_syscall alarm setitimer
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack
"""
QUESTIONS = """
    getpid getppid gettid getuid geteuid getgid getegid uname sysinfo getrandom getrusage times
    clock_gettime clock_getres gettimeofday time
"""
CLONE_THREAD = 0x10000
F_SETFL, F_DUPFD_CLOEXEC = 4, 1030


@functools.cache
def compiled_filter() -> bytes:
    """Everything that is not listed fails with a PermissionError."""
    from pyseccomp import ALLOW, EQ, ERRNO, LE, MASKED_EQ, Arg, SyscallFilter

    rules = SyscallFilter(ERRNO(errno.EACCES))
    for name in " ".join([FILES, MEMORY, THREADS, WAITING, QUESTIONS]).split():
        rules.add_rule(ALLOW, name)
    rules.add_rule(ALLOW, "clone", Arg(0, MASKED_EQ, CLONE_THREAD, CLONE_THREAD))
    # A filter cannot see the flags of clone3. On this error the C library falls back on clone.
    rules.add_rule(ERRNO(errno.ENOSYS), "clone3")
    # The commands up to F_SETFL only copy a descriptor, or get and set its flags.
    rules.add_rule(ALLOW, "fcntl", Arg(1, LE, F_SETFL))
    rules.add_rule(ALLOW, "fcntl", Arg(1, EQ, F_DUPFD_CLOEXEC))
    # Limits may be read, not set.
    rules.add_rule(ALLOW, "prlimit64", Arg(2, EQ, 0))
    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()

//! Chooses the allocator of this process by its subcommand.
//!
//! The server ingests about a fifth more values a second with mimalloc than with the system's allocator. But mimalloc
//! draws random numbers, so two executions of `optrack opt` would not count the same instructions.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::LazyLock;

use mimalloc::MiMalloc;
use rustix::fs::{Mode, OFlags};

/// There is room for the longest path of a program, and a subcommand.
const COMMAND_LINE_BYTES: usize = 8192;

/// The runtime allocates before `main`, and `std::env::args` allocates too. So this asks the kernel for the arguments.
static USES_SYSTEM: LazyLock<bool> = LazyLock::new(|| {
    let mut buffer = [0; COMMAND_LINE_BYTES];
    let file = rustix::fs::open(c"/proc/self/cmdline", OFlags::CLOEXEC, Mode::empty());
    let length = file.and_then(|file| rustix::io::read(file, &mut buffer)).unwrap_or(0);
    buffer[..length].split(|&byte| byte == 0).nth(1) == Some(b"opt")
});

pub struct Allocator;

macro_rules! forward {
    ($($call:tt)*) => {
        unsafe { if *USES_SYSTEM { System.$($call)* } else { MiMalloc.$($call)* } }
    };
}

// SAFETY: Each call is passed on unchanged, and all calls of one process go to the same allocator.
#[allow(unsafe_code)]
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        forward!(alloc(layout))
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        forward!(alloc_zeroed(layout))
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        forward!(realloc(block, layout, new_size))
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        forward!(dealloc(block, layout))
    }
}

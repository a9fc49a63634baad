//! Finds all the processes below a launcher, even if they have made their own groups or sessions. The launcher adopts
//! orphans, so every such process remains its descendant.

use std::collections::HashMap;

use rustix::process::{Pid, Signal, kill_process};

/// Some processes cannot die at once, for example in a stalled read. We stop waiting for them after this many sweeps.
const MAX_SWEEPS: usize = 100;

struct Process {
    id: i32,
    parent: i32,
    is_zombie: bool,
    resident_pages: u64,
}

impl Process {
    fn read(id: i32) -> Option<Process> {
        const PARENT_TO_PAGES: usize = 19;
        let stat = std::fs::read(format!("/proc/{id}/stat")).ok()?;
        // The program's name may hold any character, so the fields are counted from the end of the name.
        let mut fields = std::str::from_utf8(stat.rsplit(|&byte| byte == b')').next()?).ok()?.split_whitespace();
        let is_zombie = fields.next()? == "Z";
        let parent = fields.next()?.parse().ok()?;
        Some(Process { id, parent, is_zombie, resident_pages: fields.nth(PARENT_TO_PAGES)?.parse().ok()? })
    }
}

fn below(root: Pid) -> Vec<Process> {
    let mut children: HashMap<i32, Vec<Process>> = HashMap::new();
    for entry in std::fs::read_dir("/proc").into_iter().flatten().flatten() {
        if let Some(process) = entry.file_name().to_str().and_then(|name| Process::read(name.parse().ok()?)) {
            children.entry(process.parent).or_default().push(process);
        }
    }
    let mut found = children.remove(&root.as_raw_nonzero().get()).unwrap_or_default();
    let mut next = 0;
    while let Some(process) = found.get(next) {
        found.extend(children.remove(&process.id).unwrap_or_default());
        next += 1;
    }
    found
}

/// Makes this process the parent of each of its descendants whose own parent ends.
pub(super) fn adopt_orphans() {
    // If the kernel refuses, killing the process group still catches most orphans.
    #[cfg(target_os = "linux")]
    let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
}

pub(super) fn resident_bytes(root: Pid) -> u64 {
    below(root).iter().map(|process| process.resident_pages).sum::<u64>() * rustix::param::page_size() as u64
}

/// Repeats the sweep until no process is left, since a process may start a child just before it is killed.
pub(super) fn kill_all(root: Pid) {
    for _ in 0..MAX_SWEEPS {
        let processes = below(root);
        for id in processes.iter().filter_map(|process| Pid::from_raw(process.id)) {
            // The call fails only if the process has already ended.
            let _ = kill_process(id, Signal::KILL);
        }
        if processes.iter().all(|process| process.is_zombie) {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
}

//! Overwrites the secrets in `/proc/PID/environ` and `/proc/PID/cmdline`, where any build could read them.
//!
//! Those files show the memory that the process started with, so removing a variable does not change them.

use std::fs::File;
use std::ops::Range;
use std::os::unix::fs::FileExt;

use anyhow::{Context, Result};

use super::in_urls;
use super::known::{VARIABLES, remember, remember_url_secrets};

const SECRET_FLAGS: [&str; 3] = ["--token", "--worker-token", "--database"];
/// In `/proc/self/stat`, how many fields after the program's name precede the addresses of the arguments.
const FIELDS_BEFORE_ADDRESSES: usize = 45;

/// Call this after the arguments are parsed and before any thread starts. The process itself can still read the
/// variables afterwards.
pub(crate) fn scrub_process() -> Result<()> {
    for name in VARIABLES {
        if let Some(value) = std::env::var_os(name) {
            // SAFETY: no other thread exists yet. Setting the variable again copies it out of the memory that others
            // can see.
            #[allow(unsafe_code)]
            unsafe {
                std::env::set_var(name, &value)
            };
            remember_if_secret(&value.to_string_lossy());
        }
    }
    if !cfg!(target_os = "linux") {
        return Ok(());
    }
    let memory = File::options().read(true).write(true).open("/proc/self/mem")?;
    let addresses = addresses_of_arguments_and_environment()?;
    let mut bytes = vec![0; (addresses.end - addresses.start) as usize];
    memory.read_exact_at(&mut bytes, addresses.start)?;
    let mut address = addresses.start;
    let mut previous = String::new();
    for entry in bytes.split(|&byte| byte == 0) {
        let text = String::from_utf8_lossy(entry);
        if let Some(start) = start_of_value(&previous, &text)
            && remember_if_secret(&text[start..])
        {
            memory.write_all_at(&vec![b'*'; entry.len() - start], address + start as u64)?;
        }
        address += entry.len() as u64 + 1;
        previous = text.into_owned();
    }
    Ok(())
}

/// Returns the offset in an argument or a variable at which a value starts that may be secret.
fn start_of_value(previous: &str, entry: &str) -> Option<usize> {
    if SECRET_FLAGS.contains(&previous) {
        return Some(0);
    }
    let (name, _) = entry.split_once('=')?;
    if SECRET_FLAGS.contains(&name) || VARIABLES.contains(&name) { Some(name.len() + 1) } else { None }
}

/// Remembers the secrets in `value`, and returns whether there are any. In a database's URL, only the password is
/// secret.
fn remember_if_secret(value: &str) -> bool {
    if value.contains("://") {
        remember_url_secrets(value);
        return !in_urls::secrets_in(value).is_empty();
    }
    remember(value);
    true
}

fn addresses_of_arguments_and_environment() -> Result<Range<u64>> {
    let stat = std::fs::read("/proc/self/stat")?;
    let stat = String::from_utf8_lossy(&stat);
    let fields = stat.rsplit(')').next().unwrap_or_default().split_whitespace().skip(FIELDS_BEFORE_ADDRESSES);
    let addresses = fields.take(4).map(str::parse).collect::<Result<Vec<u64>, _>>()?;
    let [arguments, _, _, end] = addresses.try_into().ok().context("/proc/self/stat lacks their addresses")?;
    Ok(arguments..end)
}

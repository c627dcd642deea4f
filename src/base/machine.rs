//! What the machine gives this process: memory, cores, and the folders that its environment names.

use std::fs;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use sysinfo::{MemoryRefreshKind, System};

/// The memory that is assumed if the system does not say how much is installed.
const ASSUMED_MEMORY: u64 = 8 << 30;

/// The threads that work is shared among by default: those of the caller's thread pool, or else the cores available.
///
/// ```
/// assert!(life::default_threads() >= 1);
/// ```
pub fn default_threads() -> usize {
    static CORES: OnceLock<usize> = OnceLock::new();
    // Asking rayon about its global pool would start the pool, which takes longer than a short run.
    match rayon::current_thread_index() {
        Some(_) => rayon::current_num_threads(),
        None => *CORES.get_or_init(|| std::thread::available_parallelism().map_or(1, NonZero::get)),
    }
}

/// The least of the installed memory and the limits on this process.
pub(crate) fn allowed_memory() -> u64 {
    let mut system = System::new();
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let installed = Some(system.total_memory()).filter(|bytes| *bytes > 0).unwrap_or(ASSUMED_MEMORY);
    linux_limit(Path::new("/")).map_or(installed, |limit| limit.min(installed))
}

/// The least of the limits that Linux shows in the file system at `root`. sysinfo reads only the root
/// control group, and so misses the limit of a Slurm job or a systemd service.
fn linux_limit(root: &Path) -> Option<u64> {
    let read = |path: &str| fs::read_to_string(root.join(path)).unwrap_or_default();
    let groups = read("proc/self/cgroup");
    let of_groups = groups.lines().filter_map(|line| group_limit(&root.join("sys/fs/cgroup"), line));
    of_groups.chain(process_limit(&read("proc/self/limits"))).min()
}

/// The limit that `ulimit -v` or `-d` has set.
pub(crate) fn address_space() -> Option<u64> {
    process_limit(&fs::read_to_string("/proc/self/limits").ok()?)
}

fn process_limit(limits: &str) -> Option<u64> {
    ["Max address space", "Max data size"].into_iter().filter_map(|name| number_after(limits, name)).min()
}

/// The memory limit of the control group that a line of `/proc/self/cgroup` names, such as `0::/jobs/7`. The limits of
/// the groups above it apply too. A container may see only some of those, so a missing one is passed over.
fn group_limit(mount: &Path, line: &str) -> Option<u64> {
    let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
    // Version 2 of control groups names no controllers, and version 1 has a folder for each.
    let (folder, file) = match controllers {
        "" => ("", "memory.max"),
        _ if controllers.split(',').any(|name| name == "memory") => ("memory", "memory.limit_in_bytes"),
        _ => return None,
    };
    let limit = |group: &Path| fs::read_to_string(mount.join(folder).join(group).join(file)).ok()?.trim().parse().ok();
    Path::new(group.trim_start_matches('/')).ancestors().filter_map(limit).min()
}

fn number_after(text: &str, label: &str) -> Option<u64> {
    text.lines().find_map(|line| line.strip_prefix(label))?.split_whitespace().next()?.parse().ok()
}

/// The folders that an environment variable lists. An empty entry is skipped, and not taken for the current folder.
pub(crate) fn folders_in(variable: &str) -> Vec<PathBuf> {
    let listed = std::env::var_os(variable).unwrap_or_default();
    std::env::split_paths(&listed).filter(|folder| !folder.as_os_str().is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn allowed_with(files: &[(&str, &str)]) -> Option<u64> {
        let root = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = root.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        linux_limit(root.path())
    }

    #[test]
    fn a_bare_machine_sets_no_limit() {
        assert_eq!(allowed_with(&[("proc/self/limits", "Max address space  unlimited  unlimited  bytes")]), None);
    }

    #[test]
    fn a_parent_group_binds_its_children() {
        let files = [
            ("proc/self/cgroup", "0::/jobs/7\n"),
            ("sys/fs/cgroup/jobs/7/memory.max", "max\n"),
            ("sys/fs/cgroup/jobs/memory.max", "5000\n"),
        ];
        assert_eq!(allowed_with(&files), Some(5000));
    }

    #[test]
    fn an_old_container_sees_its_group_as_the_root() {
        let files = [
            ("proc/self/cgroup", "5:cpu:/other\n4:memory:/docker/abc\n"),
            ("sys/fs/cgroup/memory/memory.limit_in_bytes", "6000\n"),
        ];
        assert_eq!(allowed_with(&files), Some(6000));
    }

    #[test]
    fn the_soft_limit_of_the_process_counts() {
        assert_eq!(allowed_with(&[("proc/self/limits", "Max address space  7000  unlimited  bytes")]), Some(7000));
    }
}

//! How much memory a job may use when nobody has said.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::OnceLock;

/// The size of a machine that does not tell its own.
const ASSUMED: u64 = 8 << 30;

/// Half of what the machine, the container and the process's own limits allow.
pub(crate) fn default_limit() -> u64 {
    static LIMIT: OnceLock<u64> = OnceLock::new();
    *LIMIT.get_or_init(|| allowed(Path::new("/")) / 2)
}

/// The least of all limits that Linux shows in the file system at `root`.
fn allowed(root: &Path) -> u64 {
    let read = |path: &str| read_text(&root.join(path)).unwrap_or_default();
    let installed = number_after(&read("proc/meminfo"), "MemTotal:").map_or(ASSUMED, |kibibytes| kibibytes << 10);
    let (limits, groups) = (read("proc/self/limits"), read("proc/self/cgroup"));
    let of_process = ["Max address space", "Max data size"].into_iter().filter_map(|name| number_after(&limits, name));
    let of_groups = groups.lines().filter_map(|line| group_limit(&root.join("sys/fs/cgroup"), line));
    of_process.chain(of_groups).fold(installed, u64::min)
}

/// The limit of the control group in a line of `/proc/self/cgroup`. Its ancestors bind it too, and a
/// container may see only some of them.
fn group_limit(mount: &Path, line: &str) -> Option<u64> {
    let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
    let (folder, file) = match controllers {
        "" => ("", "memory.max"),
        _ if controllers.split(',').any(|name| name == "memory") => ("memory", "memory.limit_in_bytes"),
        _ => return None,
    };
    let limit = |group: &Path| read_text(&mount.join(folder).join(group).join(file))?.trim().parse().ok();
    Path::new(group.trim_start_matches('/')).ancestors().filter_map(limit).min()
}

/// These files do not tell their size, and would be read in many small pieces without room made first.
fn read_text(path: &Path) -> Option<String> {
    let mut text = String::with_capacity(4096);
    File::open(path).ok()?.read_to_string(&mut text).ok().map(|_| text)
}

fn number_after(text: &str, label: &str) -> Option<u64> {
    text.lines().find_map(|line| line.strip_prefix(label))?.split_whitespace().next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn allowed_with(files: &[(&str, &str)]) -> u64 {
        let root = tempfile::tempdir().unwrap();
        for (name, text) in [("proc/meminfo", "MemTotal:  1000 kB\nMemFree:  7 kB\n")].iter().chain(files) {
            let path = root.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        allowed(root.path())
    }

    #[test]
    fn a_bare_machine_allows_what_is_installed() {
        assert_eq!(allowed_with(&[("proc/self/limits", "Max address space  unlimited  unlimited  bytes")]), 1_024_000);
    }

    #[test]
    fn a_parent_group_binds_its_children() {
        let files = [
            ("proc/self/cgroup", "0::/jobs/7\n"),
            ("sys/fs/cgroup/jobs/7/memory.max", "max\n"),
            ("sys/fs/cgroup/jobs/memory.max", "5000\n"),
        ];
        assert_eq!(allowed_with(&files), 5000);
    }

    #[test]
    fn an_old_container_sees_its_group_as_the_root() {
        let files = [
            ("proc/self/cgroup", "5:cpu:/other\n4:memory:/docker/abc\n"),
            ("sys/fs/cgroup/memory/memory.limit_in_bytes", "6000\n"),
        ];
        assert_eq!(allowed_with(&files), 6000);
    }

    #[test]
    fn the_soft_limit_of_the_process_counts() {
        assert_eq!(allowed_with(&[("proc/self/limits", "Max address space  7000  unlimited  bytes")]), 7000);
    }
}

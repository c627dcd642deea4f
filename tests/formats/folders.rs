//! Folders of patterns.

use std::io;
use std::path::Path;

use life::{Pattern, ReadOptions, expand_folders};

use crate::common::{Scratch, native};

/// The patterns in a folder, by their paths from it.
fn listed(folder: &Path) -> Vec<String> {
    let files = expand_folders(&[folder.display().to_string()]).unwrap();
    files.iter().map(|file| Path::new(file).strip_prefix(folder).unwrap().display().to_string()).collect()
}

#[test]
fn patterns_are_listed_in_order_without_hidden_files_and_results() {
    let scratch = Scratch::new();
    for name in ["c.rle", "b/z.rle", "b/.hidden.rle", ".git/config", "a.cells", "b/results.csv"] {
        scratch.write(&format!(".set/{name}"), "o!");
    }
    assert_eq!(listed(&scratch.path(".set")), ["a.cells", "b/z.rle", "c.rle"].map(native));
}

#[cfg(unix)]
#[test]
fn links_to_files_are_listed_and_links_to_folders_are_not_followed() {
    let scratch = Scratch::new();
    scratch.write("set/a.rle", "o!");
    for (link, target) in [("set/b.rle", "set/a.rle"), ("set/circle", "set"), ("alias", "set")] {
        std::os::unix::fs::symlink(scratch.path(target), scratch.path(link)).unwrap();
    }
    assert_eq!(listed(&scratch.path("alias")), ["a.rle", "b.rle"]);
}

#[test]
fn a_pattern_is_found_by_its_file_name_its_stem_or_its_own_name() {
    let scratch = Scratch::new();
    scratch.write("deep/Long-Row.rle", "#N Five in a line\n5o!");
    let options = ReadOptions::default().with_folder(scratch.folder());
    for name in ["Long-Row.rle", "long row", "five-in-a-line"] {
        assert_eq!(Pattern::open_with(name, &options).unwrap().population(), 5, "{name}");
    }
}

#[test]
fn a_folder_that_cannot_be_read_is_named() {
    let scratch = Scratch::new();
    scratch.write("file", "o!");
    for (name, kind) in [("missing", io::ErrorKind::NotFound), ("file", io::ErrorKind::NotADirectory)] {
        let folder = scratch.path(name);
        let error = Pattern::open_with("anything", &ReadOptions::default().with_folder(&folder)).unwrap_err();
        assert_eq!((error.io_kind(), error.file()), (Some(kind), folder.to_str()));
    }
}

//! The check that a job writes over none of its inputs, and writes no file twice.
//!
//! Every command lists its files here before the work. Files are compared by [`FileIdentity`], so no link and no other
//! spelling of a name gets past the check.
//!
//! A name with a number in it, such as `f/%d.png`, may stand for more files than could be looked at. But only a name
//! that is in its folder already, or that another output is going to put there, can lead to one of the job's other
//! files. So the folder is listed, and only the numbers that occur in it are tried.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::file_in;
use super::file_name::{FileName, leading_numbers};
use super::identity::{FileIdentity, real_path};
use super::output_file::is_written_in_place;
use crate::base::{Cause, Error, Result};

/// A file that a job reads.
#[derive(Clone, Debug)]
pub(crate) struct InputFile {
    /// `None` is standard input.
    pub path: Option<PathBuf>,
    /// The format, such as `rle`, in which an output may take this file's place.
    pub replaceable_by: Option<&'static str>,
}

impl InputFile {
    /// A file that no output may replace.
    pub fn file(path: impl Into<PathBuf>) -> Self {
        Self { path: Some(path.into()), replaceable_by: None }
    }

    pub fn stdin() -> Self {
        Self { path: None, replaceable_by: None }
    }

    /// The same file, which no output may replace.
    pub fn kept(self) -> Self {
        Self { replaceable_by: None, ..self }
    }

    /// The file that could not be read, if the error names one. It is the user's file all the same.
    pub fn behind(error: &Error) -> Option<Self> {
        file_in(Path::new(error.file()?)).map(Self::file)
    }
}

/// What one output of a job is going to write.
#[derive(Clone, Debug)]
pub(crate) struct Destination {
    /// `None` is standard output.
    pub name: Option<FileName>,
    /// The most files that a numbered name stands for.
    pub frames: u64,
    /// The output's format, if it may replace an input that is [replaceable by](InputFile::replaceable_by) that.
    pub replaces: Option<&'static str>,
}

impl Destination {
    /// A single file, or standard output, which may replace no input.
    pub fn single(path: Option<&Path>) -> Self {
        Self { name: path.map(|path| FileName::Single(path.to_owned())), frames: 1, replaces: None }
    }

    fn label(&self) -> String {
        self.name.as_ref().map_or_else(|| "standard output".to_owned(), FileName::to_string)
    }
}

/// The inputs of a job, and the outputs that have been found to clash with nothing.
#[derive(Clone, Default)]
pub(crate) struct JobFiles {
    uses: HashMap<FileIdentity, Use>,
    outputs: Vec<Destination>,
    /// The names in folders, by the folders' real paths. They include the names that outputs are going to add.
    names: HashMap<PathBuf, BTreeSet<String>>,
    /// The folders whose present names have been added to `names`.
    listed: HashSet<PathBuf>,
}

#[derive(Clone)]
enum Use {
    Read(InputFile),
    /// The file is written by the output with this index.
    Written(usize),
}

impl JobFiles {
    pub fn reading(inputs: impl IntoIterator<Item = InputFile>) -> Self {
        let mut files = Self::default();
        for input in inputs {
            // Reading takes nothing from a pipe or a device that writing to it could destroy.
            let identity = match &input.path {
                Some(path) => path.is_file().then(|| FileIdentity::of(path)),
                None => FileIdentity::of_stdin(),
            };
            let Some(identity) = identity else { continue };
            // A file that is read for two purposes cannot be replaced for the sake of one.
            let input = if files.uses.contains_key(&identity) { input.kept() } else { input };
            files.uses.insert(identity, Use::Read(input));
        }
        files
    }

    /// Adds outputs, and refuses one that would write an input or another output's file.
    pub fn writing(mut self, outputs: impl IntoIterator<Item = Destination>) -> Result<Self> {
        let first_new = self.outputs.len();
        self.outputs.extend(outputs);
        let new = first_new..self.outputs.len();
        // The first files of all outputs come first, so that each numbered name finds the others in its folder.
        for output in new.clone() {
            self.claim(output, 0)?;
            if let Some(name) = &self.outputs[output].name {
                self.expect(&real_path(&name.path(0)));
            }
        }
        for output in new {
            for frame in self.frames_in_folder(output) {
                self.claim(output, frame)?;
            }
        }
        Ok(self)
    }

    /// The paths that lead to one of the job's files, among those that `template` may stand for. In the template, the
    /// part of each name from the first `{` to the last `}` stands for any text, and so does all after a `%`.
    ///
    /// This is for a job with too many outputs to list. It need only add those that could have one of these paths.
    pub fn within_reach_of(&mut self, template: &str) -> Vec<PathBuf> {
        let mut paths = vec![PathBuf::new()];
        for component in Path::new(template).components() {
            let text = component.as_os_str().to_string_lossy();
            let Some((start, _)) = text.split_once(['{', '%']) else {
                paths.iter_mut().for_each(|path| path.push(component));
                continue;
            };
            let end = text.rsplit_once('}').filter(|_| !text.contains('%')).map_or("", |(_, end)| end);
            let mut longer = Vec::new();
            for folder in paths {
                let names = self.names_in(&folder, start).filter(|name| name.ends_with(end));
                longer.extend(names.map(|name| folder.join(name)));
            }
            paths = longer;
        }
        paths.retain(|path| self.uses.contains_key(&FileIdentity::of(path)));
        paths
    }

    /// Gives an output the file of one of its frames, unless that has another use.
    fn claim(&mut self, output: usize, frame: u64) -> Result<()> {
        let destination = &self.outputs[output];
        let path = destination.name.as_ref().map(|name| name.path(frame));
        let identity = path.as_deref().map_or_else(FileIdentity::of_stdout, FileIdentity::of);
        if let Some(taken) = self.uses.get(&identity) {
            let label = path.as_ref().map_or_else(|| destination.label(), |path| path.display().to_string());
            // A stream would be added to the input, and not take its place.
            let is_replaced = path.as_deref().is_some_and(|path| !is_written_in_place(path));
            let replaces = destination.replaces.filter(|_| is_replaced);
            match taken {
                Use::Read(input) if replaces.is_some() && replaces == input.replaceable_by => {}
                Use::Read(input) => return Err(is_an_input(&label, input)),
                Use::Written(other) if *other == output => {}
                Use::Written(other) => {
                    let other = self.outputs[*other].label();
                    let message = format!("{other} and {label} would write one file twice; give each output its own");
                    return Err(Error::usage(message).because(Cause::OutputsOverlap));
                }
            }
        }
        self.uses.insert(identity, Use::Written(output));
        Ok(())
    }

    /// Enters a file that is going to be written, and the folders above it, among the names in their folders.
    fn expect(&mut self, real: &Path) {
        for path in real.ancestors() {
            if let Some((folder, name)) = path.parent().zip(path.file_name()) {
                self.names.entry(folder.to_owned()).or_default().insert(name.to_string_lossy().into_owned());
            }
        }
    }

    /// The frames of a numbered output whose names may be taken.
    fn frames_in_folder(&mut self, output: usize) -> BTreeSet<u64> {
        let Destination { name: Some(FileName::Numbered { before, .. }), frames, .. } = self.outputs[output].clone()
        else {
            return BTreeSet::new();
        };
        let (folder, start) = before.split_at(before.rfind(std::path::is_separator).map_or(0, |at| at + 1));
        let numbers = self.names_in(Path::new(folder), start).flat_map(|name| leading_numbers(&name[start.len()..]));
        numbers.filter(|frame| *frame < frames).collect()
    }

    /// The names that begin with `start`, among those that a folder has or is going to have.
    fn names_in<'a>(&'a mut self, folder: &Path, start: &'a str) -> impl Iterator<Item = &'a str> + use<'a> {
        let folder = real_path(&Path::new(".").join(folder));
        let names = self.names.entry(folder.clone()).or_default();
        if self.listed.insert(folder.clone()) {
            let entries = fs::read_dir(folder).into_iter().flatten().flatten();
            names.extend(entries.filter_map(|entry| entry.file_name().into_string().ok()));
        }
        names.range(start.to_owned()..).map(String::as_str).take_while(move |name| name.starts_with(start))
    }
}

fn is_an_input(output: &str, input: &InputFile) -> Error {
    let message = match input.path.as_deref().map(Path::display).map(|path| path.to_string()) {
        Some(path) if path == output => "this output is also an input".to_owned(),
        Some(path) => format!("this output is the same file as the input {path}"),
        None => "this output is the file that standard input is read from".to_owned(),
    };
    Error::usage(format!("{message}, which it would destroy; choose another name"))
        .because(Cause::OutputIsInput)
        .in_file(output)
}

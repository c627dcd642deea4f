//! What a reader may be told where the content leaves something open.

use std::path::PathBuf;

use super::marks::Marks;

use crate::base::machine::folders_in;

/// A format that cannot always be told from the content: two columns of 0 and 1 fit both of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum ReadAs {
    /// A row of states on each line.
    Matrix,
    /// A cell's x and y on each line, and perhaps its state.
    Coordinates,
}

/// How to read a file whose content leaves something open.
///
/// ```
/// use life::{Pattern, ReadAs, ReadOptions};
///
/// let pairs = b"1 0\n0 1\n1 1\n";
/// assert!(Pattern::from_bytes(pairs).is_err());
/// let options = ReadOptions::default().with_format(ReadAs::Coordinates);
/// assert_eq!(Pattern::from_bytes_with(pairs, &options)?.population(), 3);
/// # Ok::<(), life::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ReadOptions {
    pub(in crate::format) format: Option<ReadAs>,
    pub(in crate::format) marks: Option<Marks>,
    pub(in crate::format) width: Option<u32>,
    pub(in crate::format) cut: Option<Binarization>,
    pub(crate) folders: Vec<PathBuf>,
}

/// How a picture's greys become cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::format) enum Binarization {
    Threshold(f64),
    Dither,
}

impl ReadOptions {
    /// Also finds a pattern by its file name or its own name in this folder and below, after the built-in ones.
    pub fn with_folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.folders.push(folder.into());
        self
    }

    /// Adds each [folder](ReadOptions::with_folder) that the environment variable `LIFE_PATTERN_DIR` lists, as `PATH`
    /// lists folders. One that does not exist is skipped. The command and the Python package do this; the library reads
    /// the variable only when asked to.
    pub fn with_folders_from_environment(self) -> Self {
        folders_in("LIFE_PATTERN_DIR").into_iter().filter(|folder| folder.is_dir()).fold(self, Self::with_folder)
    }

    /// These options, with `defaults` for those that are not set. The folders of both are searched.
    pub(crate) fn or(&self, defaults: &Self) -> Self {
        Self {
            format: self.format.or(defaults.format),
            marks: self.marks.clone().or_else(|| defaults.marks.clone()),
            width: self.width.or(defaults.width),
            cut: self.cut.or(defaults.cut),
            folders: [&self.folders[..], &defaults.folders].concat(),
        }
    }

    /// Whether any option is set that only a picture can obey.
    pub(in crate::format) fn is_for_picture(&self) -> bool {
        self.width.is_some() || self.cut.is_some()
    }

    /// Says whether rows of numbers are a matrix or coordinates. Every row that can be cells then is.
    pub fn with_format(self, format: ReadAs) -> Self {
        Self { format: Some(format), ..self }
    }

    /// Says which characters a grid has. A file without such rows is read as if none were given.
    pub fn with_marks(self, marks: Marks) -> Self {
        Self { marks: Some(marks), ..self }
    }

    /// Scales a picture to this many cells across, and keeps its proportions.
    pub fn with_width(self, width: u32) -> Self {
        Self { width: Some(width.max(1)), ..self }
    }

    /// Lets a picture's pixels live where their stored grey value, from 0 to 1, is below this.
    pub fn with_threshold(self, threshold: f64) -> Self {
        Self { cut: Some(Binarization::Threshold(threshold)), ..self }
    }

    /// Turns a picture's greys into densities of live cells, by error diffusion.
    pub fn with_dither(self) -> Self {
        Self { cut: Some(Binarization::Dither), ..self }
    }
}

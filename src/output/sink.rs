//! Where an output's bytes go: to a stream, to a file, or to a numbered file for each frame.

use std::io::{self, Stdout, Write};
use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::base::files::{Draft, Named, OutputFile, cannot_write, is_same_file};
use crate::base::{Error, ErrorKind, Result};

/// The most digits that a name may pad its number to. No number of frames has more.
const MAX_DIGITS: usize = 20;

/// A sink as the formats see it, whatever its stream is.
pub(super) type DynSink<'w> = Sink<dyn Write + 'w>;

/// Where an output's bytes go. A file appears when it is committed, and dropping the sink removes an unfinished one.
pub(super) struct Sink<W: Write + ?Sized> {
    /// `None` if the bytes go to the stream.
    name: Option<FileName>,
    /// The file being written.
    file: Option<OutputFile>,
    /// A temporary file that stands in for a stream or a device, for a format that goes back to change its bytes. It
    /// is copied to its destination when the sink is committed.
    spool: Option<Draft>,
    committed_files: u64,
    /// Whether a file is on the disk once it is committed, so that a journal of its content can be removed.
    is_durable: bool,
    stream: W,
}

impl Sink<Named<Stdout>> {
    /// `-` is standard output. In any other path, `%d`, `%4d` or `%04d` stands for the number of a frame.
    pub fn for_frames(path: &Path) -> Self {
        let name = (path.as_os_str() != "-").then(|| FileName::parse(path));
        Self { name, ..Self::to_writer("standard output", io::stdout()) }
    }

    /// A sink for one durable file, or for standard output if there is no path.
    pub fn for_table(path: Option<PathBuf>) -> Self {
        Self { name: path.map(FileName::Single), is_durable: true, ..Self::to_writer("standard output", io::stdout()) }
    }
}

impl<W: Write> Sink<Named<W>> {
    /// A sink for any writer, which errors call `label`.
    pub fn to_writer(label: &str, writer: W) -> Self {
        let stream = Named::new(label, writer);
        Self { name: None, file: None, spool: None, committed_files: 0, is_durable: false, stream }
    }

    pub fn into_writer(self) -> W {
        self.stream.into_inner()
    }

    pub fn as_dyn(&mut self) -> &mut DynSink<'_> {
        self
    }
}

impl<W: Write + ?Sized> Sink<W> {
    pub fn is_stream(&self) -> bool {
        self.name.is_none()
    }

    pub fn is_numbered(&self) -> bool {
        matches!(self.name, Some(FileName::Numbered { .. }))
    }

    /// Finds out whether the first file could be written, and leaves nothing behind.
    pub fn check(&self) -> Result<()> {
        let Some(path) = self.path(0) else { return Ok(()) };
        // The folders of numbered files are made for them. So for `new/f/%d.png`, the check is that `new` can be made.
        let is_missing = |place: &&Path| !place.as_os_str().is_empty() && !place.exists();
        let first_created = path.ancestors().take_while(is_missing).last().filter(|_| self.is_numbered());
        OutputFile::check(first_created.unwrap_or(&path))
    }

    /// Whether one of this sink's first `frames` files is the first file of `other`, or both are standard output.
    pub fn overlaps(&self, other: &Self, frames: u64) -> bool {
        let Some(theirs) = other.path(0) else { return self.is_stream() };
        // Only a frame whose number appears in the other's name can have that name.
        let name = theirs.to_string_lossy();
        let numbers =
            name.split(|character: char| !character.is_ascii_digit()).filter_map(|digits| digits.parse().ok());
        let mut paths = numbers.filter(|frame| *frame < frames).chain([0]).filter_map(|frame| self.path(frame));
        paths.any(|path| is_same_file(&path, &theirs))
    }

    /// Adds the output's name to an error, unless it is that of a failed write, which has the name already.
    pub fn locate_error(&self, error: Error) -> Error {
        let is_failed_write = matches!(error.kind(), ErrorKind::Io | ErrorKind::ClosedPipe);
        match self.path(0) {
            Some(path) if !is_failed_write => error.in_file(path.display()),
            _ => error,
        }
    }

    /// The file being written, as one whose bytes can still be changed: APNG corrects its number of frames at the end,
    /// for example. A format that needs a draft must ask for it before it writes anything.
    pub fn draft(&mut self) -> Result<&mut Draft> {
        self.open()?;
        Ok(match (&mut self.file, &mut self.spool) {
            (Some(OutputFile::Drafted { draft, .. }), _) | (_, Some(draft)) => draft,
            (_, spool) => {
                let folder = env::temp_dir();
                let draft = Draft::new(&folder, "stream".as_ref(), folder.display());
                spool.insert(draft.map_err(|error| cannot_write(&folder, &error))?)
            }
        })
    }

    /// Removes the unfinished file, and numbers any further ones from 0.
    pub fn reset(&mut self) {
        self.file = None;
        self.spool = None;
        self.committed_files = 0;
    }

    fn path(&self, frame: u64) -> Option<PathBuf> {
        Some(self.name.as_ref()?.path(frame))
    }

    /// Starts the next file, unless one is being written or the bytes go to the stream.
    fn open(&mut self) -> Result<()> {
        let (None, Some(name)) = (&self.file, &self.name) else { return Ok(()) };
        let path = name.path(self.committed_files);
        if let Some(folder) = path.parent().filter(|_| self.is_numbered()) {
            fs::create_dir_all(folder).map_err(|error| cannot_write(folder, &error))?;
        }
        self.file = Some(OutputFile::create_in_sequence(&path, &name.path(0))?);
        Ok(())
    }
}

impl DynSink<'_> {
    /// The file being written. The first call starts it.
    pub fn file(&mut self) -> Result<&mut dyn Write> {
        self.open()?;
        Ok(match (&mut self.spool, &mut self.file) {
            (Some(spool), _) => &mut spool.file,
            (None, Some(file)) => file.writer(),
            (None, None) => &mut self.stream,
        })
    }

    /// Commits the file being written, if any, and starts the next.
    pub fn next_file(&mut self) -> Result<&mut dyn Write> {
        self.commit()?;
        self.file()
    }

    /// Completes the file being written, if any.
    pub fn commit(&mut self) -> Result<()> {
        if let Some(spool) = self.spool.take() {
            spool.copy_to(self.file()?)?;
        }
        if let Some(file) = self.file.take() {
            file.commit(self.is_durable)?;
            self.committed_files += 1;
        }
        Ok(self.stream.flush()?)
    }
}

/// The name of one file, or of a numbered file for each frame.
enum FileName {
    Single(PathBuf),
    Numbered { before: String, digits: usize, after: String },
}

impl FileName {
    /// The last `%d`, `%4d` or `%04d` stands for the number. `%20d` is text, as it is in a web address.
    fn parse(path: &Path) -> Self {
        let text = path.to_str().unwrap_or_default();
        let numbered = text.rmatch_indices('%').find_map(|(at, _)| {
            let (digits, after) = text[at + 1..].split_once('d')?;
            let is_padding =
                digits.bytes().all(|digit| digit.is_ascii_digit()) && (digits.len() < 2 || digits.starts_with('0'));
            if !is_padding {
                return None;
            }
            let digits = if digits.is_empty() { 0 } else { digits.parse().ok()? };
            (digits <= MAX_DIGITS).then(|| Self::Numbered { before: text[..at].into(), digits, after: after.into() })
        });
        numbered.unwrap_or_else(|| Self::Single(path.to_owned()))
    }

    fn path(&self, frame: u64) -> PathBuf {
        match self {
            Self::Single(path) => path.clone(),
            Self::Numbered { before, digits, after } => format!("{before}{frame:0digits$}{after}").into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_printf_numbers_are_replaced() {
        let cases = [
            ("f/%d.png", "f/12.png"),
            ("f%04d.png", "f0012.png"),
            ("50%/%3d/a.rle", "50%/012/a.rle"),
            ("50%-old.png", "50%-old.png"),
            ("%999999d.png", "%999999d.png"),
            ("My%20documents/%d.png", "My%20documents/12.png"),
            ("my%20demo.png", "my%20demo.png"),
            ("%+4d.png", "%+4d.png"),
        ];
        for (template, twelfth) in cases {
            assert_eq!(FileName::parse(Path::new(template)).path(12), Path::new(twelfth));
        }
    }
}

//! Where an output's bytes go: to a stream, to a file, or to a numbered file for each frame.

use std::io::{self, Read, Stdout, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, fs};

use crate::base::files::{Carrier, Draft, FileName, Named, OutputFile, cannot_write};
use crate::base::{Cause, Error, ErrorKind, Notice, Result};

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
    /// Whether the file begins with what an earlier run wrote.
    is_continued: bool,
    /// Whether a file is on the disk once it is committed, so that a journal of its content can be removed.
    is_durable: bool,
    /// Takes the files away, if they are not to be written on this machine.
    carrier: Option<Arc<dyn Carrier>>,
    stream: W,
}

impl Sink<Named<Stdout>> {
    /// `-` is standard output. In any other path, `%d`, `%4d` or `%04d` stands for the number of a frame.
    pub fn for_frames(path: &Path) -> Self {
        let name = (path.as_os_str() != "-").then(|| FileName::parse(path));
        Self { name, ..Self::to_writer("standard output", io::stdout()) }
    }

    pub fn with_carrier(self, carrier: Option<Arc<dyn Carrier>>) -> Self {
        Self { carrier, ..self }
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
        Self {
            name: None,
            file: None,
            spool: None,
            committed_files: 0,
            is_continued: false,
            is_durable: false,
            carrier: None,
            stream,
        }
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

    pub fn committed_files(&self) -> u64 {
        self.committed_files
    }

    /// Finds out whether the first file could be written, and leaves nothing behind.
    pub fn check(&self) -> Result<()> {
        let Some(path) = self.path(0).filter(|_| self.carrier.is_none()) else { return Ok(()) };
        // The folders of numbered files are made for them. So for `new/f/%d.png`, the check is that `new` can be made.
        let is_missing = |place: &&Path| !place.as_os_str().is_empty() && !place.exists();
        let first_created = path.ancestors().take_while(is_missing).last().filter(|_| self.is_numbered());
        OutputFile::check(first_created.unwrap_or(&path))
    }

    /// The name of its files, or `None` for the stream.
    pub fn name(&self) -> Option<&FileName> {
        self.name.as_ref()
    }

    /// A warning if the numbers go on after the last file that was committed. A program that joins the frames would
    /// take those files for a part of this run.
    pub fn warning_of_leftovers(&self) -> Option<Notice> {
        let name = self.name.as_ref().filter(|_| self.is_numbered())?;
        let count = (self.committed_files..).take_while(|frame| name.path(*frame).exists()).count() as u64;
        let first = name.path(self.committed_files);
        let files = match count {
            0 => return None,
            1 => format!("{} is", first.display()),
            _ => format!("{} to {} are", first.display(), name.path(self.committed_files + count - 1).display()),
        };
        let warning = Notice::warning(format_args!("{files} left from an earlier, longer run"));
        Some(warning.because(Cause::FramesLeftOver { first, count }))
    }

    /// As [`OutputFile::divert`], for the file being written.
    pub fn divert(&mut self) -> Option<PathBuf> {
        self.file.as_mut()?.divert()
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
        self.is_continued = false;
    }

    pub fn path(&self, frame: u64) -> Option<PathBuf> {
        Some(self.name.as_ref()?.path(frame))
    }

    /// Starts the next file, unless one is being written or the bytes go to the stream.
    fn open(&mut self) -> Result<()> {
        let (None, Some(name)) = (&self.file, &self.name) else { return Ok(()) };
        let path = name.path(self.committed_files);
        if let Some(carrier) = &self.carrier {
            self.file = Some(OutputFile::Carried(carrier.create(&path)));
            return Ok(());
        }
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

    /// Starts the file with the content of an earlier run's.
    pub fn continue_from(&mut self, earlier: &mut dyn Read) -> Result<()> {
        io::copy(earlier, self.file()?)?;
        self.is_continued = true;
        Ok(())
    }

    pub fn is_continued(&self) -> bool {
        self.is_continued
    }

    /// Sends on what was held back as a [draft](Sink::draft) for a stream or a device.
    pub fn release(&mut self) -> Result<()> {
        if let Some(spool) = self.spool.take() {
            spool.copy_to(self.file()?)?;
        }
        Ok(())
    }

    /// Completes the file being written, if any.
    pub fn commit(&mut self) -> Result<()> {
        self.release()?;
        if let Some(file) = self.file.take() {
            file.commit(self.is_durable)?;
            self.committed_files += 1;
        }
        Ok(self.stream.flush()?)
    }
}

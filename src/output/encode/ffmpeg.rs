//! MP4 and WebM, which ffmpeg makes from a stream of y4m.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::marker::PhantomData;
use std::process::{ChildStdin, Command, Stdio};
use std::sync::{Arc, OnceLock};

use shared_child::SharedChild;

use super::encoder::{Encoder, Frame, RenderSettings};
use super::y4m::{self, Y4m};
use crate::base::files::spawn_writer;
use crate::base::{Error, ErrorKind, Result};
use crate::output::options::OutputOptions;
use crate::output::sink::DynSink;

/// A kind of video file, in ffmpeg's words.
pub(in crate::output) trait Container: Send + 'static {
    const FORMAT: &'static str;
    const CODEC: &'static str;
    const SETTINGS: &'static str;
    const HAS_ALPHA: bool = false;
    /// Whether players take an odd width or height.
    const HAS_ODD_SIDES: bool = false;
}

pub(in crate::output) struct Mp4;

impl Container for Mp4 {
    const FORMAT: &'static str = "mp4";
    const CODEC: &'static str = "libx264";
    const SETTINGS: &'static str = "-preset fast -tune animation -crf 18 -movflags +faststart";
}

pub(in crate::output) struct Webm;

impl Container for Webm {
    const FORMAT: &'static str = "webm";
    const CODEC: &'static str = "libvpx-vp9";
    const HAS_ALPHA: bool = true;
    const HAS_ODD_SIDES: bool = true;
    const SETTINGS: &'static str = "-deadline good -cpu-used 4 -row-mt 1 -crf 24 -b:v 0";
}

pub(in crate::output) struct Video<C> {
    ffmpeg: Ffmpeg,
    container: PhantomData<C>,
}

impl<C: Container> Video<C> {
    /// Refuses unless an ffmpeg that has the codec is on the PATH.
    pub fn require_ffmpeg() -> Result<()> {
        static ENCODERS: OnceLock<Option<String>> = OnceLock::new();
        let encoders = ENCODERS.get_or_init(|| {
            let listing = Command::new("ffmpeg").args(["-hide_banner", "-encoders"]).output().ok()?;
            Some(String::from_utf8_lossy(&listing.stdout).into_owned())
        });
        let lack = match encoders {
            Some(listing) if listing.split_whitespace().any(|word| word == C::CODEC) => return Ok(()),
            Some(_) => format!("an ffmpeg with {}, which the one on the PATH lacks", C::CODEC),
            None => "ffmpeg, which is not on the PATH".to_owned(),
        };
        Err(Error::new(ErrorKind::Io, format!("{} needs {lack}; install it, or write gif, apng or y4m", C::FORMAT)))
    }
}

impl<C: Container> Encoder for Video<C> {
    type Packet = Vec<u8>;

    const NAME: &'static str = C::FORMAT;
    /// What ffmpeg takes in both directions at once.
    const LONGEST_SIDE: u64 = 16_000;

    const REPEATS_FRAMES: bool = true;

    fn adapt(options: OutputOptions) -> Result<OutputOptions> {
        if let Some((width, height)) =
            options.figure.size.filter(|size| !C::HAS_ODD_SIDES && (size.0 | size.1) % 2 == 1)
        {
            return Err(Error::usage(format!("{} needs an even width and height, not {width}x{height}", C::FORMAT)));
        }
        if C::HAS_ALPHA { Ok(options) } else { Y4m::adapt(options) }
    }

    fn working_bytes(tiles: f64, pixels: f64) -> f64 {
        Y4m::working_bytes(tiles, pixels)
    }

    fn open(settings: &RenderSettings, sink: &mut DynSink<'_>) -> Result<Self> {
        // The prefix keeps ffmpeg from taking a name for an option or a protocol.
        let mut target = OsString::from("file:");
        target.push(sink.draft()?.path());
        // Players want colour at half resolution, and so even sides.
        let dead = settings.palette.colors[0];
        let (opacity, pixels) = if settings.palette.is_transparent { (0, "yuva420p") } else { (1, "yuv420p") };
        // ffmpeg 9 takes the colour tags from the frames, and older ones from the options below.
        let tags = "setparams=range=tv:colorspace=smpte170m:color_primaries=bt709:color_trc=iec61966-2-1";
        let size = if C::HAS_ODD_SIDES && settings.is_figure { "iw:ih" } else { "ceil(iw/2)*2:ceil(ih/2)*2" };
        let filter = format!("pad={size}:color={dead}@{opacity}.0,scale=flags=area,format={pixels},{tags}");
        let mut command = Command::new("ffmpeg");
        // Without -xerror, it may report a full disk and still exit with 0.
        command.args("-v error -xerror -y -f yuv4mpegpipe -i pipe:0 -vf".split(' ')).arg(filter);
        command.args(["-c:v", C::CODEC, "-threads", &settings.threads.to_string()]).args(C::SETTINGS.split(' '));
        command.args("-colorspace smpte170m -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv".split(' '));
        command
            .args(["-metadata", &format!("comment={}", settings.description().replace('\0', "")), "-f", C::FORMAT])
            .arg(target);
        let mut ffmpeg = Ffmpeg::start(command)?;
        ffmpeg.feed(y4m::header(settings).as_bytes())?;
        Ok(Self { ffmpeg, container: PhantomData })
    }

    fn encode(settings: &RenderSettings, frame: &Frame) -> Result<Vec<u8>> {
        Y4m::encode(settings, frame)
    }

    fn append(&mut self, frame: Vec<u8>, _: &mut DynSink<'_>) -> Result<()> {
        self.ffmpeg.feed(&frame)
    }

    fn close(mut self, _: &RenderSettings, _: u64, _: &mut DynSink<'_>) -> Result<()> {
        self.ffmpeg.wait()
    }
}

/// A running ffmpeg, which is stopped when this is dropped.
struct Ffmpeg {
    process: Arc<SharedChild>,
    input: Option<ChildStdin>,
    /// A file, since a pipe that nobody reads would fill up and stall it.
    stderr: File,
}

impl Ffmpeg {
    fn start(mut command: Command) -> Result<Self> {
        // Ctrl-C is for us alone: ffmpeg is to finish the frames that it has been given.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut start = || -> io::Result<Self> {
            let stderr = tempfile::tempfile()?;
            let process =
                spawn_writer(command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(stderr.try_clone()?))?;
            Ok(Self { input: process.take_stdin(), process, stderr })
        };
        start().map_err(|error| Error::new(ErrorKind::Io, format!("cannot start ffmpeg: {error}")))
    }

    fn feed(&mut self, bytes: &[u8]) -> Result<()> {
        if self.input.as_mut().is_some_and(|input| input.write_all(bytes).is_ok()) {
            return Ok(());
        }
        self.wait()?;
        Err(Error::new(ErrorKind::Io, "ffmpeg stopped before the last frame"))
    }

    fn wait(&mut self) -> Result<()> {
        self.input = None;
        let status = self.process.wait()?;
        if status.success() {
            return Ok(());
        }
        let mut stderr = Vec::new();
        self.stderr.rewind()?;
        self.stderr.read_to_end(&mut stderr)?;
        Err(Error::new(ErrorKind::Io, format!("ffmpeg failed ({status}): {}", String::from_utf8_lossy(&stderr).trim())))
    }
}

impl Drop for Ffmpeg {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

//! Video. YUV4MPEG2 is written here, and ffmpeg makes MP4 and WebM from a stream of it.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::marker::PhantomData;
use std::process::{ChildStdin, Command, Stdio};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use shared_child::SharedChild;

use super::picture::{Encoder, Frame, RenderSettings};
use crate::base::files::spawn_writer;
use crate::base::{Error, ErrorKind, Result};
use crate::output::options::{OutputOptions, Transparency};
use crate::output::render::Color;
use crate::output::sink::DynSink;

/// The longest header, of a y4m stream or of one of its frames, that ffmpeg 4.2 can read.
const LONGEST_HEADER: usize = 80;

/// YUV4MPEG2: uncompressed video, with colour at full resolution so that cells stay sharp.
pub(in crate::output) struct Y4m;

impl Encoder for Y4m {
    type Packet = Vec<u8>;

    const NAME: &'static str = "y4m";
    const REPEATS_FRAMES: bool = true;

    fn working_bytes(_: f64, pixels: f64) -> f64 {
        4.0 * pixels
    }

    fn open(settings: &RenderSettings, sink: &mut DynSink<'_>) -> Result<Self> {
        sink.file()?.write_all(y4m_header(settings).as_bytes())?;
        Ok(Self)
    }

    fn encode(settings: &RenderSettings, frame: &Frame) -> Result<Vec<u8>> {
        let header = frame_header(settings, frame.number);
        let mut bytes = Vec::with_capacity(header.len() + 3 * settings.raster.width() * settings.raster.height());
        bytes.extend(header.as_bytes());
        // The planes are Y, Cb and Cr. Only a stream that is on its way to WebM can have a fourth, for the opacity.
        let planes = if settings.palette.is_transparent { 4 } else { 3 };
        for plane in 0..planes {
            let level = |(index, color): (usize, &Color)| {
                let [luma, blue, red] = to_ycbcr(*color);
                [luma, blue, red, settings.palette.opacities[index]][plane]
            };
            let levels: Vec<_> = settings.palette.colors.iter().enumerate().map(level).collect();
            let value = |color: u8| levels[usize::from(color)];
            settings.raster.pixel_rows(&frame.canvas, settings.palette.line, value, |pixels, rows| {
                (0..rows).for_each(|_| bytes.extend_from_slice(pixels));
            });
        }
        Ok(bytes)
    }

    fn append(&mut self, frame: Vec<u8>, sink: &mut DynSink<'_>) -> Result<()> {
        Ok(sink.file()?.write_all(&frame)?)
    }
}

fn y4m_header(settings: &RenderSettings) -> String {
    let fields = [hashsoup_field(settings) + &chance_fields(settings), hashsoup_field(settings), String::new()];
    fields.iter().find_map(|field| header_with(field, settings)).unwrap_or_default()
}

fn chance_fields(settings: &RenderSettings) -> String {
    let chances = settings.scene.universe.chance.iter().flat_map(|chance| chance.given());
    chances.map(|(name, chance)| format!(" X{}={chance:?}", name.to_uppercase())).collect()
}

/// A hashsoup that is too long for the stream's header goes into those of the frames, a piece into each. Chances
/// that do not fit follow in the next.
fn frame_header(settings: &RenderSettings, number: u64) -> String {
    const START: &str = "FRAME XHASHSOUP=";
    const PIECE: usize = LONGEST_HEADER - START.len() - 1;
    let is_left_out = |_: &&str| header_with(&hashsoup_field(settings), settings).is_none();
    let text = settings.scene.notes.hashsoup.as_deref().filter(is_left_out).map(percent_encoded).unwrap_or_default();
    match text.as_bytes().chunks(PIECE).nth(number as usize) {
        Some(piece) => format!("{START}{}\n", String::from_utf8_lossy(piece)),
        None if number as usize == text.len().div_ceil(PIECE)
            && !y4m_header(settings).contains(&chance_fields(settings)) =>
        {
            format!("FRAME{}\n", chance_fields(settings))
        }
        None => "FRAME\n".to_owned(),
    }
}

fn hashsoup_field(settings: &RenderSettings) -> String {
    settings.scene.notes.hashsoup.iter().map(|text| format!(" XHASHSOUP={}", percent_encoded(text))).collect()
}

/// A field of a header is ASCII without spaces, so other bytes are written as in a web address.
fn percent_encoded(text: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_graphic() && byte != b'%';
    text.bytes().map(|byte| if is_plain(byte) { char::from(byte).into() } else { format!("%{byte:02X}") }).collect()
}

/// The stream's header with a further field, or `None` if that field makes it too long.
fn header_with(field: &str, settings: &RenderSettings) -> Option<String> {
    let (width, height) = (settings.raster.width(), settings.raster.height());
    let (seconds, frames) = settings.delay_fraction(Duration::ZERO);
    let planes = if settings.palette.is_transparent { "444alpha" } else { "444" };
    let seed = settings.scene.notes.seed.map(|seed| format!(" XSEED={seed}")).unwrap_or_default();
    let header =
        |defaults| format!("YUV4MPEG2 W{width} H{height} F{frames}:{seconds} Ip C{planes}{defaults}{seed}{field}\n");
    // Readers assume square pixels and limited range anyway, so those are left unsaid if the header would be too long.
    let headers = [" A1:1 XCOLORRANGE=LIMITED", " A1:1", ""].map(header);
    let fitting = headers.into_iter().find(|header| header.len() <= LONGEST_HEADER);
    fitting.or_else(|| field.is_empty().then(|| header("")))
}

/// A colour as Y, Cb and Cr, by BT.601 in limited range. The format cannot name a standard, and readers assume this
/// one.
fn to_ycbcr(color: Color) -> [u8; 3] {
    let [red, _, blue] = color.0.map(|channel| f32::from(channel) / 255.0);
    let luma = color.luma();
    [16.0 + 219.0 * luma, 128.0 + 224.0 * (blue - luma) / 1.772, 128.0 + 224.0 * (red - luma) / 1.402]
        .map(|level| level.round() as u8)
}

/// A kind of video file, in ffmpeg's words.
pub(in crate::output) trait Container: Send + 'static {
    const FORMAT: &'static str;
    const CODEC: &'static str;
    const SETTINGS: &'static str;
    const THREADS_PER_CORE: f64 = 1.0;
    const TRANSPARENCY: Transparency = Transparency::None;
    /// Whether players take an odd width or height.
    const HAS_ODD_SIDES: bool = false;
}

pub(in crate::output) struct Mp4;

impl Container for Mp4 {
    const FORMAT: &'static str = "mp4";
    const CODEC: &'static str = "libx264";
    const SETTINGS: &'static str = "-preset veryfast -tune animation -bf 3 -crf 18 -movflags +faststart";
    /// Its threads often wait for each other's frames, so this is x264's own default.
    const THREADS_PER_CORE: f64 = 1.5;
}

pub(in crate::output) struct Webm;

impl Container for Webm {
    const FORMAT: &'static str = "webm";
    const CODEC: &'static str = "libvpx-vp9";
    const TRANSPARENCY: Transparency = Transparency::Graded;
    const HAS_ODD_SIDES: bool = true;
    const SETTINGS: &'static str = "-deadline realtime -cpu-used 7 -tune-content screen -row-mt 1 -crf 24 -b:v 0";
}

/// A video in the container `C`. Its frames are piped to ffmpeg, which writes the draft of the file itself.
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
    /// ffmpeg limits the area of a frame. It takes this many pixels in both directions at once.
    const LONGEST_SIDE: u64 = 16_000;
    const TRANSPARENCY: Transparency = C::TRANSPARENCY;
    const REPEATS_FRAMES: bool = true;

    fn adapt(options: OutputOptions) -> Result<OutputOptions> {
        if let Some((width, height)) = options.figure.size
            && !C::HAS_ODD_SIDES
            && (width % 2 == 1 || height % 2 == 1)
        {
            return Err(Error::usage(format!("{} needs an even width and height, not {width}x{height}", C::FORMAT)));
        }
        Ok(options)
    }

    fn working_bytes(tiles: f64, pixels: f64) -> f64 {
        Y4m::working_bytes(tiles, pixels)
    }

    fn open(settings: &RenderSettings, sink: &mut DynSink<'_>) -> Result<Self> {
        // The prefix keeps ffmpeg from taking a name for an option or a protocol.
        let mut target = OsString::from("file:");
        target.push(sink.draft()?.share()?);
        let dead = settings.palette.colors[0];
        let (opacity, pixels) = if settings.palette.is_transparent { (0, "yuva420p") } else { (1, "yuv420p") };
        // ffmpeg 9 takes the colour tags from the frames, and older ones from the options below.
        let tags = "setparams=range=tv:colorspace=smpte170m:color_primaries=bt709:color_trc=iec61966-2-1";
        // Players want colour at half resolution, so an odd side is padded with dead space to make it even. A figure
        // keeps its exact size where the container allows that.
        let size = if C::HAS_ODD_SIDES && settings.is_figure { "iw:ih" } else { "ceil(iw/2)*2:ceil(ih/2)*2" };
        let filter = format!("pad={size}:color={dead}@{opacity}.0,scale=flags=area,format={pixels},{tags}");
        let mut command = Command::new("ffmpeg");
        // Without -xerror, ffmpeg may report a full disk and still exit with 0.
        command.args("-v error -xerror -y -f yuv4mpegpipe -i pipe:0 -vf".split(' ')).arg(filter);
        let threads = (settings.threads as f64 * C::THREADS_PER_CORE) as usize;
        command.args(["-c:v", C::CODEC, "-threads", &threads.to_string()]).args(C::SETTINGS.split(' '));
        command.args("-colorspace smpte170m -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv".split(' '));
        command
            .args([
                "-metadata",
                &format!("comment={}", settings.scene.description().replace('\0', "")),
                "-f",
                C::FORMAT,
            ])
            .arg(target);
        let mut ffmpeg = Ffmpeg::start(command)?;
        ffmpeg.feed(y4m_header(settings).as_bytes())?;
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
    /// Where ffmpeg's messages go. It is a file, since a pipe that nobody reads would fill up and stall ffmpeg.
    stderr: File,
}

impl Ffmpeg {
    fn start(mut command: Command) -> Result<Self> {
        // In a process group of its own, ffmpeg does not get Ctrl-C, and so finishes the frames that it has been given.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        #[cfg(windows)]
        {
            const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
            std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NEW_PROCESS_GROUP);
        }
        let mut start = || -> io::Result<Self> {
            let stderr = tempfile::tempfile()?;
            let process =
                spawn_writer(command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(stderr.try_clone()?))?;
            let input = process.take_stdin();
            // A frame has megabytes, and the two programs take turns whenever the pipe is full. This is the largest
            // size that Linux allows by default. Where it is refused, the usual size is only slower.
            #[cfg(target_os = "linux")]
            input.iter().for_each(|pipe| _ = rustix::pipe::fcntl_setpipe_size(pipe, 1 << 20));
            Ok(Self { input, process, stderr })
        };
        start().map_err(|error| Error::new(ErrorKind::Io, format!("cannot start ffmpeg: {error}")))
    }

    fn feed(&mut self, bytes: &[u8]) -> Result<()> {
        if self.input.as_mut().is_some_and(|input| input.write_all(bytes).is_ok()) {
            return Ok(());
        }
        // ffmpeg has closed its input. If it failed, its own message is the better error.
        self.wait()?;
        Err(Error::new(ErrorKind::Io, "ffmpeg stopped before the last frame"))
    }

    /// Ends the input, and waits for ffmpeg to finish the file.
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

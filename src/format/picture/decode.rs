//! From a picture file to its pixels.

use std::io::Cursor;

use image::metadata::Orientation;
use image::{ColorType, DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits};

use crate::base::text::one_line;
use crate::base::{Budget, Error, Reservation, Result};
use crate::format::common::reader::{MAX_FILE_BYTES, too_large};

const MAX_PIXELS: u64 = 1 << 28;

/// The width and height of a PNM file are looked for in this many bytes.
const PNM_HEADER_BYTES: usize = 4000;

/// The format of a picture that begins with these bytes.
///
/// The title of a text may begin with `BM` or `P2` too, so those two signatures are not enough by themselves.
pub(super) fn detect(bytes: &[u8]) -> Option<ImageFormat> {
    match bytes {
        [0x89, b'P', b'N', b'G', ..] => Some(ImageFormat::Png),
        [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..] => Some(ImageFormat::Gif),
        [0xff, 0xd8, 0xff, ..] => Some(ImageFormat::Jpeg),
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Some(ImageFormat::WebP),
        // These are the high bytes of the header's length, and no text has NULs.
        [b'B', b'M', ..] if bytes.get(15..18) == Some(&[0; 3]) => Some(ImageFormat::Bmp),
        [b'P', b'1'..=b'6', space, rest @ ..] if space.is_ascii_whitespace() && begins_with_size(rest) => {
            Some(ImageFormat::Pnm)
        }
        _ => None,
    }
}

/// Whether the first two words, apart from comments, are numbers.
fn begins_with_size(header: &[u8]) -> bool {
    let lines = header[..header.len().min(PNM_HEADER_BYTES)].split(|byte| b"\r\n".contains(byte));
    let uncommented = lines.filter_map(|line| line.split(|&byte| byte == b'#').next());
    let words = uncommented.flat_map(|line| line.split(u8::is_ascii_whitespace)).filter(|word| !word.is_empty());
    words.take(2).filter(|word| word.iter().all(u8::is_ascii_digit)).count() == 2
}

pub(super) fn check_size(width: u64, height: u64) -> Result<()> {
    if (1..=MAX_PIXELS).contains(&width.saturating_mul(height)) {
        return Ok(());
    }
    Err(Error::limit(format!("the picture is {width}x{height}, but the limit is 1 to 2^{} pixels", MAX_PIXELS.ilog2())))
}

/// A pixel's channels as one number, with the first channel in the lowest bits. Every fully transparent pixel is 0.
pub(super) type Pixel = u64;

pub(super) struct Picture {
    image: DynamicImage,
    channels: Channels,
    _memory: Reservation,
}

/// What a pixel is made of. It is read for every pixel, and asking the image would be a call each time.
#[derive(Clone, Copy)]
struct Channels {
    count: u32,
    bits_each: u32,
    has_color: bool,
    has_alpha: bool,
}

impl Channels {
    fn of(kind: ColorType) -> Self {
        let count = u32::from(kind.channel_count());
        let bits_each = u32::from(kind.bits_per_pixel()) / count;
        Self { count, bits_each, has_color: kind.has_color(), has_alpha: kind.has_alpha() }
    }
}

impl Picture {
    pub fn decode(bytes: &[u8], format: ImageFormat) -> Result<Self> {
        let failure = |error: ImageError| match error {
            ImageError::Limits(_) => too_large("the decoded picture is"),
            error => Error::input(format!("the picture is damaged or cut short ({})", one_line(&error))),
        };
        let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
        let mut limits = Limits::default();
        limits.max_alloc = Some(MAX_FILE_BYTES as u64);
        reader.limits(limits);
        let mut decoder = reader.into_decoder().map_err(failure)?;
        check_size(decoder.dimensions().0.into(), decoder.dimensions().1.into())?;
        let size = decoder.total_bytes();
        if size > MAX_FILE_BYTES as u64 {
            return Err(too_large("the decoded picture is"));
        }
        // A camera's formats say which way is up. Decoding and turning them takes up to two more copies for a moment.
        let is_camera = matches!(format, ImageFormat::Jpeg | ImageFormat::WebP);
        let orientation = decoder.orientation().ok().filter(|_| is_camera).unwrap_or(Orientation::NoTransforms);
        let mut memory = Budget::process().reserve(size as f64 * if is_camera { 3.0 } else { 1.0 })?;
        let mut image = DynamicImage::from_decoder(decoder).map_err(failure)?;
        image.apply_orientation(orientation);
        memory.resize(size as f64)?;
        Ok(Self { channels: Channels::of(image.color()), image, _memory: memory })
    }

    pub fn size(&self) -> (u32, u32) {
        (self.image.width(), self.image.height())
    }

    /// The pixels in reading order.
    pub fn colors(&self) -> impl Iterator<Item = Pixel> + '_ {
        let Channels { count, bits_each, has_alpha, .. } = self.channels;
        let opacity_shift = if has_alpha { (count - 1) * bits_each } else { 0 };
        self.image.as_bytes().chunks_exact((count * bits_each / 8) as usize).map(move |pixel| {
            let color = pixel.iter().rfold(0, |color, &byte| color << 8 | u64::from(byte));
            if color >> opacity_shift == 0 { 0 } else { color }
        })
    }

    /// Red, green and blue, as the colour looks on white.
    pub fn rgb(&self, color: Pixel) -> [u8; 3] {
        let Channels { count, bits_each, has_color, has_alpha } = self.channels;
        // Of a channel of 16 bits, the high 8 are taken.
        let channel = |number: u32| u32::from((color >> ((number + 1) * bits_each - 8)) as u8);
        let opacity = if has_alpha { channel(count - 1) } else { 255 };
        let channels = if has_color { [0, 1, 2] } else { [0; 3] };
        channels.map(|number| (255 - (255 - channel(number)) * opacity / 255) as u8)
    }

    /// The luma of the stored values, by BT.601.
    pub fn grey(&self, color: Pixel) -> u8 {
        let [red, green, blue] = self.rgb(color).map(u32::from);
        ((299 * red + 587 * green + 114 * blue + 500) / 1000) as u8
    }
}

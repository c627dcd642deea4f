//! From a picture file to its pixels.

use std::io::Cursor;

use image::metadata::Orientation;
use image::{ColorType, DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits};

use crate::base::text::one_line;
use crate::base::{Budget, Error, Reservation, Result};
use crate::format::common::reader::{MAX_FILE_BYTES, too_large, truncated};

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

/// Whether the pixels of a JPEG are followed by its end marker. The decoder would fill in missing ones with grey.
fn has_end_marker(jpeg: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xda;
    // The segments before the pixels are skipped, since one of them may hold a thumbnail with an end marker of its own.
    let mut rest = &jpeg[2..];
    while let [0xff, marker, high, low, ..] = *rest
        && marker != START_OF_SCAN
    {
        let length = if marker == 0xff { 1 } else { 2 + usize::from(u16::from_be_bytes([high, low])) };
        rest = rest.get(length..).unwrap_or_default();
    }
    rest.windows(2).any(|pair| pair == [0xff, 0xd9])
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
        if format == ImageFormat::Jpeg && !has_end_marker(bytes) {
            return Err(truncated("the JPEG picture is cut short; fetch it again"));
        }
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
        // Decoding a lossy format takes up to two more copies for a moment, and turning a picture upright takes one.
        let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
        let is_copied =
            matches!(format, ImageFormat::Jpeg | ImageFormat::WebP) || orientation != Orientation::NoTransforms;
        let mut memory = Budget::process().reserve(size as f64 * if is_copied { 3.0 } else { 1.0 })?;
        let mut image = DynamicImage::from_decoder(decoder).map_err(failure)?;
        image.apply_orientation(orientation);
        memory.resize(size as f64)?;
        Ok(Self { channels: Channels::of(image.color()), image, _memory: memory })
    }

    pub fn size(&self) -> (u32, u32) {
        (self.image.width(), self.image.height())
    }

    fn pixel_bytes(&self) -> usize {
        (self.channels.count * self.channels.bits_each / 8) as usize
    }

    fn color_of(&self, pixel: &[u8]) -> Pixel {
        let Channels { count, bits_each, has_alpha, .. } = self.channels;
        let opacity_shift = if has_alpha { (count - 1) * bits_each } else { 0 };
        let color = pixel.iter().rfold(0, |color, &byte| color << 8 | u64::from(byte));
        if color >> opacity_shift == 0 { 0 } else { color }
    }

    /// The pixels in reading order.
    pub fn colors(&self) -> impl Iterator<Item = Pixel> + '_ {
        self.image.as_bytes().chunks_exact(self.pixel_bytes()).map(|pixel| self.color_of(pixel))
    }

    pub fn color_at(&self, x: usize, y: usize) -> Pixel {
        let bytes = self.pixel_bytes();
        self.color_of(&self.image.as_bytes()[(y * self.image.width() as usize + x) * bytes..][..bytes])
    }

    /// The pixels of the first and last rows and columns.
    pub fn border(&self) -> impl Iterator<Item = Pixel> + '_ {
        let (width, height) = (self.image.width() as usize, self.image.height() as usize);
        let rows = (0..width).flat_map(move |x| [(x, 0), (x, height - 1)]);
        let columns = (1..height - 1).flat_map(move |y| [(0, y), (width - 1, y)]);
        rows.chain(columns).map(|(x, y)| self.color_at(x, y))
    }

    /// Red, green and blue, as the colour looks on white, and then its opacity.
    pub fn rgba(&self, color: Pixel) -> [u8; 4] {
        let Channels { count, bits_each, has_color, has_alpha } = self.channels;
        // Of a channel of 16 bits, the high 8 are taken.
        let channel = |number: u32| u32::from((color >> ((number + 1) * bits_each - 8)) as u8);
        let opacity = if has_alpha { channel(count - 1) } else { 255 };
        let channels = if has_color { [0, 1, 2] } else { [0; 3] };
        let [red, green, blue] = channels.map(|number| (255 - (255 - channel(number)) * opacity / 255) as u8);
        [red, green, blue, opacity as u8]
    }

    pub fn rgb(&self, color: Pixel) -> [u8; 3] {
        let [rgb @ .., _] = self.rgba(color);
        rgb
    }

    /// The luma of the stored values, by BT.601.
    pub fn grey(&self, color: Pixel) -> u8 {
        let [red, green, blue] = self.rgb(color).map(u32::from);
        ((299 * red + 587 * green + 114 * blue + 500) / 1000) as u8
    }
}

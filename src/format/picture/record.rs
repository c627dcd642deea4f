//! What a picture that `life` writes says about itself, so that it can be read back.
//!
//! The record is a line of JSON, in a text chunk of a PNG or a comment of a GIF. It either has all that a pattern file
//! has beside the cells, or says why the cells cannot be had from the picture.

use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

use super::decode::Picture;
use crate::base::geometry::Point;
use crate::base::text::one_line;
use crate::base::{Budget, Cause, Error, Result};
use crate::format::common::metadata::Metadata;
use crate::format::common::number;
use crate::pattern::store::{CellRun, RunList};
use crate::rule::State;

/// The record's text begins with this.
const MARK: &str = "life record ";

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum PictureRecord {
    Whole(WholePicture),
    /// What the picture has that keeps its cells from being read, such as `trails`.
    Has(String),
}

/// A picture in which each cell is a square of one colour, and every cell is in sight.
#[derive(Serialize, Deserialize)]
pub(crate) struct WholePicture {
    /// The rule with the board's suffix.
    pub rule: String,
    /// The rule's table, if it came with the pattern and so has no file.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub table: Vec<String>,
    /// The place of the top left cell as `x,y`. It and the generation are text, since they may have any size.
    pub corner: String,
    pub generation: String,
    /// The columns and the rows.
    pub size: [u32; 2],
    /// The pixels along a cell's side.
    pub scale: u32,
    /// Whether each cell's last column and row of pixels are a line.
    pub grid: bool,
    pub states: u16,
    /// The colour of each state, as `0xRRGGBB`. Further colours, such as those of ages, stand for the last state.
    pub colors: Vec<u32>,
}

impl PictureRecord {
    pub(crate) fn text(&self) -> String {
        format!("{MARK}{}", serde_json::to_string(self).unwrap_or_default())
    }

    pub(super) fn find(file: &[u8]) -> Option<Self> {
        let texts = if file.starts_with(b"GIF") { gif_comments(file) } else { png_texts(file) };
        texts.iter().find_map(|text| serde_json::from_slice(text.strip_prefix(MARK.as_bytes())?).ok())
    }
}

/// The error for a picture of `life`'s own that has `what` in it.
pub(super) fn not_whole(what: &str) -> Error {
    let what: String = one_line(&what).chars().take(80).collect();
    let message = format!("life drew this picture with {what}, so its cells cannot all be read back");
    Error::input(message).because(Cause::AmbiguousPicture)
}

/// The uncompressed international texts of a PNG, without their keywords.
fn png_texts(file: &[u8]) -> Vec<Vec<u8>> {
    const SIGNATURE_BYTES: usize = 8;
    const CHECKSUM_BYTES: usize = 4;
    let mut texts = Vec::new();
    let mut rest = file.get(SIGNATURE_BYTES..).unwrap_or_default();
    while let Some((&[a, b, c, d, kind @ ..], after)) = rest.split_first_chunk::<8>()
        && let Some((data, after)) = after.split_at_checked(u32::from_be_bytes([a, b, c, d]) as usize)
        && &kind != b"IDAT"
    {
        if &kind == b"iTXt" {
            texts.extend(data.rsplit(|byte| *byte == 0).next().map(<[u8]>::to_vec));
        }
        rest = after.get(CHECKSUM_BYTES..).unwrap_or_default();
    }
    texts
}

/// The comments before the first frame of a GIF.
fn gif_comments(file: &[u8]) -> Vec<Vec<u8>> {
    const HEADER_BYTES: usize = 13;
    const EXTENSION: u8 = 0x21;
    const COMMENT: u8 = 0xfe;
    let flags = file.get(10).copied().unwrap_or(0);
    let palette_bytes = if flags & 0x80 == 0 { 0 } else { 6 << (flags & 7) };
    let mut comments = Vec::new();
    let mut rest = file.get(HEADER_BYTES + palette_bytes..).unwrap_or_default();
    while let [EXTENSION, label, blocks @ ..] = rest {
        let mut text = Vec::new();
        rest = blocks;
        while let Some((&length, after)) = rest.split_first() {
            let (block, after) = after.split_at(after.len().min(length.into()));
            text.extend_from_slice(block);
            rest = after;
            if length == 0 {
                break;
            }
        }
        comments.extend((*label == COMMENT && text.starts_with(MARK.as_bytes())).then_some(text));
    }
    comments
}

impl WholePicture {
    /// The cells, or `None` if another program has resized or recoloured the picture and left the record in it.
    pub(super) fn read(self, picture: &Picture, metadata: &mut Metadata) -> Result<Option<RunList>> {
        let (width, height) = picture.size();
        if self.size.map(|cells| cells.checked_mul(self.scale)) != [Some(width), Some(height)] {
            return Ok(None);
        }
        let Some(mut runs) = self.cells(picture)? else { return Ok(None) };
        runs.origin = number::position(&self.corner)?;
        metadata.corner = Some(runs.origin.clone());
        metadata.generation = number::generation(&self.generation)?;
        metadata.set_rule(&self.rule, 1)?;
        metadata.set_board(self.size[0].into(), self.size[1].into());
        self.table.iter().for_each(|line| metadata.add_note(line));
        Ok(Some(runs))
    }

    fn cells(&self, picture: &Picture) -> Result<Option<RunList>> {
        let last_state = self.states.clamp(2, 256) - 1;
        let states: HashMap<u32, State> = self
            .colors
            .iter()
            .zip(0..)
            .map(|(color, index)| (*color, last_state.min(index) as State))
            .take(256)
            .collect();
        let state_of = |color| match picture.rgba(color) {
            [.., 0] => Some(0),
            [red, green, blue, _] => states.get(&u32::from_be_bytes([0, red, green, blue])).copied(),
        };
        let scale = self.scale as usize;
        let painted = scale - usize::from(self.grid && scale > 1);
        let mut runs = RunList::new(&Budget::process());
        let mut known = None;
        for y in 0..self.size[1] as usize {
            for x in 0..self.size[0] as usize {
                let color = picture.color_at(x * scale, y * scale);
                // The far corner of the square shows whether the picture was moved or painted over by pixels.
                if painted > 1 && picture.color_at(x * scale + painted - 1, y * scale + painted - 1) != color {
                    return Ok(None);
                }
                known = known.filter(|(before, _)| *before == color).or_else(|| Some((color, state_of(color)?)));
                match known {
                    None => return Ok(None),
                    Some((_, 0)) => {}
                    Some((_, state)) => runs.push(CellRun::cell(Point::new(x as i64, y as i64), state))?,
                }
            }
        }
        Ok(Some(runs))
    }
}

//! Where fonts come from: the program itself, a file, or the system.

use std::borrow::Cow;
use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use fontdb::{Database, FaceInfo, Stretch, Style, Weight};
use rustybuzz::ttf_parser::{Face, name_id};

use crate::base::{Error, Result};

/// The largest collections of Chinese, Japanese and Korean fonts have about half as many bytes.
const MAX_FILE_BYTES: u64 = 256 << 20;

/// A TrueType or OpenType font for the text in pictures. Clones share its data.
///
/// ```no_run
/// let font = life::Font::open("NotoSerif-Regular.ttf")?;
/// let options = life::OutputOptions::default().with_label("{name}").with_font(font);
/// # Ok::<(), life::Error>(())
/// ```
#[derive(Clone)]
pub struct Font(Arc<FontData>);

struct FontData {
    bytes: Cow<'static, [u8]>,
    /// Which font is meant, if the bytes are a collection.
    index: u32,
    family: String,
    /// The file, if it is one that the user has named.
    path: Option<PathBuf>,
}

impl Font {
    /// Reads a `.ttf` or `.otf` file, or the first font of a `.ttc`.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, or is no font with outlines.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(MAX_FILE_BYTES).read_to_end(&mut bytes))
            .map_err(|error| Error::io(error.kind(), format!("cannot read {}: {error}", path.display())))?;
        Self::parse(bytes.into(), 0, Some(path.to_owned())).ok_or_else(|| {
            Error::input("this is no TrueType or OpenType font with outlines, of at most 256 MiB")
                .in_file(path.display())
        })
    }

    /// DejaVu Sans, which has Latin, Greek, Cyrillic, Hebrew, Arabic, arrows and most signs.
    pub(super) fn built_in() -> Self {
        Self::parse(dejavu::sans::regular().into(), 0, None).expect("the built-in font is sound")
    }

    /// The plainest of the system's fonts that has this character. The first call lists them all, which takes a moment.
    pub(super) fn of_system_with(character: char) -> Option<Self> {
        static SYSTEM: OnceLock<Database> = OnceLock::new();
        let system = SYSTEM.get_or_init(|| {
            let mut fonts = Database::new();
            fonts.load_system_fonts();
            fonts
        });
        let mut faces = Vec::from_iter(system.faces());
        faces.sort_by_key(|face| (oddness(face), &face.post_script_name));
        faces.into_iter().find_map(|face| {
            system.with_face_data(face.id, |bytes, index| {
                let has_it = Face::parse(bytes, index).is_ok_and(|face| has_outline_for(&face, character));
                has_it.then(|| Self::parse(bytes.to_vec().into(), index, None)).flatten()
            })?
        })
    }

    fn parse(bytes: Cow<'static, [u8]>, index: u32, path: Option<PathBuf>) -> Option<Self> {
        let face = Face::parse(&bytes, index).ok()?;
        let tables = face.tables();
        let has_outlines = tables.glyf.is_some() || tables.cff.is_some() || tables.cff2.is_some();
        let mut names = face.names().into_iter().filter(|name| name.name_id == name_id::FAMILY);
        let family = names.find_map(|name| name.to_string()).unwrap_or_default();
        (has_outlines && tables.cmap.is_some()).then(|| Self(Arc::new(FontData { bytes, index, family, path })))
    }

    /// The font's tables. Finding them is cheap, since each is read only when it is used.
    pub(in crate::output) fn face(&self) -> Face<'_> {
        Face::parse(&self.0.bytes, self.0.index).expect("the font was parsed when it was opened")
    }

    pub(super) fn has(&self, character: char) -> bool {
        has_outline_for(&self.face(), character)
    }

    pub(in crate::output) fn bytes(&self) -> &[u8] {
        &self.0.bytes
    }

    pub(in crate::output) fn index(&self) -> u32 {
        self.0.index
    }

    pub(in crate::output) fn family(&self) -> &str {
        &self.0.family
    }

    /// The file that the font was opened from, unless it is built in or the system's.
    pub(crate) fn path(&self) -> Option<&Path> {
        self.0.path.as_deref()
    }

    /// Whether the other is a clone of this one.
    pub(in crate::output) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for Font {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Font").field(&self.family()).finish()
    }
}

/// A font of coloured pictures knows its emoji, but has no outlines for them. Spaces and joiners need none.
fn has_outline_for(face: &Face<'_>, character: char) -> bool {
    face.glyph_index(character).is_some_and(|glyph| {
        character.is_whitespace()
            || face.glyph_hor_advance(glyph) == Some(0)
            || face.glyph_bounding_box(glyph).is_some()
    })
}

/// Ranks a font by how far it is from the look of the built-in one: upright, of normal weight, and without serifs.
fn oddness(face: &FaceInfo) -> (bool, u16, bool, bool, bool) {
    let name = &face.post_script_name;
    (
        face.style != Style::Normal || face.stretch != Stretch::Normal,
        face.weight.0.abs_diff(Weight::NORMAL.0),
        !name.contains("Sans") && !name.contains("Gothic"),
        face.monospaced,
        // A collection lists its fonts for each region, and the first is the default.
        face.index != 0,
    )
}

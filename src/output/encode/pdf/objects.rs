//! The numbered objects that a PDF file consists of.

use std::io::Write;

use flate2::Compression;
use flate2::write::ZlibEncoder;
use pdf_writer::{Filter, Name, Pdf, Ref};

use crate::base::Result;

pub(super) struct Objects {
    pub pdf: Pdf,
    next: Ref,
}

impl Objects {
    pub fn new() -> Self {
        Self { pdf: Pdf::new(), next: Ref::new(1) }
    }

    pub fn next_id(&mut self) -> Ref {
        self.next.bump()
    }

    /// Adds a compressed stream.
    pub fn stream(&mut self, bytes: &[u8], subtype: Option<&[u8]>) -> Result<Ref> {
        let mut packer = ZlibEncoder::new(Vec::new(), Compression::default());
        packer.write_all(bytes)?;
        let packed = packer.finish()?;
        let id = self.next_id();
        let mut stream = self.pdf.stream(id, &packed);
        stream.filter(Filter::FlateDecode);
        if let Some(subtype) = subtype {
            stream.pair(Name(b"Subtype"), Name(subtype));
        }
        Ok(id)
    }
}

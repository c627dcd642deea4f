//! The line that tells a user what an output has written.

use std::time::Duration;

use super::sink::DynSink;
use crate::base::budget::describe_bytes;
use crate::base::{Count, Notice};

/// What a finished output holds.
pub(super) struct Contents {
    /// The width and height in pixels, if it is a picture.
    pub size: Option<(usize, usize)>,
    pub last_generation: Count,
    /// The frames and how long they play, if it is an animation.
    pub frames: Option<(u64, Duration)>,
}

/// A note such as `wrote a.gif (512x512, 1.2 MiB): 101 frames, 10.1 s`. Numbered files share one, and a stream or a device
/// gets none.
pub(super) fn report(sink: &DynSink<'_>, contents: &Contents) -> Option<Notice> {
    let files = sink.committed_files();
    let first = sink.path(0).filter(|path| files > 0 && path.is_file())?;
    let bytes: u64 = (0..files).filter_map(|number| sink.path(number)?.metadata().ok()).map(|file| file.len()).sum();
    let names = match files {
        1 => first.display().to_string(),
        _ => format!("{} to {}", first.display(), sink.path(files - 1)?.display()),
    };
    let pixels = contents.size.map(|(width, height)| format!("{width}x{height}, ")).unwrap_or_default();
    let time = match contents.frames {
        _ if files > 1 => format!("{files} frames"),
        Some((1, length)) => format!("1 frame, {:.1} s", length.as_secs_f64()),
        Some((frames, length)) => format!("{frames} frames, {:.1} s", length.as_secs_f64()),
        None => format!("generation {}", contents.last_generation),
    };
    Some(Notice::note(format_args!("wrote {names} ({pixels}{}): {time}", describe_bytes(bytes as f64))))
}

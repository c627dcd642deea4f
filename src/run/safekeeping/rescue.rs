//! Saving a state that has turned out to be too large for the pattern file it was meant for.

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

use crate::base::files::{Carrier, OutputFile, free_name, with_suffix};
use crate::base::{Error, Result};
use crate::format::PatternFormat;
use crate::output::{Output, write_pattern};
use crate::simulation::Snapshot;

/// Says whether the last state of a run that has failed with `error` is in some file. If no output holds it because a
/// pattern file was past its format's limit, it goes into a macrocell file beside that one, and the error says so.
/// A `carrier` takes that file to where it has taken the outputs.
pub(in crate::run) fn rescue(
    state: &Snapshot<'_>,
    outputs: &[&Output],
    carrier: Option<&dyn Carrier>,
    error: &mut Error,
) -> bool {
    if outputs.iter().any(|output| output.holds_state()) {
        return true;
    }
    let Some(too_small) =
        outputs.iter().filter(|output| output.is_past_limit()).find_map(|output| output.first_plain_file())
    else {
        return false;
    };
    let path = match carrier {
        // The folder is on another machine, where no free name can be looked for. A random one is as safe.
        Some(_) => too_small.with_extension(format!("{:016x}.mc", RandomState::new().hash_one(&too_small))),
        None => free_name_beside(&too_small),
    };
    let saved = save(state, &path, carrier);
    *error = match &saved {
        Ok(()) => error.clone().suffixed(format_args!("the state is saved in {}", path.display())),
        Err(failure) => error.clone().and(failure.clone().in_file(path.display())),
    };
    saved.is_ok()
}

fn save(state: &Snapshot<'_>, path: &Path, carrier: Option<&dyn Carrier>) -> Result<()> {
    let mut file = match carrier {
        Some(carrier) => OutputFile::Carried(carrier.create(path)),
        None => OutputFile::create(path)?,
    };
    write_pattern(state, PatternFormat::Macrocell, file.writer())?;
    Ok(file.commit(true)?)
}

/// For `a.rle` or `a.rle.gz`, the first of `a.mc`, `a.2.mc`, `a.3.mc` and so on that nothing has as its name.
fn free_name_beside(output: &Path) -> PathBuf {
    let is_gzipped = output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"));
    let output = if is_gzipped { output.with_extension("") } else { output.to_owned() };
    free_name(|number| with_suffix(&output.with_extension(""), &format!("{number}.mc")))
}

//! numpy's arrays.

use life::{Cause, Pattern, ReadAs, ReadOptions};

use crate::{DAMAGED, OVER_A_LIMIT, TRUNCATED, drawing, read, refused, warned};

const GLIDER: &str = ".O./..O/OOO";
const CELLS: [u8; 9] = [0, 1, 0, 0, 0, 1, 1, 1, 1];

fn with_header(header: &str, items: &[u8]) -> Vec<u8> {
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), items].concat()
}

fn npy(kind: &str, is_fortran: &str, shape: &str, items: &[u8]) -> Vec<u8> {
    with_header(&format!("{{'descr': '{kind}', 'fortran_order': {is_fortran}, 'shape': ({shape}), }}  \n"), items)
}

#[test]
fn arrays_of_any_type_and_order() {
    for file in [
        npy("|b1", "False", "3, 3", &CELLS),
        npy("|b1", "False", "3, 3", &CELLS.map(|cell| cell * 255)),
        npy("|u1", "False", "3L, 3L", &CELLS),
        npy("|u1", "True", "3, 3", &[0, 0, 1, 1, 0, 1, 0, 1, 1]),
        npy(">i4", "False", "3, 3", CELLS.map(|cell| i32::from(cell).to_be_bytes()).as_flattened()),
        npy("<u8", "False", "3, 3", CELLS.map(|cell| u64::from(cell).to_le_bytes()).as_flattened()),
        npy("<f2", "False", "3, 3", CELLS.map(|cell| (0x3c00 * u16::from(cell)).to_le_bytes()).as_flattened()),
        npy("|u1", "False", "3, 3", &CELLS.map(|cell| cell * 255)),
        npy("|b1", "False", "3, 3, 1", &CELLS),
        npy("|i1", "False", "3, 3, 3", CELLS.map(|cell| [cell; 3]).as_flattened()),
        npy("|u1", "False", "1, 1, 3, 3", &CELLS),
        npy("|u1", "False", "1, 3, 3, 1", &CELLS),
        npy("|u1", "False", "5, 2", &[1, 0, 2, 1, 0, 2, 1, 2, 2, 2]),
        npy("<f4", "False", "3, 3", CELLS.map(|cell| f32::from(cell).to_le_bytes()).as_flattened()),
        npy("<f8", "False", "3, 3", CELLS.map(|cell| f64::from(cell).to_le_bytes()).as_flattened()),
    ] {
        assert_eq!(drawing(&read(file)), GLIDER);
    }
    assert_eq!(drawing(&read(npy("|u1", "False", "3,", &[1, 0, 2]))), "O.2");
}

#[test]
fn of_several_frames_the_last_is_read() {
    let by_columns = [0, 0, 1, 1, 0, 1, 0, 1, 1].map(|cell| [1, cell]);
    for file in [
        npy("|u1", "False", "2, 3, 3", &[[1; 9], CELLS].concat()),
        npy("|u1", "True", "2, 3, 3", by_columns.as_flattened()),
    ] {
        let pattern = read(file);
        assert_eq!(drawing(&pattern), GLIDER);
        warned(&pattern, None, &[" 2 "]);
    }
}

#[test]
fn a_channel_that_could_be_a_narrow_board_of_our_own_is_refused() {
    let header = format!("{:117}\n", "{'descr': '|u1', 'fortran_order': False, 'shape': (3, 3, 1), }");
    let file = with_header(&header, &CELLS);
    let error = Pattern::from_bytes(&file).unwrap_err();
    assert!(
        error.cause() == Some(&Cause::NumbersMayBeCells { format: "matrix" }) && error.to_string().contains("3, 3, 1")
    );
    let frames = Pattern::from_bytes_with(&file, &ReadOptions::default().with_format(ReadAs::Matrix)).unwrap();
    assert_eq!(drawing(&frames), "O/O/O");
}

#[test]
fn what_is_no_board_is_refused() {
    refused(npy("|i1", "False", "1, 3", &[0, 255, 0]), DAMAGED, None, &["row 0", "column 1"]);
    refused(npy("<f4", "False", "1, 1", &0.5_f32.to_le_bytes()), DAMAGED, None, &["row 0", "column 0"]);
    refused(npy("<U1", "False", "1, 1", &[0; 4]), DAMAGED, None, &["<U1"]);
    refused(npy("|O", "False", "1, 1", &[0; 8]), DAMAGED, None, &["|O"]);
    refused(npy("|u1", "False", "2, 2, 1, 2", &[0; 8]), DAMAGED, None, &["2, 2, 1, 2"]);
    refused(npy("|u1", "False", "0, 3", &[]), DAMAGED, None, &[]);
}

#[test]
fn a_file_that_is_cut_short_anywhere_is_refused() {
    let whole = npy("|u1", "False", "3, 3", &CELLS);
    for length in b"\x93NUMPY".len()..whole.len() {
        refused(&whole[..length], TRUNCATED, None, &[]);
    }
}

#[test]
fn a_header_cannot_take_memory_or_time() {
    refused(b"\x93NUMPY\x02\x00\xff\xff\xff\xff{", TRUNCATED, None, &[]);
    refused(npy("|u1", "False", "99999, 99999", &CELLS), TRUNCATED, None, &[]);
    refused(npy("|u1", "False", "99999999999, 99999999999", &CELLS), TRUNCATED, None, &[]);
    refused(npy("|u1", "False", "4294967296, 4294967296, 0", &CELLS), TRUNCATED, None, &[]);
    refused(npy("|u1", "False", "0x100000000, 0x100000000", &CELLS), DAMAGED, None, &[]);
    refused(npy("|u1", "False", &"(".repeat(5000), &CELLS), DAMAGED, None, &[]);
    refused(with_header(&" ".repeat(60_000), &CELLS), OVER_A_LIMIT, None, &["10000"]);
    for kind in ["é", "\\xe9", ""] {
        refused(npy(kind, "False", "3, 3", &CELLS), DAMAGED, None, &[]);
    }
}

#[test]
fn no_changed_byte_makes_the_reader_panic() {
    let whole = npy("<u2", "False", "2, 2", &[1, 0, 0, 0, 0, 0, 1, 0]);
    for at in 0..whole.len() {
        for byte in *b"09-+.,'([L\0\xff" {
            let mut changed = whole.clone();
            changed[at] = byte;
            _ = life::Pattern::from_bytes(&changed);
        }
    }
}

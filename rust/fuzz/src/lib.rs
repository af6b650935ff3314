//! Each reader, followed by what the addon does with a file that reads.

use shikake_core::conveyor::source::Axes;
use shikake_core::curve::Curve;
use shikake_core::sharing::greeting::Greeting;
use shikake_core::sharing::{HOST, Key, Replica, wire};
use shikake_core::throwing::recording;
use shikake_core::{conveyor, mori};

/// Returns whether the file reads.
pub type Reader = fn(&[u8]) -> bool;

pub const READERS: [(&str, Reader); 4] =
    [("curves", curve), ("recordings", recording), ("layouts", layout), ("packets", packet)];

fn curve(bytes: &[u8]) -> bool {
    conveyor::file::looks_like_curve(bytes);
    conveyor::file::looks_like_polyline(bytes);
    let Ok(reading) = conveyor::file::read(bytes) else { return false };
    let points = reading.table.convert(Axes::Blender, 1.0);
    if let Ok(curve) = Curve::new(&points, points.ends_where_it_starts()) {
        let frame = curve.sample(curve.length() / 3.0);
        assert!(frame.position.is_finite() && frame.rotation.is_finite());
        assert!(curve.closest_offset(frame.position).is_finite());
    }
    true
}

fn recording(bytes: &[u8]) -> bool {
    let Ok(swing) = recording::read_whole(bytes) else { return false };
    let again = recording::read_whole(recording::write_whole(&swing).as_bytes());
    assert_eq!(again.map(|again| again.samples.len()), Ok(swing.samples.len()));
    true
}

fn layout(bytes: &[u8]) -> bool {
    let Ok(document) = mori::file::read_document(bytes) else { return false };
    let again = mori::file::read_document(mori::file::write_document(&document).as_bytes());
    assert_eq!(again.ok().map(|it| it.design).as_ref(), Some(&document.design));
    // Small villages are enough to find faults, and many more can be tried.
    if document.design.estimate_cost(80_000).is_ok() {
        let (mut builder, progress) = (mori::Builder::default(), mori::Progress::default());
        assert!(builder.build_design(&document.design, &[], &progress, drop, drop).is_ok());
    }
    true
}

/// It is given twice to a host and to a guest, which then have to send sound packets.
fn packet(bytes: &[u8]) -> bool {
    let (mut host, guest) = (Replica::host(), Replica::guest(1));
    for seat in 0..3 {
        host.admit(seat, seat.into(), "");
    }
    let mut is_read = Greeting::from_bytes(bytes).is_ok();
    for (mut replica, from) in [(host, 1), (guest, HOST)] {
        replica.add_body(Key::of("Ball"), true);
        for _ in 0..2 {
            is_read |= replica.receive(from, bytes).is_ok();
            replica.advance(0.5);
            assert!(replica.take_due().iter().all(|due| due.state.pose.transform().is_finite()));
            let figures = (0..3).filter_map(|seat| replica.figure_of(seat, 0.0));
            assert!(figures.into_iter().all(|figure| figure.head.transform().is_finite()));
            assert!(replica.take_parcels().iter().all(|it| wire::decode(&it.bytes).is_ok()));
        }
    }
    is_read
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::path::{Path, PathBuf};

    use super::*;

    fn files(folder: &str, reader: &str) -> Vec<PathBuf> {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder).join(reader);
        fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path()).collect()
    }

    #[test]
    fn every_seed_reads_and_every_find_is_mended() {
        for (name, reader) in READERS {
            assert!(!files("seeds", name).is_empty());
            for path in files("seeds", name) {
                assert!(reader(&fs::read(&path).unwrap()), "{path:?}");
            }
            for path in files("finds", name) {
                let bytes = fs::read(&path).unwrap();
                assert!(std::panic::catch_unwind(|| reader(&bytes)).is_ok(), "{path:?}");
            }
        }
    }
}

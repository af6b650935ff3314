//! A swing as CSV: time, position, quaternion and grip, and what is known of the runtime.

use std::fmt::Write;

use glam::{Quat, Vec3};

use super::{MAX_POSE_LEAD, Sample};
use crate::table::{self, Dialect, Numbers};
use crate::text;

/// A longer file is refused before it is read.
pub const MAX_BYTES: usize = 16 << 20;
const NAMES: [&str; 14] =
    ["t", "px", "py", "pz", "qx", "qy", "qz", "qw", "grip", "lead", "click", "vx", "vy", "vz"];
const LEAD: usize = 9;
const CLICK: usize = 10;
const VELOCITY: usize = 11;

/// All that a throw is estimated from.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Recording {
    /// In the order of their times.
    pub samples: Vec<Sample>,
    /// The runtime's own: one for each sample, or none.
    pub velocities: Vec<Vec3>,
    /// By how many seconds the runtime predicted its poses ahead of the grip.
    pub pose_lead: f64,
    /// Whether the grip is a button, which is either pressed or not.
    pub grip_is_click: bool,
}

/// Why a recording cannot be read.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum RecordingError {
    /// Something at one place in it is wrong.
    #[error("line {line}, column {column}: {cause}")]
    Cell {
        /// Counted from 1.
        line: usize,
        /// Counted from 1.
        column: usize,
        /// What is wrong there, for the user to read.
        cause: String,
    },
    /// Its first row does not name the columns.
    #[error("no line names the columns t, px, py and pz")]
    NoHeader,
    /// It holds no samples.
    #[error("there is no row below its header")]
    NoRows,
    /// It is past [`MAX_BYTES`].
    #[error("it is over the limit of {} MiB", MAX_BYTES >> 20)]
    TooLarge,
}

/// The text of a recording that holds only samples.
pub fn write(samples: impl IntoIterator<Item = Sample>) -> String {
    write_with_lead(samples, 0.0)
}

/// The lead has a column only if there is one.
pub fn write_with_lead(samples: impl IntoIterator<Item = Sample>, pose_lead: f64) -> String {
    write_whole(&Recording { samples: Vec::from_iter(samples), pose_lead, ..Recording::default() })
}

/// The lead, the click and the velocities have columns only if there are any.
pub fn write_whole(recording: &Recording) -> String {
    let Recording { samples, velocities, pose_lead, grip_is_click } = recording;
    let (mut names, mut timing) = (NAMES[..LEAD].to_vec(), String::new());
    for (field, value) in [(LEAD, *pose_lead), (CLICK, f64::from(*grip_is_click))] {
        if value != 0.0 {
            names.push(NAMES[field]);
            timing += &format!(",{value}");
        }
    }
    if !velocities.is_empty() {
        names.extend(&NAMES[VELOCITY..]);
    }
    let mut text = names.join(",") + "\n";
    for (index, Sample { time, position: p, rotation: q, grip }) in samples.iter().enumerate() {
        let pose = [p.x, p.y, p.z, q.x, q.y, q.z, q.w].map(|value| value.to_string()).join(",");
        let velocity = velocities.get(index).map(|v| format!(",{},{},{}", v.x, v.y, v.z));
        let _ = writeln!(text, "{time},{pose},{grip}{timing}{}", velocity.unwrap_or_default());
    }
    text
}

/// Columns are found by name. Without a quaternion the hand does not turn, and without a grip it holds.
pub fn read(bytes: &[u8]) -> Result<Vec<Sample>, RecordingError> {
    read_with_lead(bytes).map(|(samples, _)| samples)
}

/// As `read`, with the last row's lead, or 0 if there is none.
pub fn read_with_lead(bytes: &[u8]) -> Result<(Vec<Sample>, f64), RecordingError> {
    read_whole(bytes).map(|recording| (recording.samples, recording.pose_lead))
}

/// As `read`. The lead and the click are the last row's.
pub fn read_whole(bytes: &[u8]) -> Result<Recording, RecordingError> {
    if bytes.len() > MAX_BYTES {
        return Err(RecordingError::TooLarge);
    }
    let text = text::decode(bytes);
    if text::is_wide(&text) {
        return Err(RecordingError::Cell { line: 1, column: 1, cause: text::WIDE.into() });
    }
    let header = |(number, line): (usize, &str)| {
        Dialect::ALL.into_iter().find_map(|dialect| {
            let names = dialect.cells(line);
            let columns =
                NAMES.map(|name| names.iter().position(|cell| cell.eq_ignore_ascii_case(name)));
            columns[..4].iter().all(Option::is_some).then_some((
                number,
                dialect,
                columns,
                names.len(),
            ))
        })
    };
    let (header_line, dialect, columns, width) =
        table::lines(&text).find_map(header).ok_or(RecordingError::NoHeader)?;

    let numbers = Numbers::new(&text, dialect);
    let mut recording = Recording::default();
    let Recording { samples, velocities, pose_lead, grip_is_click } = &mut recording;
    for (line, row) in table::rows(&text).filter(|(number, _)| *number > header_line) {
        let cells = dialect.cells(row);
        if let Some((column, cause)) = dialect.unnamed_number(&cells, width) {
            return Err(RecordingError::Cell { line, column: column + 1, cause });
        }
        let fault = |field: usize, cause: String| RecordingError::Cell {
            line,
            column: columns[field].unwrap_or(0) + 1,
            cause,
        };
        let mut values = NAMES.map(|name| f64::from(matches!(name, "qw" | "grip")));
        for (field, column) in
            columns.iter().enumerate().filter_map(|(field, at)| Some((field, (*at)?)))
        {
            values[field] = numbers.read(&cells, column).map_err(|cause| fault(field, cause))?;
            if values[field].abs() >= 1e12 {
                return Err(fault(field, format!("{:e} is too large", values[field])));
            }
        }
        let [_, px, py, pz, qx, qy, qz, qw, grip, .., vx, vy, vz] =
            values.map(|value| value as f32);
        let rotation = Quat::from_xyzw(qx, qy, qz, qw);
        if (rotation.length() - 1.0).abs() > 0.1 {
            return Err(fault(4, "the quaternion is not of unit length".into()));
        }
        (*pose_lead, *grip_is_click) = (values[LEAD], values[CLICK] != 0.0);
        if !(0.0..=MAX_POSE_LEAD).contains(pose_lead) {
            return Err(fault(LEAD, format!("the lead is not from 0 to {MAX_POSE_LEAD} seconds")));
        }
        if let Some(last) = samples.last().filter(|last| values[0] < last.time) {
            return Err(fault(
                0,
                format!("the time goes back from {} to {}", last.time, values[0]),
            ));
        }
        samples.push(Sample {
            time: values[0],
            position: Vec3::new(px, py, pz),
            rotation: rotation.normalize(),
            grip,
        });
        if columns[VELOCITY..].iter().all(Option::is_some) {
            velocities.push(Vec3::new(vx, vy, vz));
        }
    }
    if samples.is_empty() { Err(RecordingError::NoRows) } else { Ok(recording) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_swing_comes_back_as_it_was_written() {
        let sample = |time| Sample {
            time,
            position: Vec3::new(0.1, 2.0, -3.0),
            rotation: Quat::IDENTITY,
            grip: 0.7,
        };
        let samples = vec![sample(1000.25), sample(1000.261)];
        for lead in [0.0, 0.038] {
            let text = write_with_lead(samples.clone(), lead);
            assert_eq!(read_with_lead(text.as_bytes()), Ok((samples.clone(), lead)));
        }
        assert_eq!(read(write(samples.clone()).as_bytes()), Ok(samples.clone()));
        let velocities = vec![Vec3::X, Vec3::new(0.5, -7.25, 3.0)];
        let whole = Recording { samples, velocities, pose_lead: 0.0, grip_is_click: true };
        assert_eq!(read_whole(write_whole(&whole).as_bytes()), Ok(whole));
    }

    #[test]
    fn a_spreadsheets_file_reads_like_a_clean_one() {
        let saved = "\u{feff}My throw\r\n\r\nPZ;T;px;py;note\r\n3;0,5;1;2;x\r\n;;;\r\n";
        assert_eq!(read(saved.as_bytes()), read(b"t,px,py,pz\n0.5,1,2,3"));
    }

    #[test]
    fn a_fault_is_placed() {
        let message = |text: &str| read(text.as_bytes()).unwrap_err().to_string();
        assert_eq!(
            message("t,px,py,pz\n0,1,nan,3"),
            "line 2, column 3: \"nan\" is not a finite number"
        );
        assert!(message("t,px,py,pz\n1,0,0,0\n0,0,0,0").starts_with("line 3, column 1: the time"));
        assert!(message("t,px,py,pz,lead\n0,0,0,0,38").starts_with("line 2, column 5: the lead"));
        assert!(message("t\tpx\tpy\tpz\n900\t0\t0\t0\n1,200\t0\t0\t0").contains("ambiguous"));
        assert!(message("t,px,py,pz\n0,5,1,2,3").contains("the header names 4"));
        assert!(message("t\0,\0p\0x\0").contains("UTF-8"));
        assert!(message("1,2,3").contains("no line names"));
    }
}

//! A swing as CSV: time, position, quaternion and, if there are any, grip and the pose's lead.

use std::fmt::Write;

use glam::{Quat, Vec3};

use super::{MAX_POSE_LEAD, Sample};
use crate::table::{self, Dialect};

pub const MAX_BYTES: usize = 16 << 20;
const NAMES: [&str; 10] = ["t", "px", "py", "pz", "qx", "qy", "qz", "qw", "grip", "lead"];
const LEAD: usize = 9;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum RecordingError {
    #[error("line {line}, column {column}: {cause}")]
    Cell { line: usize, column: usize, cause: String },
    #[error("no line names the columns t, px, py and pz")]
    NoHeader,
    #[error("there is no row below its header")]
    NoRows,
    #[error("it is over the limit of {} MiB", MAX_BYTES >> 20)]
    TooLarge,
}

pub fn write(samples: impl IntoIterator<Item = Sample>) -> String {
    write_with_lead(samples, 0.0)
}

/// The lead has a column only if there is one.
pub fn write_with_lead(samples: impl IntoIterator<Item = Sample>, pose_lead: f64) -> String {
    let (names, lead) = match pose_lead == 0.0 {
        true => (&NAMES[..LEAD], String::new()),
        false => (&NAMES[..], format!(",{pose_lead}")),
    };
    let mut text = names.join(",") + "\n";
    for Sample { time, position: p, rotation: q, grip } in samples {
        let pose = [p.x, p.y, p.z, q.x, q.y, q.z, q.w].map(|value| value.to_string()).join(",");
        let _ = writeln!(text, "{time},{pose},{grip}{lead}");
    }
    text
}

/// Columns are found by name. Without a quaternion the hand does not turn, and without a grip it holds.
pub fn read(bytes: &[u8]) -> Result<Vec<Sample>, RecordingError> {
    read_with_lead(bytes).map(|(samples, _)| samples)
}

/// As `read`, with the last row's lead, or 0 if there is none.
pub fn read_with_lead(bytes: &[u8]) -> Result<(Vec<Sample>, f64), RecordingError> {
    if bytes.len() > MAX_BYTES {
        return Err(RecordingError::TooLarge);
    }
    let text = table::decode(bytes);
    let header = |(number, line): (usize, &str)| {
        Dialect::ALL.into_iter().find_map(|dialect| {
            let names = dialect.cells(line);
            let columns =
                NAMES.map(|name| names.iter().position(|cell| cell.eq_ignore_ascii_case(name)));
            columns[..4].iter().all(Option::is_some).then_some((number, dialect, columns))
        })
    };
    let (header_line, dialect, columns) =
        table::lines(&text).find_map(header).ok_or(RecordingError::NoHeader)?;

    let (mut samples, mut lead) = (Vec::<Sample>::new(), 0.0);
    for (line, row) in table::rows(&text).filter(|(number, _)| *number > header_line) {
        let cells = dialect.cells(row);
        let fault = |field: usize, cause: String| RecordingError::Cell {
            line,
            column: columns[field].unwrap_or(0) + 1,
            cause,
        };
        let mut values = [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 0.0];
        for (field, column) in
            columns.iter().enumerate().filter_map(|(field, at)| Some((field, (*at)?)))
        {
            let cell = cells.get(column).map_or("", |cell| cell);
            let value = dialect.number(cell).filter(|value| value.abs() < 1e12);
            values[field] = value
                .ok_or_else(|| fault(field, format!("\"{cell:.40}\" is not a finite number")))?;
        }
        let [_, px, py, pz, qx, qy, qz, qw, grip, _] = values.map(|value| value as f32);
        let rotation = Quat::from_xyzw(qx, qy, qz, qw);
        if (rotation.length() - 1.0).abs() > 0.1 {
            return Err(fault(4, "the quaternion is not of unit length".into()));
        }
        lead = values[LEAD];
        if !(0.0..=MAX_POSE_LEAD).contains(&lead) {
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
    }
    if samples.is_empty() { Err(RecordingError::NoRows) } else { Ok((samples, lead)) }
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
        assert_eq!(read(write(samples.clone()).as_bytes()), Ok(samples));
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
        assert!(message("1,2,3").contains("no line names"));
    }
}

//! Wavefront OBJ, where a curve is vertices joined by segments in any order.

use std::fmt::Write;

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::{FileError, MAX_POINTS, ReadError, Reading};
use crate::table;

fn keyword(line: &str) -> &str {
    line.split_whitespace().next().unwrap_or("")
}

pub fn is_obj(source: &str) -> bool {
    let keywords = || table::rows(source).map(|(_, line)| keyword(line));
    let first = keywords().find(|word| !["mtllib", "usemtl", "o", "g", "s"].contains(word));
    first == Some("v") && keywords().filter(|word| *word == "v").nth(1).is_some()
}

pub fn read(source: &str) -> Result<Reading, ReadError> {
    let (vertices, segments) = parse(source)?;
    let order = chain(&vertices, &segments)?;
    Reading::of_positions(order.into_iter().map(|vertex| vertices[vertex]).collect(), false, 1.0)
}

/// The vertices in the file's order, and the pairs of them that are joined.
fn parse(source: &str) -> Result<(Vec<Vec3>, Vec<[usize; 2]>), ReadError> {
    // Objects and materials would split the vertices among several meshes.
    let (mut kept, mut count, mut has_segments) = (String::new(), 0, false);
    for (number, line) in table::rows(source) {
        match keyword(line) {
            "v" => count += 1,
            "l" => has_segments = true,
            "vt" => {}
            "f" => {
                return Err(ReadError::content(format!(
                    "line {number}: it has faces, so it is a mesh. \
                     Export the curve alone, with no bevel or extrusion"
                )));
            }
            "curv" => {
                return Err(ReadError::content(format!(
                    "line {number}: it has a NURBS curve. Export with \"Curves as NURBS\" off"
                )));
            }
            _ => continue,
        }
        if count > MAX_POINTS || kept.len() > MAX_POINTS * 100 {
            return Err(FileError::TooLarge.into());
        }
        kept.extend([line.split('#').next().unwrap_or(""), "\n"]);
    }
    if !has_segments {
        return Err(ReadError::content(
            "it is an OBJ file with no \"l\" lines to join its vertices",
        ));
    }
    // `tobj` numbers vertices by their first use, so a line through them all recovers their order.
    kept.push('l');
    for vertex in 1..=count {
        write!(kept, " {vertex}").unwrap_or_default();
    }
    let no_materials = |_: &_| Ok(Default::default());
    let (models, _) =
        tobj::load_obj_buf(&mut kept.as_bytes(), &tobj::LoadOptions::default(), no_materials)
            .map_err(|error| ReadError::content(format!("it is a damaged OBJ file: {error}")))?;
    let mesh = &models.first().ok_or(FileError::NoRows)?.mesh;
    let position = |index: u32| Vec3::from_slice(&mesh.positions[3 * index as usize..]);
    // The line that was added above comes last.
    let (mut lines, all) = mesh.indices.split_at(mesh.indices.len() - count);
    let mut vertices: Vec<Vec3> = all.iter().map(|&index| position(index)).collect();
    let mut place: FxHashMap<u32, usize> = all.iter().copied().zip(0..).collect();
    // An index with a texture coordinate is a vertex of its own.
    let mut place_of = |index: u32| {
        *place.entry(index).or_insert_with(|| {
            vertices.push(position(index));
            vertices.len() - 1
        })
    };
    let mut segments = Vec::new();
    let mut lengths = mesh.face_arities.iter();
    while !lines.is_empty() {
        let line;
        // `tobj` gives no lengths if all are 3.
        (line, lines) = lines.split_at(lengths.next().map_or(3, |&length| length as usize));
        segments.extend(line.windows(2).map(|pair| [place_of(pair[0]), place_of(pair[1])]));
    }
    Ok((vertices, segments))
}

/// The vertices from end to end. A ring repeats its first.
fn chain(vertices: &[Vec3], segments: &[[usize; 2]]) -> Result<Vec<usize>, ReadError> {
    let mut neighbours = vec![Vec::new(); vertices.len()];
    for &[a, b] in segments {
        if a != b && !neighbours[a].contains(&b) {
            join(&mut neighbours, a, b);
        }
        if let Some(fork) = [a, b].into_iter().find(|&vertex| neighbours[vertex].len() > 2) {
            return Err(ReadError::content(format!(
                "its lines fork at {}, and a curve has no branches. Export each on its own",
                vertices[fork]
            )));
        }
    }
    // Some tools give each segment vertices of its own.
    let mut ends = FxHashMap::default();
    for (vertex, position) in vertices.iter().enumerate() {
        // Adding 0 turns -0 into 0, whose bits differ.
        let place = (*position + 0.0).to_array().map(f32::to_bits);
        if neighbours[vertex].len() == 1 {
            match ends.remove(&place) {
                Some(other) => join(&mut neighbours, other, vertex),
                None => _ = ends.insert(place, vertex),
            }
        }
    }

    let with_neighbours = |count| neighbours.iter().position(|list| list.len() == count);
    // An end if there is one, or else any vertex of a ring.
    let first = with_neighbours(1).or(with_neighbours(2)).ok_or(FileError::NoRows)?;
    let mut order = vec![first];
    let mut next = neighbours[first].iter().min().copied();
    while let Some(vertex) = next {
        let previous = order[order.len() - 1];
        order.push(vertex);
        next = neighbours[vertex].iter().copied().find(|&v| v != previous && vertex != first);
    }
    // For each vertex, the one before it.
    let mut steps = vec![None; vertices.len()];
    for pair in order.windows(2) {
        steps[pair[1]] = Some(pair[0]);
    }
    let is_left_out = |&v: &usize| v != first && steps[v].is_none() && !neighbours[v].is_empty();
    if let Some(vertex) = (0..vertices.len()).find(is_left_out) {
        return Err(ReadError::content(format!(
            "it has separate curves, at {} and at {}. Join them, or export each on its own",
            vertices[first], vertices[vertex]
        )));
    }
    // The vertices' order decides the direction, unless every segment says otherwise.
    if segments.iter().all(|&[a, b]| steps[a] == Some(b)) {
        order.reverse();
    }
    Ok(order)
}

fn join(neighbours: &mut [Vec<usize>], a: usize, b: usize) {
    neighbours[a].push(b);
    neighbours[b].push(a);
}

//! Reads photos the right way up.

use std::io::Cursor;

use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageReader, RgbaImage};

pub const MAX_BYTES: usize = 128 << 20;
const MAX_SIDE: u32 = 16_384;
const MAX_PIXELS: u64 = 110_000_000;

/// The format is told from the bytes, since names lie.
fn open(bytes: &[u8]) -> Result<(impl ImageDecoder, Orientation), ImageError> {
    let mut decoder = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?.into_decoder()?;
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    Ok((decoder, orientation))
}

/// Its width and height as it is hung, without decoding it.
pub fn measure(bytes: &[u8]) -> Result<[u32; 2], String> {
    let (decoder, orientation) = open(bytes).map_err(|error| error.to_string())?;
    let (width, height) = decoder.dimensions();
    if width.max(height) > MAX_SIDE
        || !(1..=MAX_PIXELS).contains(&(u64::from(width) * u64::from(height)))
    {
        return Err(format!(
            "it is {width} by {height}, and the limit is {MAX_SIDE} a side and 110 megapixels"
        ));
    }
    let is_on_its_side = orientation.to_exif() > 4;
    Ok(if is_on_its_side { [height, width] } else { [width, height] })
}

/// RGBA of exactly `size`.
pub fn decode(bytes: &[u8], [width, height]: [u32; 2]) -> Result<Vec<u8>, String> {
    measure(bytes)?;
    let decoded = || -> Result<RgbaImage, ImageError> {
        let (decoder, orientation) = open(bytes)?;
        let mut image = DynamicImage::from_decoder(decoder)?;
        let stored = if orientation.to_exif() > 4 { (height, width) } else { (width, height) };
        if stored != (image.width(), image.height()) {
            image = image.thumbnail_exact(stored.0, stored.1);
        }
        image.apply_orientation(orientation);
        Ok(image.into_rgba8())
    };
    decoded().map(RgbaImage::into_raw).map_err(|error| error.to_string())
}

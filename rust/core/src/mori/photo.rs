//! Reads photos as an image viewer shows them: the right way up, in their own colours, and opaque.

use std::io::Cursor;

use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageReader, RgbaImage};
use moxcms::{ColorProfile, DataColorSpace, Layout, TransformOptions};
use siphasher::sip128::SipHasher13;

pub const MAX_BYTES: usize = 128 << 20;
const MAX_SIDE: u32 = 16_384;
const MAX_PIXELS: u64 = 110_000_000;
/// What shows through a transparent picture: the white of paper.
const GROUND: [u16; 3] = [244, 242, 236];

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

/// Opaque sRGB, as RGBA of exactly `size`.
pub fn decode(bytes: &[u8], [width, height]: [u32; 2]) -> Result<Vec<u8>, String> {
    measure(bytes)?;
    let decoded = || -> Result<RgbaImage, ImageError> {
        let (mut decoder, orientation) = open(bytes)?;
        let profile = decoder.icc_profile().ok().flatten();
        let mut image = DynamicImage::from_decoder(decoder)?;
        // Before it is shrunk, or the colour of hidden pixels would bleed into the rest.
        if image.color().has_alpha() {
            image = on_ground(image.into_rgba8()).into();
        }
        let stored = if orientation.to_exif() > 4 { (height, width) } else { (width, height) };
        if stored != (image.width(), image.height()) {
            image = image.thumbnail_exact(stored.0, stored.1);
        }
        image.apply_orientation(orientation);
        let image = image.into_rgba8();
        Ok(profile.and_then(|profile| in_srgb(&image, &profile)).unwrap_or(image))
    };
    decoded().map(RgbaImage::into_raw).map_err(|error| error.to_string())
}

/// Tells one file's contents from another's. It changes with whatever changes `decode`'s results.
pub fn fingerprint(bytes: &[u8]) -> u128 {
    const DECODER_VERSION: u64 = 1;
    SipHasher13::new_with_keys(DECODER_VERSION, 0).hash(bytes).as_u128()
}

fn on_ground(mut image: RgbaImage) -> RgbaImage {
    for pixel in image.pixels_mut().filter(|pixel| pixel[3] < u8::MAX) {
        let alpha = u16::from(std::mem::replace(&mut pixel[3], u8::MAX));
        for (channel, ground) in pixel.0.iter_mut().zip(GROUND) {
            *channel = ((u16::from(*channel) * alpha + ground * (255 - alpha) + 127) / 255) as u8;
        }
    }
    image
}

/// `None` for a profile that is damaged, or is for print: viewers then take the picture as it is.
fn in_srgb(image: &RgbaImage, profile: &[u8]) -> Option<RgbaImage> {
    let profile = ColorProfile::new_from_slice(profile).ok()?;
    let greys: Vec<u8>;
    let (layout, source) = match profile.color_space {
        DataColorSpace::Rgb => (Layout::Rgba, image.as_raw()),
        DataColorSpace::Gray => {
            greys = image.pixels().map(|pixel| pixel[1]).collect();
            (Layout::Gray, &greys)
        }
        _ => return None,
    };
    let (srgb, options) = (ColorProfile::new_srgb(), TransformOptions::default());
    let transform = profile.create_transform_8bit(layout, &srgb, Layout::Rgba, options).ok()?;
    let mut converted = RgbaImage::new(image.width(), image.height());
    transform.transform(source, &mut converted).ok()?;
    Some(converted)
}

#[cfg(test)]
mod tests {
    use image::codecs::png::PngEncoder;
    use image::{ExtendedColorType, ImageEncoder};

    use super::*;

    fn shown(pixels: &[u8], profile: Option<Vec<u8>>) -> Vec<u8> {
        let mut file = Vec::new();
        let mut encoder = PngEncoder::new(&mut file);
        if let Some(profile) = profile {
            encoder.set_icc_profile(profile).unwrap();
        }
        encoder.write_image(pixels, pixels.len() as u32 / 4, 1, ExtendedColorType::Rgba8).unwrap();
        decode(&file, [1, 1]).unwrap()
    }

    #[test]
    fn colours_follow_the_embedded_profile() {
        // This is sRGB's red, as Display P3 writes it.
        let red = [234, 51, 35, 255];
        let converted = shown(&red, ColorProfile::new_display_p3().encode().ok());
        assert!(converted[0] >= 254 && converted[1] < 6 && converted[2] < 6, "{converted:?}");
        assert_eq!(shown(&red, None), red);
        assert_eq!(shown(&red, Some(b"damaged".to_vec())), red);
    }

    #[test]
    fn what_is_transparent_shows_a_light_ground_whatever_colour_it_hides() {
        assert_eq!(shown(&[0, 0, 0, 0], None), [244, 242, 236, 255]);
        assert_eq!(shown(&[0, 0, 0, 255, 255, 0, 0, 0], None), [122, 121, 118, 255]);
    }
}

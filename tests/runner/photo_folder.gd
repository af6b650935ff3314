class_name PhotoFolder
## Makes a folder of photos as people have them.

## EXIF that says to turn the picture a quarter clockwise.
const TURNED = "ffe100224578696600004d4d002a00000008000101120003000000010006000000000000"


## Its left half is red, and its right half blue.
static func picture(size):
	var image = Image.create_empty(size.x, size.y, false, Image.FORMAT_RGB8)
	image.fill(Color.BLUE)
	image.fill_rect(Rect2i(0, 0, size.x >> 1, size.y), Color.RED)
	return image


static func fill(folder):
	var image = picture(Vector2i(400, 200))
	var jpeg = image.save_jpg_to_buffer()
	var files = {
		"1 wide.JPG": jpeg,
		"2 portrait.jpeg": jpeg.slice(0, 2) + TURNED.hex_decode() + jpeg.slice(2),
		"3 森の家.PNG": image.save_png_to_buffer(),
		"4 broken.jpg": "not a photo".to_utf8_buffer(),
		"5 cut short.png": image.save_png_to_buffer().slice(0, 150),
		"10 Ärger.webp": image.save_webp_to_buffer(),
		"notes.txt": "hello".to_utf8_buffer(),
		"._1 wide.JPG": PackedByteArray([0]),
	}
	DirAccess.make_dir_recursive_absolute(folder)
	for name in files:
		FileAccess.open(folder.path_join(name), FileAccess.WRITE).store_buffer(files[name])


static func remove(folder):
	var access = DirAccess.open(folder)
	access.include_hidden = true
	Array(access.get_files()).map(access.remove)
	DirAccess.remove_absolute(folder)

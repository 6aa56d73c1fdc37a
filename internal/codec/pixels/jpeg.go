package pixels

import "github.com/packcook/packcook/internal/codec/jpeg"

func openJPEG(data []byte) (*File, error) {
	file, err := jpeg.Parse(data)
	if err != nil {
		return nil, err
	}
	// Parse has already compared the size with the length of the file.
	if err := checkSize(file.Width, file.Height, MaxPixels); err != nil {
		return nil, err
	}
	return &File{
		Format:      JPEG,
		Width:       file.Width,
		Height:      file.Height,
		Memory:      file.Memory(),
		Orientation: exifOrientation(file.Exif),
		decode:      file.Decode,
	}, nil
}

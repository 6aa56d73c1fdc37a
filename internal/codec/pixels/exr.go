package pixels

import "github.com/packcook/packcook/internal/codec/exr"

func openEXR(data []byte) (*File, error) {
	file, err := exr.Open(data)
	if err != nil {
		return nil, readError(err)
	}
	// The smallest pixel is one half float.
	if err := checkSize(file.Width, file.Height, int64(len(data))*exr.MostRatio/2); err != nil {
		return nil, err
	}
	return newFile(OpenEXR, file.Width, file.Height, 8, func() ([]byte, error) {
		pix, err := file.Decode()
		return pix, readError(err)
	}), nil
}

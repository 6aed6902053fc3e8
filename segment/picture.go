package segment

import (
	"image"
	"image/color"

	"github.com/circa/circa/internal/parallel"
)

// linePerSide sets the width of an outline, so that it shows when a large picture is fitted to a screen.
const linePerSide = 1000

// Picture shows each segment in its mean colour, with outlines. It has the size of the image.
func (s Segmentation) Picture() *image.Paletted {
	palette, dark := make(color.Palette, 0, len(s.Segments)+1), 0
	for _, segment := range s.Segments {
		palette = append(palette, color.NRGBAModel.Convert(segment.Color))
		if color.GrayModel.Convert(segment.Color).(color.Gray).Y < 0x60 && segment.Color.A >= 0x8000 {
			dark += segment.Pixels
		}
	}
	// White lines on a mostly dark picture, and black on a light one.
	line := color.Black
	if 2*dark > len(s.Map.Pix) {
		line = color.White
	}
	picture := image.NewPaletted(s.Map.Rect, append(palette, line))
	width, height, labels := s.Map.Rect.Dx(), s.Map.Rect.Dy(), s.Map.Pix
	thickness := 1 + max(width, height)/linePerSide
	before, after := thickness/2, thickness-thickness/2
	parallel.For(height, func(y int) {
		row, out := labels[y*width:][:width], picture.Pix[y*width:][:width]
		above, below := labels[max(y-before, 0)*width:][:width], labels[min(y+after, height-1)*width:][:width]
		for x, own := range row {
			if above[x] != own || below[x] != own || row[max(x-before, 0)] != own || row[min(x+after, width-1)] != own {
				own = uint8(len(s.Segments))
			}
			out[x] = own
		}
	})
	return picture
}

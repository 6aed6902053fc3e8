package images

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"image"
	"image/color"
	"image/color/palette"
	"image/draw"
	"image/jpeg"
	"image/png"
	"io"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/tiff"

	"github.com/circa/circa/format/source"
)

// Every image here, and in testdata, stores squares of 8 pixels in the greys 0, 50, … 250, which stand for
//
//	a b c
//	d e f
func squares() *image.Gray {
	img := image.NewGray(image.Rect(0, 0, 24, 16))
	for i := range img.Pix {
		img.Pix[i] = uint8(50 * (i%24/8 + 3*(i/24/8)))
	}
	return img
}

// letters reads the squares off an image, row by row.
func letters(img image.Image) string {
	var rows []string
	for y := 4; y < img.Bounds().Dy(); y += 8 {
		row := ""
		for x := 4; x < img.Bounds().Dx(); x += 8 {
			row += string('a' + (rune(color.GrayModel.Convert(img.At(x, y)).(color.Gray).Y)+25)/50)
		}
		rows = append(rows, row)
	}
	return strings.Join(rows, " ")
}

func encoded(t testing.TB, img image.Image, format string) []byte {
	t.Helper()
	var file bytes.Buffer
	err := map[string]func(io.Writer) error{
		"png":  func(w io.Writer) error { return png.Encode(w, img) },
		"jpeg": func(w io.Writer) error { return jpeg.Encode(w, img, nil) },
		"tiff": func(w io.Writer) error { return tiff.Encode(w, img, nil) },
	}[format](&file)
	if err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

// withExif puts a segment after a JPEG's first marker.
func withExif(jpeg []byte, exif string) []byte {
	return slices.Concat(jpeg[:2], []byte{0xff, 0xe1, 0, byte(8 + len(exif))}, []byte("Exif\x00\x00"+exif), jpeg[2:])
}

func TestEveryOrientation(t *testing.T) {
	stored := encoded(t, squares(), "jpeg")
	for tag, want := range []string{"abc def", "abc def", "cba fed", "fed cba", "def abc", "ad be cf", "da eb fc", "fc eb da", "cf be ad", "abc def"} {
		for _, form := range []string{
			"MM\x00*\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00%c\x00\x00\x00\x00\x00\x00",
			"II*\x00\x08\x00\x00\x00\x01\x00\x12\x01\x03\x00\x01\x00\x00\x00%c\x00\x00\x00\x00\x00\x00\x00",
			"MM\x00*\x00\x00\x00\x08\x00\x09\x01\x12\x00\x04\x00\x00\x00\x01\x00\x00\x00%c", // a long, and then cut short
		} {
			img, err := decode(withExif(stored, fmt.Sprintf(form, tag)))
			if err != nil {
				t.Fatal(err)
			}
			if got := letters(img.Image); got != want || (len(img.Notices) == 0) != (want == "abc def") {
				t.Errorf("orientation %d shows %q, want %q; notices: %v", tag, got, want, img.Notices)
			}
		}
	}
}

func TestFilesOfOtherPrograms(t *testing.T) {
	for name, want := range map[string]struct{ letters, notice string }{
		"sideways.webp": {"da eb fc", "turned"}, "sideways.png": {"da eb fc", "turned"}, "sideways.tiff": {"da eb fc", "turned"},
		"lossy.webp": {"abc def", ""}, "cmyk.jpg": {"abc def", ""}, "progressive.jpg": {"abc def", ""}, "pages.tiff": {"abc def", "only the first"},
	} {
		img, err := decode(testdata(t, name))
		if err != nil {
			t.Fatal(name, err)
		}
		if notices := strings.Join(img.Notices, ""); letters(img.Image) != want.letters || !strings.Contains(notices, want.notice) || (notices == "") != (want.notice == "") {
			t.Errorf("%s shows %q with notices %v; want %+v", name, letters(img.Image), img.Notices, want)
		}
	}
}

func testdata(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestSamplesAreKeptExactly(t *testing.T) {
	bounds := image.Rect(0, 0, 3, 2)
	for _, img := range []draw.Image{image.NewGray(bounds), image.NewGray16(bounds), image.NewNRGBA(bounds), image.NewNRGBA64(bounds), image.NewPaletted(bounds, palette.Plan9)} {
		img.Set(2, 1, color.NRGBA64{R: 0x1234, G: 0x5678, B: 0x9abc, A: 0xdef0})
		for _, format := range []string{"png", "tiff"} {
			got, err := decode(encoded(t, img, format))
			if err != nil || got.Format != format {
				t.Fatal(got.Format, err)
			}
			if color.RGBA64Model.Convert(got.Image.At(2, 1)) != color.RGBA64Model.Convert(img.At(2, 1)) {
				t.Errorf("a %T in %s has %v, want %v", img, format, got.Image.At(2, 1), img.At(2, 1))
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	huge := encoded(t, squares(), "png")
	binary.BigEndian.PutUint64(huge[16:], 20_000<<32|30_000)
	binary.BigEndian.PutUint32(huge[29:], crc32.ChecksumIEEE(huge[12:29]))
	whole := encoded(t, squares(), "jpeg")
	for want, data := range map[string][]byte{
		"20000 × 30000; it must have from 1 to 250 million": huge,
		"not a PNG, JPEG, WebP or TIFF":                     []byte("x,y\n1,2\n"),
		"animated WebP":                                     testdata(t, "animated.webp"),
		"save the image as PNG":                             testdata(t, "float.tiff"),
		"not a PNG":                                         nil,
		"jpeg image is cut short":                           whole[:100],
		"jpeg image":                                        whole[:len(whole)-8],
	} {
		src, err := source.New(t.Context(), "input.png", bytes.NewReader(data))
		if err != nil {
			t.Fatal(err)
		}
		if _, err := Read(src); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "input.png") {
			t.Errorf("got %v, want an error about %q", err, want)
		}
		src.Close()
	}
}

func FuzzDecode(f *testing.F) {
	for _, name := range []string{"sideways.webp", "sideways.png", "sideways.tiff", "lossy.webp"} {
		f.Add(testdata(f, name))
	}
	f.Add(withExif(encoded(f, squares(), "jpeg"), "II*\x00\xff\xff\xff\xff"))
	f.Fuzz(func(t *testing.T, data []byte) {
		firstDirectory(data)
		if header, _, _ := image.DecodeConfig(bytes.NewReader(data)); float64(header.Width)*float64(header.Height) > 1e5 {
			t.Skip("too slow to fuzz")
		}
		img, err := decode(data)
		if err != nil {
			return
		}
		if letters(img.Image); img.Image.Bounds().Empty() {
			t.Error("an image has no pixels")
		}
	})
}

func ExampleReadFile() {
	img, err := ReadFile(context.Background(), "testdata/sideways.png")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(img.Format, img.Image.Bounds(), img.Notices)
	// Output: png (0,0)-(16,24) [the image was turned to stand as displayed (EXIF orientation 6)]
}

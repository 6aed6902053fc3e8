package segment_test

import (
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"log"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/circa/circa/cluster"
	"github.com/circa/circa/graph"
	"github.com/circa/circa/internal/rng"
	"github.com/circa/circa/internal/testenv"
	"github.com/circa/circa/segment"
)

// drawing is an image whose true segments are known. It has only the methods that every image has.
type drawing struct {
	bounds image.Rectangle
	// region takes a position as a share of the width and height.
	region func(x, y float64) int
	paint  func(region, x, y int) color.Color
}

func (d drawing) ColorModel() color.Model { return color.NRGBA64Model }
func (d drawing) Bounds() image.Rectangle { return d.bounds }
func (d drawing) At(x, y int) color.Color { return d.paint(d.regionAt(x, y), x, y) }

func (d drawing) regionAt(x, y int) int {
	return d.region((float64(x-d.bounds.Min.X)+0.5)/float64(d.bounds.Dx()), (float64(y-d.bounds.Min.Y)+0.5)/float64(d.bounds.Dy()))
}

// discAndBox has a background, a disc and a smaller box.
func discAndBox(x, y float64) int {
	switch {
	case math.Hypot(x-0.35, y-0.5) < 0.27:
		return 1
	case x > 0.7 && x < 0.92 && y > 0.2 && y < 0.6:
		return 2
	}
	return 0
}

func flat(colors ...color.Color) func(region, x, y int) color.Color {
	return func(region, _, _ int) color.Color { return colors[region] }
}

var (
	red, green, blue = color.NRGBA{200, 30, 30, 255}, color.NRGBA{30, 160, 60, 255}, color.NRGBA{40, 60, 200, 255}
	small            = image.Rect(0, 0, 72, 56)
)

// grain is a fixed noise from 0 to 255.
func grain(x, y int) uint8 {
	h := uint32(x)*0x9e3779b1 + uint32(y)*0x85ebca77
	return uint8((h ^ h>>15) * 0x2c1b3c6d >> 24)
}

func cut(t *testing.T, img image.Image, options segment.Options) segment.Segmentation {
	t.Helper()
	s, err := segment.Image(t.Context(), img, options)
	if err != nil {
		t.Fatal(err)
	}
	areas := make([]int, len(s.Segments))
	for _, label := range s.Map.Pix {
		areas[label]++
	}
	for label, part := range s.Segments {
		if part.Pixels != areas[label] || part.Pixels == 0 || part.Pixels > areas[max(label-1, 0)] {
			t.Fatalf("segment %d is said to have %d pixels; the areas are %v", label, part.Pixels, areas)
		}
	}
	sameCut := func(a, b graph.Part) bool { return a.Size == b.Size && a.CutWeight == b.CutWeight }
	if !slices.EqualFunc(s.Graph.Parts(s.Clustering.Labels, len(areas)), s.Clustering.Clusters, sameCut) {
		t.Fatal("the clusters' measures are not those of their labels")
	}
	if s.Map.Rect.Size() != img.Bounds().Size() || (options.K != 0 && len(areas) != options.K) {
		t.Fatalf("there are %d segments in a map of %v", len(areas), s.Map.Rect)
	}
	return s
}

func agreement(t *testing.T, d drawing, s segment.Segmentation) float64 {
	t.Helper()
	var got, want []int32
	for i, label := range s.Map.Pix {
		got = append(got, int32(label))
		want = append(want, int32(d.regionAt(d.bounds.Min.X+i%d.bounds.Dx(), d.bounds.Min.Y+i/d.bounds.Dx())))
	}
	a, err := cluster.Compare(got, want)
	if err != nil {
		t.Fatal(err)
	}
	return a.ARI
}

func TestDrawingsAreCutExactly(t *testing.T) {
	for name, d := range map[string]drawing{
		"colours":           {small, discAndBox, flat(red, green, blue)},
		"away from 0, 0":    {small.Add(image.Pt(-9, 40)), discAndBox, flat(red, green, blue)},
		"faint, in 16 bits": {small, discAndBox, flat(color.Gray16{30001}, color.Gray16{30021}, color.Gray16{29981})},
		"black and nothing": {small, discAndBox, flat(color.Transparent, color.Black, color.White)},
		"hidden colours": {small, discAndBox, func(region, x, y int) color.Color {
			return []color.Color{color.NRGBA{R: grain(x/9, y/9)}, green, blue}[region]
		}},
	} {
		for _, options := range []segment.Options{{}, {K: 3}, {K: 3, Method: segment.Pixels}} {
			if ari := agreement(t, d, cut(t, d, options)); ari != 1 {
				t.Errorf("%s with %+v: ARI %v", name, options, ari)
			}
		}
	}
}

func TestHarderScenes(t *testing.T) {
	for name, test := range map[string]struct {
		drawing
		k     int
		least float64
	}{
		"noise": {drawing{small, discAndBox, func(region, x, y int) color.Color {
			return color.Gray{[]uint8{90, 150, 30}[region] + grain(x, y)/5}
		}}, 3, 0.97},
		"texture alone": {drawing{small, discAndBox, func(region, x, y int) color.Color {
			return color.Gray{[]uint8{128, 68 + uint8(x/2%2)*120, 68 + uint8(y/2%2)*120}[region]}
		}}, 3, 0.85},
		"a thin line": {drawing{small, func(x, y float64) int { return bit(math.Abs(y-0.505) < 0.01 && math.Abs(x-0.5) < 0.4) }, flat(color.White, blue)}, 2, 1},
		"a small spot on a shaded ground": {drawing{small, func(x, y float64) int { return bit(math.Hypot(x-0.5, y-0.5) < 0.06) }, func(region, x, _ int) color.Color {
			return []color.Color{color.Gray{uint8(120 + x)}, red}[region]
		}}, 2, 0.99},
	} {
		if ari := agreement(t, test.drawing, cut(t, test.drawing, segment.Options{K: test.k})); ari < test.least {
			t.Errorf("%s: ARI %v", name, ari)
		}
	}
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

func TestBoundariesAreAtFullResolution(t *testing.T) {
	d := drawing{image.Rect(0, 0, 731, 523), discAndBox, flat(red, green, blue)}
	s := cut(t, d, segment.Options{K: 3, Method: segment.Pixels})
	// The cells are 3 pixels wide, but only a pixel that touches a boundary may fall on its other side.
	wrong := 0
	for i, label := range s.Map.Pix {
		x, y := i%731, i/731
		if wrong += bit(int(label) != d.regionAt(x, y)); !slices.Contains([]int{
			d.regionAt(x, y), d.regionAt(x-1, y), d.regionAt(x+1, y), d.regionAt(x, y-1), d.regionAt(x, y+1),
		}, int(label)) {
			t.Fatalf("pixel (%d, %d) is in segment %d", x, y, label)
		}
	}
	if wrong > 300 || len(s.Clustering.Notices) != 1 {
		t.Errorf("%d pixels are wrong, on outlines 1,800 long; notices: %v", wrong, s.Clustering.Notices)
	}
	if box := s.Segments[2]; box.Bounds != image.Rect(512, 105, 673, 314) {
		t.Errorf("the box is at %v", box.Bounds)
	}
}

func TestPicture(t *testing.T) {
	picture := cut(t, drawing{small, discAndBox, flat(color.Transparent, green, blue)}, segment.Options{}).Picture()
	for at, want := range map[image.Point]color.Color{{1, 1}: color.Transparent, {25, 28}: green, {58, 20}: blue, {49, 20}: color.Black} {
		if got := picture.At(at.X, at.Y); color.NRGBAModel.Convert(got) != color.NRGBAModel.Convert(want) {
			t.Errorf("at %v the picture is %v, want %v", at, got, want)
		}
	}
}

func TestFaintPictureIsStretched(t *testing.T) {
	picture := cut(t, drawing{small, discAndBox, flat(color.Gray16{1000}, color.Gray16{1100}, color.Gray16{1050})}, segment.Options{}).Picture()
	if ground, disc := picture.At(1, 1).(color.NRGBA), picture.At(25, 28).(color.NRGBA); ground.R != 0x30 || disc.R != 0xe0 {
		t.Errorf("the ground is %v and the disc %v", ground, disc)
	}
}

func TestManySoftSpotsBeatSpecks(t *testing.T) {
	spot := func(x, y float64) (region int, depth float64) {
		column, row := math.Floor(4*x), math.Floor(3*y)
		depth = 5 + column + row - 40*math.Hypot(4*x-column-0.5, 3*y-row-0.5)
		return bit(depth > 0) * int(1+column+4*row), depth
	}
	d := drawing{bounds: image.Rect(0, 0, 160, 120), region: func(x, y float64) int { region, _ := spot(x, y); return region }}
	d.paint = func(_, x, y int) color.Color {
		_, depth := spot((float64(x)+0.5)/160, (float64(y)+0.5)/120)
		return color.Gray{uint8(80+50*math.Tanh(depth)) + grain(x, y)/16}
	}
	if s := cut(t, d, segment.Options{K: 13}); agreement(t, d, s) < 0.9 || s.Segments[12].Pixels < 50 {
		t.Errorf("the segments are %v", s.Segments)
	}
}

func TestEveryKOnTinyAndFlatImages(t *testing.T) {
	random := rng.New(1, "tiny images")
	for trial, size := range []image.Point{{1, 1}, {2, 1}, {1, 7}, {2, 2}, {3, 3}, {90, 1}} {
		img := image.NewGray(image.Rectangle{Max: size})
		for i := range img.Pix {
			img.Pix[i] = uint8(random.IntN(1 + 255*(trial%2)))
		}
		for k := range min(len(img.Pix), 9) + 1 {
			cut(t, img, segment.Options{K: k})
			cut(t, img, segment.Options{K: k, Method: segment.Pixels})
		}
	}
	if k := cut(t, image.NewGray(small), segment.Options{}).Clustering.K; k != 1 {
		t.Errorf("a flat image has %d segments", k)
	}
	cut(t, image.NewGray(image.Rect(0, 0, 17, 16)), segment.Options{K: segment.MaxK}).Picture()
}

func TestSameAtAnyThreadCount(t *testing.T) {
	d := drawing{small, discAndBox, func(region, x, y int) color.Color { return color.NRGBA{uint8(40 * region), grain(x, y), 0, 255} }}
	for _, method := range []segment.Method{segment.Auto, segment.Pixels} {
		testenv.SameAtAnyThreadCount(t, func() []byte {
			s := cut(t, d, segment.Options{K: 4, Method: method})
			return fmt.Append(s.Picture().Pix, s.Clustering, s.Segments)
		})
	}
}

func TestRefusals(t *testing.T) {
	img := image.NewGray(image.Rect(0, 0, 2, 2))
	for want, options := range map[string]segment.Options{"from 1 to 4": {K: 5}, "unknown method": {Method: "lasso"}, "eps is 2": {Eps: 2}} {
		if _, err := segment.Image(t.Context(), img, options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error about %q", err, want)
		}
	}
	for want, img := range map[string]image.Image{"no pixels": nil, "of memory": image.Black} {
		if _, err := segment.Image(t.Context(), img, segment.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error about %q", err, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := segment.Image(ctx, img, segment.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled call returned %v", err)
	}
}

func ExampleImage() {
	// A white square on black.
	img := image.NewGray(image.Rect(0, 0, 60, 40))
	for i := range 20 * 20 {
		img.SetGray(10+i%20, 5+i/20, color.Gray{255})
	}
	s, err := segment.Image(context.Background(), img, segment.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for label, part := range s.Segments {
		fmt.Println("segment", label, "has", part.Pixels, "pixels in", part.Bounds)
	}
	// Output:
	// segment 0 has 2000 pixels in (0,0)-(60,40)
	// segment 1 has 400 pixels in (10,5)-(30,25)
}

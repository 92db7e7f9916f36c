package chart

import (
	"bytes"
	"encoding/xml"
	"errors"
	"image/gif"
	"image/png"
	"io"
	"math"
	"slices"
	"strings"
	"testing"
)

// texts parses an SVG, and returns what it says.
func texts(t *testing.T, svg string) (found []string) {
	t.Helper()
	for decoder := xml.NewDecoder(strings.NewReader(svg)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return found
		} else if err != nil {
			t.Fatal(err)
		}
		if text, ok := token.(xml.CharData); ok {
			found = append(found, string(text))
		}
	}
}

func TestTextStaysText(t *testing.T) {
	const name, want = "</svg><b>&\x1b\x00\"", "</svg><b>&  \""
	c := Chart{Title: name, Y: Axis{Label: name, Names: []string{name}}, Series: []Series{{Name: name, Mark: Bars, X: []float64{2}, Y: []float64{0}}}}
	d := Diagram{Nodes: []Node{{Label: name, Above: name}, {X: 1, Below: name}}, Edges: []Edge{{To: 1, Label: name}}}
	found := slices.DeleteFunc(texts(t, Figure{Panels: []Panel{c, d}}.SVG()), func(s string) bool { return s != want })
	if len(found) != 8 {
		t.Errorf("the name is written %d times, not 8", len(found))
	}
	if text := c.Text(20, 4); strings.ContainsAny(text, "\x1b\x00") {
		t.Errorf("control characters in %q", text)
	}
}

func TestAnyNumbersCanBeDrawn(t *testing.T) {
	for _, values := range [][]float64{
		nil, {0}, {3, 3}, {math.NaN(), math.Inf(1)}, {-1e308, 1e308}, {-1e300, 1e300}, {1e-320, 2e-320}, {1, 1 + 1e-15}, {-1, 0, 5},
	} {
		for mark := range Bars + 1 {
			for _, log := range []bool{false, true} {
				c := Chart{X: Axis{Log: log}, Y: Axis{Log: log}, Series: []Series{{Mark: mark, X: values, Y: values}}}
				if all := (Figure{Panels: []Panel{c}}).SVG() + c.Text(20, 6); strings.Contains(all, "NaN") || strings.Contains(all, "Inf") {
					t.Errorf("%v with mark %d, log %v: a coordinate is not finite", values, mark, log)
				}
			}
		}
	}
}

func TestTerminalPicture(t *testing.T) {
	unit := Axis{Min: 0, Max: 1}
	c := Chart{Title: "t", X: unit, Y: unit, Series: []Series{
		{X: []float64{0, 1}, Y: []float64{0, 0}},
		{Name: "p", Mark: Crosses, X: []float64{0, 1}, Y: []float64{1, 0.6}},
	}}
	want := `t
  1 ┤+
    │       +
0.5 ┤
  0 ┤⣀⣀⣀⣀⣀⣀⣀⣀
    └┬──────┬
     0      1
     + p
`
	if got := c.Text(8, 4); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestRegionIsTintedOnItsOwnSide(t *testing.T) {
	unit := Axis{Min: -1, Max: 1}
	f := Figure{Width: 120, Height: 120, Panels: []Panel{Chart{X: unit, Y: unit, Region: func(x, y float64) float64 { return x + y }}}}
	var still, moving bytes.Buffer
	if err := f.WritePNG(&still); err != nil {
		t.Fatal(err)
	}
	picture, err := png.Decode(&still)
	if err != nil {
		t.Fatal(err)
	}
	if r, _, b, _ := picture.At(190, 50).RGBA(); r <= b {
		t.Error("the upper right is not orange")
	}
	if r, _, b, _ := picture.At(80, 170).RGBA(); r >= b {
		t.Error("the lower left is not blue")
	}
	if err := WriteGIF(&moving, []Figure{f, f}, 0); err != nil {
		t.Fatal(err)
	}
	if animation, err := gif.DecodeAll(&moving); err != nil || len(animation.Image) != 2 {
		t.Errorf("the GIF does not hold two frames: %v", err)
	}
}

func TestALongLegendWraps(t *testing.T) {
	s := Series{Name: "a name"}
	c := Chart{Series: append(slices.Repeat([]Series{s}, 7), Series{})}
	var lengths []int
	for _, row := range c.legendRows(3 * s.legendWidth()) {
		lengths = append(lengths, len(row.series))
	}
	if !slices.Equal(lengths, []int{3, 3, 1}) {
		t.Errorf("the rows hold %v names", lengths)
	}
}

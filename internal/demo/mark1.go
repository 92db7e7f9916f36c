package demo

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/perceptron/perceptron/internal/chart"
	"github.com/perceptron/perceptron/linear"
)

// retina is the side of an image, in pixels.
const retina = 16

// letters holds each letter's strokes, as x and y from 0 to 4 along a pen's path.
var letters = []struct {
	name    string
	strokes [][]float64
}{
	{"A", [][]float64{{0, 4, 2, 0, 4, 4}, {0.8, 2.6, 3.2, 2.6}}},
	{"E", [][]float64{{4, 0, 0, 0, 0, 4, 4, 4}, {0, 2, 3, 2}}},
	{"H", [][]float64{{0, 0, 0, 4}, {4, 0, 4, 4}, {0, 2, 4, 2}}},
	{"L", [][]float64{{0, 0, 0, 4, 4, 4}}},
	{"O", [][]float64{{1, 0, 3, 0, 4, 1, 4, 3, 3, 4, 1, 4, 0, 3, 0, 1, 1, 0}}},
	{"T", [][]float64{{0, 0, 4, 0}, {2, 0, 2, 4}}},
	{"X", [][]float64{{0, 0, 4, 4}, {4, 0, 0, 4}}},
	{"Z", [][]float64{{0, 0, 4, 0, 0, 4, 4, 4}}},
}

// drawLetter gives a letter a random size, slant and place, and then flips a share of the pixels.
func drawLetter(class int, noise float64, random *rand.Rand) linear.Row {
	within := func(reach float64) float64 { return reach * (2*random.Float64() - 1) }
	width, height, slant, left, top := 1.8+within(0.3), 2.1+within(0.3), within(0.4), retina/2+within(3), retina/2+within(2.5)
	pixels := make([]float64, retina*retina)
	for _, path := range letters[class].strokes {
		for ; len(path) > 2; path = path[2:] {
			for t := 0.0; t <= 1; t += 1.0 / 32 {
				u, v := path[0]+t*(path[2]-path[0])-2, path[1]+t*(path[3]-path[1])-2
				ink(pixels, left+width*u+slant*v, top+height*v)
			}
		}
	}
	for i := range pixels {
		if random.Float64() < noise {
			pixels[i] = 1 - pixels[i]
		}
	}
	return linear.Row{X: linear.Vector{Values: pixels}, Class: class}
}

// ink presses a pen that is two pixels wide.
func ink(pixels []float64, x, y float64) {
	for corner := range 4 {
		column, row := int(math.Floor(x-0.5))+corner%2, int(math.Floor(y-0.5))+corner/2
		if min(column, row) >= 0 && max(column, row) < retina {
			pixels[row*retina+column] = 1
		}
	}
}

func drawLetters(count int, noise float64, random *rand.Rand) []linear.Row {
	rows := make([]linear.Row, count)
	for i := range rows {
		rows[i] = drawLetter(i%len(letters), noise, random)
	}
	return rows
}

// read returns the share of the letters that the model misreads, and a picture of the first of each.
func read(m *linear.Model, rows []linear.Row, noise float64) (float64, chart.Gallery, error) {
	gallery, wrong := chart.Gallery{Title: fmt.Sprintf("New letters, with %.0f%% of the pixels flipped", 100*noise), Side: retina}, 0
	for i, row := range rows {
		p, err := m.Predict(row.X)
		if err != nil {
			return 0, gallery, err
		}
		image := chart.Image{Pixels: row.X.Values, Caption: "reads " + letters[p.Class].name, Color: chart.Black}
		if p.Class != row.Class {
			image.Caption, image.Color = image.Caption+", not "+letters[row.Class].name, chart.Orange
			wrong++
		}
		if i < len(letters) {
			gallery.Images = append(gallery.Images, image)
		}
	}
	return float64(wrong) / float64(len(rows)), gallery, nil
}

func mark1(ctx context.Context, s *Show, random *rand.Rand) error {
	const examples, tests, trainingNoise = 5000, 800, 0.02
	layer := &linear.Mark1{Units: 1000, Wires: 20, Threshold: 2, Seed: random.Uint64()}
	training := drawLetters(examples, trainingNoise, random)
	var models [2]*linear.Model
	for i, layer := range []*linear.Mark1{layer, nil} {
		learner, err := linear.New(linear.Config{Rule: linear.Averaged, Classes: len(letters), Mark1: layer})
		if err == nil {
			_, err = learner.Fit(ctx, training, linear.FitOptions{Epochs: 4, Tolerance: -1, Shuffle: true})
		}
		if err != nil {
			return err
		}
		models[i] = learner.Model()
	}
	noises := []float64{0.2, 0.1, 0.05, 0, trainingNoise} // the last makes the still picture
	series := []chart.Series{{Name: "Mark I", Mark: chart.Dots}, {Name: "weights on the pixels", Mark: chart.Crosses, Color: chart.Orange}}
	var galleries []chart.Gallery
	for _, noise := range noises {
		rows := drawLetters(tests, noise, random)
		for i, m := range models {
			share, gallery, err := read(m, rows, noise)
			if err != nil {
				return err
			}
			if series[i].X, series[i].Y = append(series[i].X, 100*noise), append(series[i].Y, 100*share); i == 0 {
				galleries = append(galleries, gallery)
			}
		}
	}
	s.Facts["noise_percent"], s.Facts["error_percent"], s.Facts["pixel_error_percent"] = series[0].X, series[0].Y, series[1].Y

	s.say("The Mark I had a retina, a layer of threshold units wired to it at random, and response units that learned. "+
		"Here %d fixed units each watch %d of the %d×%d pixels, and %d response units learn from %d letters of varying size, slant and place, "+
		"with %.0f%% of the pixels flipped.", layer.Units, layer.Wires, retina, retina, len(letters), examples, 100*trainingNoise)
	s.show(galleries[len(galleries)-1].Text())
	s.say("The share of %d new letters that are misread, beside the same rule without the random layer:", tests)
	table := [][]string{{"pixels flipped", series[0].Name, series[1].Name}}
	for _, i := range []int{3, 4, 2, 1, 0} {
		table = append(table, cells("%.0f%%|%.1f%%|%.1f%%", series[0].X[i], series[0].Y[i], series[1].Y[i]))
	}
	s.table(table...)
	for _, gallery := range galleries {
		s.frame(gallery, chart.Chart{Title: "Letters misread", X: chart.Axis{Label: "% of the pixels flipped"}, Y: chart.Axis{Label: "%"}, Series: series})
	}
	return nil
}

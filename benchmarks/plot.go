package main

import (
	"image/color"
	"maps"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// drawScaling plots each engine's mean against the number of hooks. The
// extension of path picks the format.
func drawScaling(path string, engines []engine, bySize map[int][]timing) error {
	plot.DefaultFont.Variant = "Sans"
	p := plot.New()
	p.Title.Text = "Time for one decision: mixed rules, 5% of events matching"
	p.X.Label.Text = "Hooks"
	p.X.Scale, p.Y.Scale = plot.LogScale{}, plot.LogScale{}
	p.Legend.Top, p.Legend.Left = true, true
	p.Legend.XOffs, p.Legend.Padding, p.Title.Padding = 8, 3, 8
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = color.Gray{Y: 225}, color.Gray{Y: 225}
	p.Add(grid)

	sizes := slices.Sorted(maps.Keys(bySize))
	var across plot.ConstantTicks
	for _, hooks := range sizes {
		across = append(across, plot.Tick{Value: float64(hooks), Label: strconv.Itoa(hooks)})
	}
	p.X.Tick.Marker = across
	p.Y.Tick.Marker = plot.ConstantTicks{
		{Value: 1e2, Label: "100 ns"}, {Value: 1e3, Label: "1 µs"}, {Value: 1e4, Label: "10 µs"},
		{Value: 1e5, Label: "100 µs"}, {Value: 1e6, Label: "1 ms"}, {Value: 1e7, Label: "10 ms"},
	}

	// Okabe and Ito's palette, which colour-blind readers can tell apart.
	colours := []color.RGBA{
		{0, 114, 178, 255}, {86, 180, 233, 255}, {0, 158, 115, 255}, {230, 159, 0, 255}, {213, 94, 0, 255}, {204, 121, 167, 255},
	}
	for i, e := range engines {
		var points plotter.XYs
		for _, hooks := range sizes {
			points = append(points, plotter.XY{X: float64(hooks), Y: bySize[hooks][i].mean})
		}
		line, dots, err := plotter.NewLinePoints(points)
		if err != nil {
			return err
		}
		line.Color, line.Width = colours[i], 1.5
		dots.Color, dots.Shape = colours[i], draw.CircleGlyph{}
		p.Add(line, dots)
		p.Legend.Add(e.name, line, dots)
	}
	p.X.Max *= 1.2
	p.Y.Min, p.Y.Max = p.Y.Min/2, p.Y.Max*2
	return p.Save(18*vg.Centimeter, 11*vg.Centimeter, path)
}

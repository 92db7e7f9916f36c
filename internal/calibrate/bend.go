package calibrate

import (
	"math"
	"slices"
)

const (
	// MostBend is safely below 2, beyond which a bend could change the order of the classes.
	MostBend = 1.8
	// bendPrior is the curvature of the belief that there is no bend; it takes some hundred rows to move.
	bendPrior = 0.3
)

// Bend takes bend*softmax(logits) from one row of logits. That flattens them near a tie and leaves sure
// answers alone, so with a lower temperature it undoes label smoothing, which caps how sure an answer gets.
func Bend(logits []float64, bend float64) {
	top, total := slices.Max(logits), 0.0
	for _, logit := range logits {
		total += Exp(logit - top)
	}
	for i, logit := range logits {
		logits[i] -= bend * Exp(logit-top) / total
	}
}

// BendOdds is Bend for the difference of two logits.
func BendOdds(difference, bend float64) float64 {
	if bend == 0 {
		return difference
	}
	return difference - bend*(2/(1+Exp(-difference))-1)
}

// Fit returns the bend, and the temperature after it, that best predict classes. Its arguments are those of Temperature.
func Fit(logits []float64, width int, classes []int32, weights []float64) (bend, temperature float64) {
	// The bent logits over T are sharpness*logits + depth*dips, in both of which the log loss is convex.
	dips := slices.Clone(logits)
	for row := range slices.Chunk(dips, width) {
		top := slices.Max(row)
		var total float64
		for i, logit := range row {
			row[i] = Exp(logit - top)
			total += row[i]
		}
		for i := range row {
			row[i] /= -total
		}
	}
	rows := heldOut{logits, width, classes, normalised(weights, len(classes))}
	sharpness, depth := 1/Temperature(logits, width, classes, weights), 0.0
	for range 3 {
		bySharpness, byDepth := rows.newtonStep(dips, sharpness, depth)
		if math.IsNaN(bySharpness + byDepth) {
			break
		}
		sharpness = min(max(sharpness-bySharpness, 1/mostTemperature), 1/leastTemperature)
		depth = min(max(depth-byDepth, 0), MostBend*sharpness)
	}
	bend = min(depth/sharpness, MostBend)
	for i := range dips {
		dips[i] = logits[i] + bend*dips[i]
	}
	return bend, Temperature(dips, width, classes, weights)
}

// newtonStep returns the inverse Hessian of the summed log loss times its gradient.
func (h heldOut) newtonStep(dips []float64, sharpness, depth float64) (bySharpness, byDepth float64) {
	gs, gd := priorStrength*(1-1/sharpness), bendPrior*depth
	hss, hsd, hdd := priorStrength/(sharpness*sharpness), 0.0, bendPrior
	for i, class := range h.classes {
		row, dip := h.logits[i*h.width:][:h.width], dips[i*h.width:][:h.width]
		top := slices.Max(row)
		var total, z, d, zz, zd, dd float64
		for k, logit := range row {
			logit -= top
			p := Exp(sharpness*logit + depth*dip[k])
			total, z, d = total+p, z+p*logit, d+p*dip[k]
			zz, zd, dd = zz+p*logit*logit, zd+p*logit*dip[k], dd+p*dip[k]*dip[k]
		}
		z, d = z/total, d/total
		w := h.weights[i]
		gs, gd = gs+w*(z-h.wanted(row, class, top)), gd+w*(d-h.wanted(dip, class, 0))
		hss, hsd, hdd = hss+w*(zz/total-z*z), hsd+w*(zd/total-z*d), hdd+w*(dd/total-d*d)
	}
	determinant := hss*hdd - hsd*hsd
	return (hdd*gs - hsd*gd) / determinant, (hss*gd - hsd*gs) / determinant
}

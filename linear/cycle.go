package linear

import "slices"

// A cycleFinder spots weights that repeat exactly, by Brent's method: it compares each epoch's weights with a saved
// copy, and renews the copy at growing intervals. Of its two copies, one is renewed often, to catch short periods
// early, and one each time the epoch doubles, to catch any period.
type cycleFinder struct {
	anchors [2]anchor
}

type anchor struct {
	weights       weights
	epoch, expiry int
}

// observe takes the weights after an epoch (0: before the first), and returns their period, or 0 if they are new.
func (c *cycleFinder) observe(epoch int, w weights) int {
	for _, a := range c.anchors {
		if slices.Equal(a.weights, w) {
			return epoch - a.epoch
		}
	}
	for i, life := range [...]int{epoch / 8, epoch} {
		if a := &c.anchors[i]; epoch >= a.expiry {
			*a = anchor{append(a.weights[:0], w...), epoch, epoch + life}
		}
	}
	return 0
}

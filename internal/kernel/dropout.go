package kernel

// Dropout decides which elements are dropped by hashing their positions, so the mask is the same
// on every tier and however the work is split. The zero value drops nothing.
type Dropout struct {
	state     uint32 // the hash's input for the first element
	threshold uint32 // 31-bit hashes below it are dropped
	scale     float32
}

// The generator repeats these constants.
const (
	dropoutStride = 0x9e3779b9
	dropoutMixA   = 0x85ebca6b
	dropoutMixB   = 0xc2b2ae35
)

// NewDropout returns the mask that drops the given share, for one stream of one key.
func NewDropout(share float64, key, stream uint64) Dropout {
	x := key + (stream+1)*0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return Dropout{state: uint32(x >> 32), threshold: uint32(share * (1 << 31)), scale: float32(1 / (1 - share))}
}

// From returns the mask of the elements from the given one on.
func (d Dropout) From(element int) Dropout {
	d.state += uint32(element) * dropoutStride
	return d
}

// Factor returns what an element is multiplied by.
func (d Dropout) Factor(element int) float32 {
	if d.threshold == 0 {
		return 1
	}
	x := d.From(element).state
	x = (x ^ x>>16) * dropoutMixA
	x = (x ^ x>>13) * dropoutMixB
	if x>>1 < d.threshold {
		return 0
	}
	return d.scale
}

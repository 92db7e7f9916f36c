package train

import (
	"maps"
	"slices"
)

// smallKeys is how many of a LIBSVM file's indices are their own numbers.
const smallKeys = 1 << 21

// A keySet numbers the indices of a sparse column while they are still coming.
type keySet struct {
	small []bool
	large map[int64]int32 // from smallKeys up, in the order met
}

// number appends the keys' numbers.
func (k *keySet) number(dst []int32, keys []int64) []int32 {
	for _, key := range keys {
		if uint64(key) < uint64(len(k.small)) {
			k.small[key], dst = true, append(dst, int32(key))
		} else {
			dst = append(dst, k.admit(key))
		}
	}
	return dst
}

func (k *keySet) admit(key int64) int32 {
	if key < smallKeys {
		k.small = append(k.small, make([]bool, int(key)+1-len(k.small))...)
		k.small[key] = true
		return int32(key)
	}
	number, met := k.large[key]
	if !met {
		number = int32(smallKeys + len(k.large))
		k.large[key] = number
	}
	return number
}

func (k *keySet) sorted() (keys []int64) {
	for key, used := range k.small {
		if used {
			keys = append(keys, int64(key))
		}
	}
	return append(keys, slices.Sorted(maps.Keys(k.large))...)
}

// places returns what each number stands for.
func (k *keySet) places(place func(key int64) int32) []int32 {
	places := make([]int32, len(k.small))
	if len(k.large) > 0 {
		places = make([]int32, smallKeys+len(k.large))
	}
	for key, used := range k.small {
		if used {
			places[key] = place(int64(key))
		}
	}
	for key, number := range k.large {
		places[number] = place(key)
	}
	return places
}

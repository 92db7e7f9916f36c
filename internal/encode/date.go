package encode

import (
	"math"
	"math/bits"
	"time"
)

const (
	day  = 24 * 60 * 60
	year = 365.2425 * day
)

// A calendar says which cycles of a date become features. The hour and the season are each a sine and a cosine,
// after the trend; the weekday is seven indicators, from Monday.
type calendar struct {
	Hour    bool `json:"hour,omitempty"`
	Season  bool `json:"season,omitempty"`
	Weekday bool `json:"weekday,omitempty"`
}

// fitCalendar keeps the cycles that vary, and that have had the time to differ from the trend.
func fitCalendar(s *numberStats) *calendar {
	var hours, weekdays, daysOfMonth, months uint32
	for _, x := range s.values {
		t := moment(x)
		_, month, dayOfMonth := t.Date()
		hours |= 1 << t.Hour()
		weekdays |= 1 << t.Weekday()
		daysOfMonth |= 1 << dayOfMonth
		months |= 1 << month
	}
	span := s.max - s.min
	monthly := bits.OnesCount32(daysOfMonth) <= 4 // the first or last of each month falls on any weekday, by chance
	return &calendar{
		Hour:    bits.OnesCount32(hours) > 1,
		Season:  bits.OnesCount32(months) > 1 && span >= year/2,
		Weekday: bits.OnesCount32(weekdays) > 1 && span >= 7*day && !monthly,
	}
}

func moment(seconds float64) time.Time {
	const farthest = 1e15
	return time.Unix(int64(math.Floor(min(max(seconds, -farthest), farthest))), 0).UTC()
}

func (c *calendar) width() (w Layout) {
	if c.Hour {
		w.Numbers += 2
	}
	if c.Season {
		w.Numbers += 2
	}
	if c.Weekday {
		w.Indicators = 7
	}
	return w
}

// names lists the cycles in the order of their features.
func (c *calendar) names() (names []string) {
	if c.Hour {
		names = append(names, "hour")
	}
	if c.Season {
		names = append(names, "season")
	}
	if c.Weekday {
		names = append(names, "weekday")
	}
	return names
}

func (o *output[F]) putCalendar(c *column, seconds float64) {
	waves := o.numbers[c.at.Numbers+1:]
	if c.Calendar.Hour {
		waves = putWave(waves, seconds/day)
	}
	if c.Calendar.Season {
		putWave(waves, seconds/year)
	}
	if c.Calendar.Weekday {
		o.indicators[c.at.Indicators+int(moment(seconds).Weekday()+6)%7] = 1
	}
}

func putWave[F Float](dst []F, turns float64) (rest []F) {
	sin, cos := math.Sincos(2 * math.Pi * (turns - math.Floor(turns)))
	dst[0], dst[1] = F(sin), F(cos)
	return dst[2:]
}

package serve

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/perceptron/perceptron/explain"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/table"
)

// A call is the working memory of one request to predict or explain.
type call struct {
	body      bytes.Buffer
	limited   io.LimitedReader
	instances [][]byte
	cells     []table.Cell
	given     []bool // by column
	answer    []byte
}

var calls = sync.Pool{New: func() any { return new(call) }}

// release keeps only small buffers, so that one large request does not raise the memory for good.
func (c *call) release() {
	const mostKept = 64 << 10
	if c.body.Cap() <= mostKept && cap(c.answer) <= mostKept {
		c.limited.R = nil
		calls.Put(c)
	}
}

func (s *Server) infer(w http.ResponseWriter, r *http.Request, slot *slot, verb string) *refusal {
	defer s.inFlight.Add(-1)
	if s.inFlight.Add(1) > int64(s.options.MaxInFlight) {
		hangUp(w)
		w.Header().Set("Retry-After", "1")
		return refuse(http.StatusServiceUnavailable, "the server is at its limit of %d requests at once; try again", s.options.MaxInFlight)
	}
	c := calls.Get().(*call)
	defer c.release()
	if refusal := c.read(r, s.options.MaxBody); refusal != nil {
		hangUp(w)
		return refusal
	}
	most := s.options.MaxRows
	if verb == explainVerb {
		most = max(most/100, 1)
	}
	if refusal := c.split(most); refusal != nil {
		return refusal
	}
	v := slot.current.Load()
	reaches, refusal := v.reaches(r)
	if refusal == nil {
		refusal = c.predict(v, reaches, func(column string) { s.metrics.notes.WithLabelValues(slot.name, column).Inc() })
	}
	if refusal == nil && verb == explainVerb {
		refusal = c.explain(r, v)
	}
	if refusal != nil {
		return refusal
	}
	c.answer = append(c.answer, "}\n"...)
	slot.metrics.rows.Add(float64(len(c.instances)))
	w.Header()["Content-Type"] = jsonType
	_, _ = w.Write(c.answer) // it fails only if the client has left
	return nil
}

// hangUp lets a refusal go out at once. Otherwise net/http would first wait for the rest of the body.
func hangUp(w http.ResponseWriter) { w.Header().Set("Connection", "close") }

func (c *call) read(r *http.Request, most int) *refusal {
	var err error
	c.body.Reset()
	if r.ContentLength <= int64(most) {
		c.limited = io.LimitedReader{R: r.Body, N: max(int64(most)+1, int64(most))}
		_, err = c.body.ReadFrom(&c.limited)
	}
	switch {
	case r.ContentLength > int64(most) || c.body.Len() > most:
		return refuse(http.StatusRequestEntityTooLarge, "the body is over the limit of %d bytes; send fewer instances at a time", most)
	case errors.Is(err, os.ErrDeadlineExceeded):
		return refuse(http.StatusRequestTimeout, "the body took too long to arrive")
	case err != nil:
		return refuse(http.StatusBadRequest, "cannot read the body: %v", err)
	}
	return nil
}

// reaches reads ?interval=0.9, and returns nil without it.
func (v *version) reaches(r *http.Request) (reaches []float64, _ *refusal) {
	if r.URL.RawQuery == "" || !r.URL.Query().Has("interval") {
		return nil, nil
	}
	text := r.URL.Query().Get("interval")
	level, err := strconv.ParseFloat(text, 64)
	if err != nil || level == 0 {
		err = fmt.Errorf("give a share such as 0.9, not %.40q", text)
	} else {
		reaches, err = model.Reaches(v.parts.Heads, level)
	}
	if err != nil {
		return nil, refuse(http.StatusBadRequest, "interval: %v", err)
	}
	return reaches, nil
}

// predict begins the answer. It takes a few instances at a time, so that memory does not grow with their number.
func (c *call) predict(v *version, reaches []float64, count func(column string)) *refusal {
	c.answer = append(c.answer[:0], `{"predictions":[`...)
	width := len(v.fields)
	for from := 0; from < len(c.instances); from += batchRows {
		rows := min(batchRows, len(c.instances)-from)
		c.cells = slices.Grow(c.cells[:0], rows*width)[:rows*width]
		for row := range rows {
			refusal := c.readInstance(v, from+row, func(place int, raw []byte) error { return v.readCell(&c.cells[row*width+place], place, raw) })
			if refusal != nil {
				return refusal
			}
		}
		b, first := v.batches.answer(v.parts, c.cells, reaches != nil)
		for row := range rows {
			if err := b.failures[first+row]; err != nil {
				return refuseInstance(from+row, v.culprit(err), err)
			}
			notes := b.notes[first+row].List()
			for _, note := range notes {
				count(note.Column)
			}
			c.answer = v.appendPrediction(separated(c.answer, from+row), &b.answers, first+row, reaches, notes)
		}
	}
	c.answer = append(c.answer, ']')
	return nil
}

// culprit returns the column that an error starts by naming, or "".
func (v *version) culprit(err error) string {
	for _, f := range v.fields {
		if strings.HasPrefix(err.Error(), fmt.Sprintf("column %q", f.Name)) {
			return f.Name
		}
	}
	return ""
}

// explain adds an explanation for each instance, or a list of them if the model has several targets.
func (c *call) explain(r *http.Request, v *version) *refusal {
	c.answer = append(c.answer, `,"explanations":[`...)
	explanations, row := make([]explain.Explanation, len(v.explainers)), map[string]any{}
	keep := func(place int, raw []byte) (err error) {
		row[v.fields[place].Name], err = cellValue(&v.fields[place], raw)
		return err
	}
	for i := range c.instances {
		if r.Context().Err() != nil {
			return refuse(http.StatusRequestTimeout, "the request ended before its explanations did")
		}
		if refusal := c.readInstance(v, i, keep); refusal != nil {
			return refusal
		}
		for target, e := range v.explainers {
			var err error
			if explanations[target], err = e.Row(row); err != nil {
				return refuseInstance(i, "", err)
			}
		}
		if len(explanations) == 1 {
			c.answer = appendJSON(separated(c.answer, i), explanations[0])
		} else {
			c.answer = appendJSON(separated(c.answer, i), explanations)
		}
	}
	c.answer = append(c.answer, ']')
	return nil
}

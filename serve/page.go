package serve

import (
	"bytes"
	"crypto/rand"
	"embed"
	"html/template"
	"math"
	"net/http"
	"net/url"
	"strconv"
	"sync"
	"time"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/internal/console"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/table"
)

//go:embed page.html page.css page.js
var pageFiles embed.FS

var pageTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.ParseFS(pageFiles, "page.html", "page.css", "page.js"))
})

type pageData struct {
	Nonce  string
	Locked bool
	Forms  []form
}

type form struct {
	Name, Action string
	Targets      string // as JSON, for the script
	Predicts     []string
	Inputs       []formInput
}

type formInput struct {
	Name, Value, Hint string
	Type              table.Type
	Levels            []string
	// Closed is set if the levels are few enough to choose from a menu.
	Closed bool
}

// page shows a form for each model, or else asks for the token.
func (s *Server) page(w http.ResponseWriter, authorized bool) *refusal {
	data := pageData{Nonce: rand.Text(), Locked: !authorized}
	for i := 0; authorized && i < len(s.names); i++ {
		data.Forms = append(data.Forms, newForm(s.names[i], s.slots[s.names[i]].current.Load().Model))
	}
	var page bytes.Buffer
	if err := pageTemplate().Execute(&page, data); err != nil {
		return refuse(http.StatusInternalServerError, "cannot make the page: %v", err)
	}
	own := "'nonce-" + data.Nonce + "'"
	w.Header().Set("Content-Security-Policy", "default-src 'none'; connect-src 'self'; img-src data:; form-action 'none'; "+
		"frame-ancestors 'none'; base-uri 'none'; script-src "+own+"; style-src "+own)
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	_, _ = page.WriteTo(w) // it fails only if the client has left
	return nil
}

func newForm(name string, m *perceptron.Model) form {
	const mostInMenu, mostOffered, intervalLevel = 50, 1000, 0.9
	f := form{Name: name, Action: "v1/models/" + url.PathEscape(name) + ":explain", Targets: string(appendJSON(nil, m.Targets()))}
	if _, err := model.Reaches(model.Of(m).Heads, intervalLevel); err == nil {
		f.Action += "?interval=" + strconv.FormatFloat(intervalLevel, 'f', -1, 64)
	}
	for _, target := range m.Targets() {
		f.Predicts = append(f.Predicts, target.Name)
	}
	typical := model.Of(m).Encoder.Typical()
	for i, c := range m.Columns() {
		in := formInput{Name: c.Name, Type: c.Type, Value: typical[i].Label, Levels: c.Levels[:min(len(c.Levels), mostOffered)]}
		switch c.Type {
		case table.Number:
			in.Value, in.Hint = formNumber(typical[i].Number), console.Span(c.Min, c.Max)
		case table.Date:
			in.Value, in.Hint = formDate(typical[i].Number, c), formDate(c.Min, c)+" to "+formDate(c.Max, c)
		case table.Category:
			in.Closed = len(c.Levels) <= mostInMenu
		case table.Sparse:
			in.Hint = "such as 3:1 7:0.5"
		default:
			in.Hint = "text"
		}
		if typical[i].Missing {
			in.Value = ""
		}
		f.Inputs = append(f.Inputs, in)
	}
	return f
}

// formNumber rounds away the noise of a mean.
func formNumber(x float64) string {
	if math.Abs(x) >= 1e5 && math.Abs(x) < 1e15 {
		return strconv.FormatFloat(x, 'f', 0, 64)
	}
	return strconv.FormatFloat(x, 'g', 6, 64)
}

func formDate(seconds float64, c perceptron.Column) string {
	const day = 24 * 60 * 60
	layout := time.DateTime
	if math.Mod(c.Min, day) == 0 && math.Mod(c.Max, day) == 0 {
		layout = time.DateOnly
	}
	return time.Unix(int64(seconds), 0).UTC().Format(layout)
}

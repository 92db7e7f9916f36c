package serve

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"github.com/perceptron/perceptron"
	"github.com/perceptron/perceptron/explain"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/table"
)

// A slot is a name, and the model that has it now. A request keeps to the version that it began with.
type slot struct {
	name    string
	current atomic.Pointer[version]
	metrics modelMetrics

	path    string // empty for a model that came from no file
	reading sync.Mutex
	seen    fs.FileInfo // at the last attempt to load; nil if the file was not there
}

// A version is one model, with what answering for it needs.
type version struct {
	*perceptron.Model
	parts      *model.Model
	sha256     string
	fields     []table.Field
	places     map[string]int      // in fields
	levels     []map[string]string // by field: the categories that read as themselves
	outputs    []output
	explainers []*explain.Explainer // by target

	batches *batcher
}

func newVersion(m *perceptron.Model, sha256 string) (*version, error) {
	v := &version{Model: m, parts: model.Of(m), sha256: sha256, fields: model.Of(m).Encoder.Fields(), places: map[string]int{}, outputs: newOutputs(model.Of(m).Heads)}
	v.batches = newBatcher()
	for i, c := range m.Columns() {
		v.places[c.Name], v.levels = i, append(v.levels, map[string]string{})
		for _, level := range c.Levels {
			if cell, _ := v.fields[i].ParseString(level); cell.Label == level {
				v.levels[i][level] = level
			}
		}
	}
	for _, target := range m.Targets() {
		e, err := explain.New(m, explain.Options{Target: target.Name})
		if err != nil {
			return nil, err
		}
		v.explainers = append(v.explainers, e)
	}
	return v, nil
}

// Add serves a model under a name.
func (s *Server) Add(name string, m *perceptron.Model) error {
	v, err := newVersion(m, "")
	if err != nil {
		return err
	}
	return s.add(&slot{name: name}, v)
}

// AddFile serves a model's file under that file's name, without its folder and extension.
func (s *Server) AddFile(path string) error {
	seen, err := os.Stat(path)
	if err != nil {
		return err
	}
	v, err := loadVersion(path)
	if err != nil {
		return err
	}
	return s.add(&slot{name: strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), path: path, seen: seen}, v)
}

func (s *Server) add(slot *slot, v *version) error {
	switch {
	case strings.Trim(slot.name, ".") == "" || strings.Contains(slot.name, "/") || !utf8.ValidString(slot.name):
		return fmt.Errorf("%q cannot be a model's name in a URL", slot.name)
	case s.slots[slot.name] != nil:
		return fmt.Errorf("two models are named %q; rename one", slot.name)
	}
	slot.current.Store(v)
	slot.metrics = s.metrics.forModel(slot.name)
	s.slots[slot.name], s.names = slot, append(s.names, slot.name)
	s.log.Info("loaded", "model", slot.name, "path", slot.path, "sha256", v.sha256)
	return nil
}

func loadVersion(path string) (*version, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	hash := sha256.New()
	m, err := perceptron.Load(io.TeeReader(file, hash))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return newVersion(m, hex.EncodeToString(hash.Sum(nil)))
}

// watchEvery is for polling, which unlike change events also works through swapped links and on network disks.
const watchEvery = 100 * time.Millisecond

// Watch reloads each file from [Server.AddFile] when it changes, until ctx ends. While a file is damaged or gone,
// the model that it last held goes on answering. [Server.Serve] calls it; call it if you run the handler yourself.
func (s *Server) Watch(ctx context.Context) {
	ticker := time.NewTicker(watchEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		for _, slot := range s.slots {
			if slot.path != "" {
				s.refresh(slot)
			}
		}
	}
}

func (s *Server) refresh(slot *slot) {
	slot.reading.Lock()
	defer slot.reading.Unlock()
	// The look comes before the read, so that a change during the read is seen next time.
	now, err := os.Stat(slot.path)
	if unchanged(slot.seen, now) {
		return
	}
	slot.seen = now
	var v *version
	if err == nil {
		v, err = loadVersion(slot.path)
	}
	if err != nil {
		slot.metrics.failedReloads.Inc()
		s.log.Error("cannot reload; keeping the old model", "model", slot.name, "error", err)
		return
	}
	slot.current.Store(v)
	slot.metrics.reloads.Inc()
	s.log.Info("reloaded", "model", slot.name, "path", slot.path, "sha256", v.sha256)
}

func unchanged(a, b fs.FileInfo) bool {
	if a == nil || b == nil {
		return a == nil && b == nil
	}
	return os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime()) && a.Mode() == b.Mode()
}

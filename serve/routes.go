package serve

import (
	"crypto/subtle"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/perceptron/perceptron"
)

const (
	modelsPath  = "/v1/models"
	predictVerb = "predict"
	explainVerb = "explain"
)

var verbs = []string{predictVerb, explainVerb}

// A refusal is an answer other than 200.
type refusal struct {
	status   int
	Message  string `json:"error"`
	Instance *int   `json:"instance,omitzero"` // from 0
	Field    string `json:"field,omitzero"`
}

func refuse(status int, format string, args ...any) *refusal {
	return &refusal{status: status, Message: fmt.Sprintf(format, args...)}
}

// refuseInstance blames one instance, and a field of it unless that is empty.
func refuseInstance(instance int, field string, err error) *refusal {
	return &refusal{http.StatusBadRequest, fmt.Sprintf("instances[%d]: %v", instance, err), &instance, field}
}

// ServeHTTP implements [http.Handler].
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	start := time.Now()
	slot, verb := s.find(r.URL.Path)
	refusal := s.route(w, r, slot, verb)
	level, status, elapsed := slog.LevelDebug, http.StatusOK, time.Since(start)
	if refusal != nil {
		level, status = slog.LevelWarn, refusal.status
		name := ""
		if slot != nil {
			name = slot.name
		}
		s.metrics.requests.WithLabelValues(name, verb, strconv.Itoa(status)).Inc()
		writeJSON(w, status, refusal)
	} else if verb != "" {
		slot.metrics.succeeded[verb].Inc()
		slot.metrics.durations[verb].Observe(elapsed.Seconds())
	}
	if s.log.Enabled(r.Context(), level) {
		attributes := []any{"method", r.Method, "path", fmt.Sprintf("%.200s", r.URL.Path), "status", status, "seconds", elapsed.Seconds(), "client", r.RemoteAddr}
		if refusal != nil {
			attributes = append(attributes, "error", refusal.Message)
		}
		s.log.Log(r.Context(), level, "request", attributes...)
	}
}

// find returns the model that a path names, or nil, and the verb after it.
func (s *Server) find(path string) (_ *slot, verb string) {
	name, ok := strings.CutPrefix(path, modelsPath+"/")
	if !ok {
		return nil, ""
	}
	if colon := strings.LastIndexByte(name, ':'); colon >= 0 && (name[colon+1:] == predictVerb || name[colon+1:] == explainVerb) {
		name, verb = name[:colon], name[colon+1:]
	}
	return s.slots[name], verb
}

func (s *Server) route(w http.ResponseWriter, r *http.Request, slot *slot, verb string) *refusal {
	path, authorized := r.URL.Path, s.authorized(r)
	switch {
	case !authorized && path != "/":
		w.Header().Set("WWW-Authenticate", "Bearer")
		return refuse(http.StatusUnauthorized, `send the server's token in the header "Authorization: Bearer TOKEN"`)
	case slot == nil && path != "/" && path != "/metrics" && strings.TrimSuffix(path, "/") != modelsPath:
		return refuse(http.StatusNotFound, "there is no %.200q; POST to %s/NAME:predict, where NAME is one of %q", path, modelsPath, s.names)
	case verb != "" && r.Method != http.MethodPost:
		w.Header().Set("Allow", "POST")
		return refuse(http.StatusMethodNotAllowed, "use POST to %s", verb)
	case verb != "":
		return s.infer(w, r, slot, verb)
	case r.Method != http.MethodGet && r.Method != http.MethodHead:
		w.Header().Set("Allow", "GET, HEAD")
		return refuse(http.StatusMethodNotAllowed, "use GET here, or POST to %s/NAME:predict", modelsPath)
	case slot != nil:
		v := slot.current.Load()
		writeJSON(w, http.StatusOK, readiness{slot.name, true, v.sha256, v.Columns(), v.Targets()})
	case path == "/metrics":
		s.metrics.handler.ServeHTTP(w, r)
	case path == "/":
		return s.page(w, authorized)
	default:
		writeJSON(w, http.StatusOK, modelList{s.names})
	}
	return nil
}

type modelList struct {
	Models []string `json:"models"`
}

type readiness struct {
	Name    string              `json:"name"`
	Ready   bool                `json:"ready"`
	SHA256  string              `json:"sha256,omitzero"`
	Columns []perceptron.Column `json:"columns"`
	Targets []perceptron.Target `json:"targets"`
}

func (s *Server) authorized(r *http.Request) bool {
	if s.options.Token == "" {
		return true
	}
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return strings.EqualFold(scheme, "Bearer") && subtle.ConstantTimeCompare([]byte(strings.TrimSpace(token)), []byte(s.options.Token)) == 1
}

// jsonType is shared, to spare each answer an allocation. Having no spare capacity, it is safe from Header.Add.
var jsonType = []string{"application/json"}

func writeJSON(w http.ResponseWriter, status int, value any) {
	w.Header()["Content-Type"] = jsonType
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // it fails only if the client has left
}

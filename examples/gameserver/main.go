// Gameserver rolls loot over HTTP, and reloads its rules while it serves.
// From the root of the repository:
//
//	go run ./examples/gameserver
//	curl -X POST 'localhost:8080/players/ann/roll/frost_giant?level=60&heroic=true'
//	curl -X POST localhost:8080/players/ann/roll/ten_pull
//	curl localhost:8080/players/ann
//	curl -X POST localhost:8080/reload    # after editing examples/loot
//
// It has no login, takes variables from the URL and keeps players in memory. A
// real game knows who is calling, sets the variables itself and has a database.
package main

import (
	cryptorand "crypto/rand"
	"encoding/json"
	"errors"
	"flag"
	"log"
	"math/rand/v2"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/alias/alias/loot"
	"github.com/alias/alias/loot/lootfile"
)

func main() {
	addr := flag.String("addr", "127.0.0.1:8080", "the `address` to listen on")
	rules := flag.String("rules", "examples/loot", "the `folder` or file of loot rules")
	flag.Parse()

	s, err := newServer(*rules)
	if err != nil {
		log.Fatal(err)
	}
	listener, err := net.Listen("tcp", *addr)
	if err != nil {
		log.Fatal(err)
	}
	log.Printf("serving %q on http://%s", s.rules.Current().Tables(), listener.Addr())
	log.Fatal((&http.Server{Handler: s.routes(), ReadHeaderTimeout: 10 * time.Second}).Serve(listener))
}

type server struct {
	rules   *loot.Live
	mu      sync.Mutex
	players map[string]*player
}

// A player's lock keeps two requests from rolling on the same pity at once.
type player struct {
	mu   sync.Mutex
	pity loot.State
	rng  *rand.ChaCha8
}

func newServer(path string) (*server, error) {
	rules, err := loot.NewLive(func() (*loot.Set, error) {
		return lootfile.Load(path)
	})
	if err != nil {
		return nil, err
	}
	return &server{rules: rules, players: map[string]*player{}}, nil
}

func (s *server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /players/{player}/roll/{table}", s.roll)
	mux.HandleFunc("GET /players/{player}", s.pity)
	mux.HandleFunc("POST /reload", s.reload)
	return mux
}

func (s *server) player(name string) *player {
	s.mu.Lock()
	defer s.mu.Unlock()
	p := s.players[name]
	if p == nil {
		var seed [32]byte
		_, _ = cryptorand.Read(seed[:]) // never fails
		p = &player{rng: rand.NewChaCha8(seed)}
		s.players[name] = p
	}
	return p
}

// roll answers with the roll's receipt, which holds the drops.
func (s *server) roll(w http.ResponseWriter, r *http.Request) {
	set := s.rules.Current() // once, so that the whole request sees the same rules
	table, err := set.Roller(r.PathValue("table"))
	if err != nil {
		http.Error(w, err.Error(), http.StatusNotFound)
		return
	}
	vars, query := set.NewVars(), r.URL.Query()
	for name := range query {
		if err := vars.Parse(name, query.Get(name)); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
	}

	p := s.player(r.PathValue("player"))
	p.mu.Lock()
	receipt, err := table.Record(p.rng, vars, &p.pity)
	p.mu.Unlock()

	if err != nil {
		http.Error(w, err.Error(), http.StatusUnprocessableEntity)
		return
	}
	reply(w, receipt)
}

func (s *server) pity(w http.ResponseWriter, r *http.Request) {
	p := s.player(r.PathValue("player"))
	p.mu.Lock()
	pity := p.pity.Clone()
	p.mu.Unlock()
	reply(w, pity)
}

func (s *server) reload(w http.ResponseWriter, _ *http.Request) {
	err := s.rules.Reload()
	var faults *loot.ErrorList
	switch {
	case errors.As(err, &faults):
		http.Error(w, "the old rules stay:\n"+faults.Error(), http.StatusUnprocessableEntity)
	case err != nil:
		http.Error(w, "the old rules stay: "+err.Error(), http.StatusInternalServerError)
	default:
		reply(w, map[string]string{"fingerprint": s.rules.Current().Fingerprint()})
	}
}

func reply[T any](w http.ResponseWriter, body T) {
	w.Header().Set("Content-Type", "application/json")
	if err := json.NewEncoder(w).Encode(body); err != nil {
		log.Print(err)
	}
}
